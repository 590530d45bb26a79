"""From what people type to a Python syntax tree, within stated limits."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

MAX_CHARACTERS = 2000
MAX_BRACKETS = 30
MAX_DEPTH = 100

_TOKEN = re.compile(
    r"""\s*(?:
      (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    | (?P<name>[A-Za-zΑ-Ωα-ωϑϕϵℓ][A-Za-zΑ-Ωα-ω0-9_₀-₉]*|∞)
    | (?P<superscript>⁻?[⁰¹²³⁴-⁹]+)
    | (?P<direction>'(?:\+-|\+|-)'|"(?:\+-|\+|-)")
    | (?P<sign>\*\*|[<>=!]=|[-+*/^(),<>=≤≥≠⩽⩾−×·⋅&])
    | (?P<other>\S))""",
    re.VERBOSE,
)
_SIGNS = {"^": "**", "=": "==", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "−": "-"}
_SIGNS |= {"×": "*", "·": "*", "⋅": "*", "&": "and"}
_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_FIXES = {
    "|": "write Abs(x) for |x|",
    "!": "write factorial(n) for n!",
    "√": "write sqrt(x)",
    "%": "write n - m*floor(n/m) for a remainder",
    "\\": "write SymPy's syntax, not LaTeX",
} | dict.fromkeys("[]{}", "use round brackets")


def read_tree(text: str) -> ast.expr:
    """The tree of a formula. Names and numbers are both ``ast.Name``, spelt as typed."""
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"the formula has {len(text)} characters; the limit is {MAX_CHARACTERS}")
    tokens = list(_tokens(re.sub(r"\bdir\s*=\s*(?=['\"])", "", text)))
    if not tokens:
        raise ValueError("the formula is empty")
    _check_brackets(tokens)
    _check_products(tokens)
    # Python sees numbered stand-ins, so that no keyword or literal syntax of its own applies.
    source = " ".join(f"_{at}" if _is_operand(token) else token for at, token in enumerate(tokens))
    try:
        tree = ast.parse(source, mode="eval").body
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError(f"cannot read {quoted(text)}: an operand or a sign is missing") from None
    _check_depth(tree)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = tokens[int(node.id[1:])]
    return tree


def is_number(token: str) -> bool:
    return token[0] in "0123456789."


def names_in(tree: ast.AST) -> set[str]:
    """The names that are not called."""
    called = {id(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    leaves = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {leaf.id for leaf in leaves if id(leaf) not in called and not is_number(leaf.id)}


def written(tree: ast.AST) -> str:
    """The tree as text that reads back to the same tree."""
    return re.sub(r" (\*\*|\*|/) ", r"\1", ast.unparse(tree))


def quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def _tokens(text: str) -> Iterator[str]:
    for match in _TOKEN.finditer(text.rstrip()):
        token = match.group().strip()
        if match.lastgroup == "other":
            fix = f": {_FIXES[token]}" if token in _FIXES else ""
            raise ValueError(f"{token!r} has no meaning in a formula{fix}")
        if match.lastgroup == "superscript":
            yield from ("**", *re.findall(r"-|\d+", token.translate(_SUPERSCRIPTS)))
        else:
            yield _SIGNS.get(token, token)


def _is_operand(token: str) -> bool:
    return (token[0].isalnum() or token[0] in ".∞") and token not in ("and", "or")


def _check_brackets(tokens: list[str]) -> None:
    depth = 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        if depth < 0:
            raise ValueError("a ')' has no '(' before it")
        if depth > MAX_BRACKETS:
            raise ValueError(f"brackets are nested past the limit of {MAX_BRACKETS}")
    if depth:
        raise ValueError("a '(' is never closed")


def _check_products(tokens: list[str]) -> None:
    """Refuse 2c, since 1/2c has two readings."""
    for left, right in pairwise(tokens):
        ends = left == ")" or _is_operand(left)
        if ends and (_is_operand(right) or (right == "(" and (left == ")" or is_number(left)))):
            raise ValueError(
                f"nothing joins {quoted(left)} to {quoted(right)}: write a product with *, "
                f"as in {left[:20]}*{right[:20]}, and a call with brackets, as in log(x)"
            )


def _check_depth(tree: ast.AST) -> None:
    level = [tree]
    for _ in range(MAX_DEPTH + 1):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise ValueError(f"operations are nested or chained past the limit of {MAX_DEPTH}")
