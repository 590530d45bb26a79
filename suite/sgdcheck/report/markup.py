"""Keeps text as text and mathematics as mathematics, in Markdown and in the HTML made from it."""

import html
import re
from collections.abc import Sequence
from functools import cache
from typing import Any
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from sgdcheck.terminal import plain


class Verbatim(str):
    """Markdown that a template has already made safe."""


def escaped(value: object) -> str:
    """Text that no Markdown reader takes for markup, on one line."""
    if isinstance(value, Verbatim):
        return value
    text = re.sub(r"[\\`*\[\]<>|&#~$@]|(?<!\w)_|_(?!\w)|:(?=//)", r"\\\g<0>", _one_line(value))
    return re.sub(r"^(\d+(?=[.)](?: |$))|(?=[-+=]+(?: |$)))", r"\g<0>\\", text)


def code(text: str) -> Verbatim:
    return Verbatim(f"`{_without_backticks(text)}`")


def inline_math(latex: str) -> Verbatim:
    return Verbatim(f"$`{_without_backticks(latex)}`$")


def display_math(latex: str) -> Verbatim:
    return Verbatim(f"```math\n{_without_backticks(latex)}\n```")


def _one_line(value: object) -> str:
    return plain(" ".join(str(value).split()))


def _without_backticks(text: str) -> str:
    return _one_line(text).replace("`", "'")


def to_html(markdown: str) -> Markup:
    return Markup(_converter().render(markdown))


@cache
def _converter() -> MarkdownIt:
    converter = MarkdownIt("commonmark", {"html": False}).enable("table")
    converter.inline.ruler.before("escape", "math", _read_inline_math)
    converter.add_render_rule("math", _render_math)
    converter.add_render_rule("fence", _render_math)
    return converter


def _read_inline_math(state: Any, silent: bool) -> bool:
    found = re.compile(r"\$`([^`]*)`\$").match(state.src, state.pos)
    if found and not silent:
        state.push("math", "math", 0).content = found[1]
    state.pos = found.end() if found else state.pos
    return bool(found)


def _render_math(_renderer: object, tokens: Sequence[Token], position: int, *_: object) -> str:
    token = tokens[position]
    return _mathml(token.content, "block" if token.type == "fence" else "inline")


@cache
def _mathml(latex: str, display: str) -> str:
    try:
        root = convert_to_element(latex, display=display)
    except Exception:  # The converter's errors share no base class. The source is shown instead.
        return f'<code class="latex">{html.escape(latex)}</code>'
    # The converter's own serialiser unescapes everything, which would let markup through.
    for element in root.iter():
        element.text = element.text and html.unescape(element.text)
        element.attrib.pop("href", None)
        element.attrib.pop("style", None)
        if element.tag == "mi" and len(element.text or "") > 1:
            element.set("class", "function")
    return ElementTree.tostring(root, encoding="unicode")
