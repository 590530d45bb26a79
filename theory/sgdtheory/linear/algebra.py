"""Normal forms of vector and matrix expressions under known symmetries and equations."""

from dataclasses import dataclass, field, replace
from functools import reduce
from typing import TYPE_CHECKING

import sympy as sp

from sgdtheory.linear import words
from sgdtheory.linear.notation import (
    Lyapunov,
    MatrixFunction,
    MatrixIntegral,
    MatrixMean,
    MatrixProduct,
    MatrixSum,
    OverRange,
    has_matrices,
    is_matrix,
    random_parts,
)
from sgdtheory.linear.words import Eigenvalue, Polynomial, Word, added, monomial, scaled
from sgdtheory.notation import Inner, Mean, Norm, substitute, with_fresh_variables
from sgdtheory.proofs import NoMethod
from sgdtheory.region import Region

if TYPE_CHECKING:
    from sgdtheory.linear.definitions import Definition

MOST_REWRITES = 200


@dataclass
class Algebra:
    """``rules`` rewrite a word into earlier words. ``diagonal`` is put in its eigenbasis."""

    region: Region
    symmetric: set[sp.MatrixExpr] = field(default_factory=set)
    fixed: set[sp.MatrixExpr] = field(default_factory=set)
    definitions: tuple["Definition", ...] = ()
    rules: dict[Word, Polynomial] = field(default_factory=dict)
    diagonal: sp.MatrixSymbol | None = None

    def copy(self) -> "Algebra":
        return replace(self, symmetric=set(self.symmetric), rules=dict(self.rules))

    def expand(self, node: sp.Basic) -> Polynomial:
        """The normal form of a vector or a matrix; a scalar is a multiple of the empty word."""
        if not is_matrix(node):
            return scaled(self.scalar(node), monomial())
        if isinstance(node, sp.MatAdd):
            return added(map(self.expand, node.args))
        if isinstance(node, sp.MatMul):
            return reduce(self.times, map(self.expand, node.args))
        if isinstance(node, sp.Identity | sp.ZeroMatrix):
            return monomial() if node.is_Identity else {}
        if isinstance(node, sp.Transpose):
            return self.transposed(self.expand(node.arg))
        if isinstance(node, sp.MatPow) and node.exp.is_Integer:
            base = self.expand if node.exp > 0 else self._inverse
            return reduce(self.times, (base(node.base) for _ in range(abs(node.exp))), monomial())
        if isinstance(node, MatrixSum):
            return self._sum(node)
        if isinstance(node, MatrixMean):
            return self._mean(node)
        if isinstance(node, sp.MatrixBase | sp.BlockMatrix):
            raise NoMethod("matrices that are written out have no normal form")
        return self._spectral(node) if self.diagonal is not None else self._letter(node)

    def times(self, left: Polynomial, right: Polynomial) -> Polynomial:
        return self.reduced(words.times(left, right))

    def flipped(self, word: Word) -> Word:
        """The transpose of a word."""
        return tuple(
            letter
            if letter in self.symmetric
            else letter.arg
            if isinstance(letter, sp.Transpose)
            else sp.Transpose(letter)
            for letter in reversed(word)
        )

    def transposed(self, polynomial: Polynomial) -> Polynomial:
        terms = (
            {(ranges, self.flipped(word)): words.moved(each, len(word).__sub__)}
            for (ranges, word), each in polynomial.items()
        )
        return self.reduced(added(terms))

    def learn(self, equation: Polynomial) -> None:
        """Rewrite by ``equation`` = 0 and by its transpose, where they have a leading word."""
        for version in (equation, self.transposed(equation)):
            terms = {key: sp.cancel(each) for key, each in self.reduced(version).items()}
            terms = added([terms])
            if not terms or any(key[0] or each.has(Eigenvalue) for key, each in terms.items()):
                continue
            lead = max(terms, key=lambda key: words.word_order(key[1]))
            factor = terms.pop(lead)
            if lead[1] and self.region.defines(1 / factor):
                self.rules[lead[1]] = scaled(-1 / factor, terms)

    def reduced(self, polynomial: Polynomial) -> Polynomial:
        for _ in range(MOST_REWRITES):
            changes = {key: self._rewritten(key, each) for key, each in polynomial.items()}
            if all(change is None for change in changes.values()):
                return polynomial
            polynomial = added(
                {key: polynomial[key]} if new is None else new for key, new in changes.items()
            )
        raise NoMethod("rewriting by the equations does not end")

    def _rewritten(self, key: tuple[words.Ranges, Word], coefficient: sp.Expr) -> Polynomial | None:
        word, busy = key[1], {name.gap for name in coefficient.atoms(Eigenvalue)}
        for gap in busy:
            value = self._eigenvalue_beside(word, gap)
            if value is not None:
                return {key: coefficient.xreplace({words.eigenvalue(gap): value})}
        for start in range(len(word)):
            for end in range(start + 1, len(word) + 1):
                part = word[start:end]
                if part in self.rules:
                    return words.spliced(key, coefficient, start, end, self.rules[part])
                if words.is_row(part[0]) and words.is_column(part[-1]):
                    inner = monomial(coefficient=self._inner(part))
                    return words.spliced(key, coefficient, start, end, inner)
                if end in busy:
                    break
        return None

    def _eigenvalue_beside(self, word: Word, gap: int) -> sp.Expr | None:
        """The eigenvalue in a gap that borders on a known eigenvector."""
        for letter in (*word[gap : gap + 1], *self.flipped(word[max(gap - 1, 0) : gap])):
            image = self.rules.get((self.diagonal, letter), {})
            if set(image) == {((), (letter,))}:
                return image[(), (letter,)]
        return None

    def _inner(self, word: Word) -> sp.Expr:
        row, *rest = min(word, self.flipped(word), key=words.word_order)
        return Inner(*self.flipped((row,)), words.product_of(tuple(rest), 1))

    def _letter(self, node: sp.MatrixExpr) -> Polynomial:
        for definition in self.definitions:
            meaning = definition.applied(node, self.region)
            if meaning is not None:
                others = tuple(each for each in self.definitions if each is not definition)
                return replace(self, definitions=others).expand(meaning)
        if isinstance(node, Lyapunov):
            drift, source = map(self.expand, node.args)
            if not words.minus(source, self.transposed(source)):
                self.symmetric.add(node)
            sides = (drift, monomial(node)), (monomial(node), self.transposed(drift))
            self.learn(words.minus(added(words.times(*pair) for pair in sides), source))
        return self.reduced(monomial(node))

    def _inverse(self, matrix: sp.MatrixExpr) -> Polynomial:
        """Whoever relies on the result must show that the inverse exists."""
        polynomial = self.expand(matrix)
        if not polynomial or any(ranges for ranges, _ in polynomial):
            return monomial(sp.Inverse(matrix))
        ((_, word), coefficient), *others = polynomial.items()
        if not others and not word:
            return monomial(coefficient=1 / coefficient)
        if any(each.has(Eigenvalue) for each in polynomial.values()):
            raise NoMethod(f"{matrix} is no function of one symmetric matrix")
        if not others and all(letter.is_square for letter in word):
            inverses = map(self._inverse_letter, reversed(word))
            return scaled(1 / coefficient, reduce(self.times, inverses))
        return self._new_inverse(words.as_expression(polynomial, matrix.shape), polynomial)

    def _inverse_letter(self, letter: sp.MatrixExpr) -> Polynomial:
        if isinstance(letter, sp.Transpose):
            return self.transposed(self._inverse_letter(letter.arg))
        if isinstance(letter, sp.Inverse):
            return self.expand(letter.arg)
        return self._new_inverse(letter, monomial(letter))

    def _new_inverse(self, matrix: sp.MatrixExpr, polynomial: Polynomial) -> Polynomial:
        letter = monomial(sp.Inverse(matrix))
        if not words.minus(polynomial, self.transposed(polynomial)):
            self.symmetric.add(sp.Inverse(matrix))
        for pair in ((letter, polynomial), (polynomial, letter)):
            self.learn(words.minus(words.times(*pair), monomial()))
        return letter

    def opened(self, node: OverRange) -> tuple[Polynomial, tuple[sp.Dummy, sp.Expr, sp.Expr]]:
        """The body and the range, with a variable that occurs nowhere else."""
        variable, first, last = node.limits[0]
        fresh = sp.Dummy(variable.name, **variable.assumptions0)
        return self.expand(substitute(node.function, {variable: fresh})), (fresh, first, last)

    def _sum(self, node: MatrixSum) -> Polynomial:
        body, limits = self.opened(node)
        return added(
            {((*ranges, limits), word): each}
            if sp.Tuple(*ranges, *word).has(limits[0])
            else {(ranges, word): sp.Sum(each, limits)}
            for (ranges, word), each in body.items()
        )

    def function_of_diagonal(self, matrix: sp.MatrixExpr) -> sp.Expr:
        """The eigenvalue of a matrix that is a function of the diagonalised one."""
        value = words.constant(self.expand(matrix))
        if value is None:
            raise NoMethod(f"{matrix} is no function of one symmetric matrix")
        return value

    def _spectral(self, node: sp.MatrixExpr) -> Polynomial:
        if node == self.diagonal:
            return monomial(coefficient=words.eigenvalue(0))
        if isinstance(node, MatrixFunction):
            return monomial(coefficient=node.args[0](self.function_of_diagonal(node.args[1])))
        if isinstance(node, Lyapunov):
            rate = self.function_of_diagonal(node.args[0])
            return {
                key: each / (rate + words.moved(rate, len(key[1]).__add__))
                for key, each in self.expand(node.args[1]).items()
            }
        if not isinstance(node, MatrixIntegral | MatrixProduct):
            return self._letter(node)
        body, limits = self.opened(node)
        if isinstance(node, MatrixProduct) and (factor := words.constant(body)) is not None:
            return monomial(coefficient=sp.Product(factor, limits))
        if isinstance(node, MatrixProduct) or sp.Tuple(*body).has(limits[0]):
            raise NoMethod(f"{node} does not reduce to functions of one symmetric matrix")
        return {key: sp.Integral(each, limits) for key, each in body.items()}

    def _mean(self, node: MatrixMean) -> Polynomial:
        """Constant matrices leave an expectation on either side."""
        terms = []
        for key, coefficient in self.expand(node.args[0]).items():
            if random_parts(coefficient) - self.fixed or coefficient.has(Eigenvalue):
                return self._letter(node)
            word = key[1]
            random = [at for at, each in enumerate(word) if random_parts(each) - self.fixed]
            if not random:
                terms.append({key: coefficient})
                continue
            core = word[random[0] : random[-1] + 1]
            terms.append(
                words.spliced(key, coefficient, random[0], random[-1] + 1, self._core_mean(core))
            )
        return self.reduced(added(terms))

    def _core_mean(self, core: Word) -> Polynomial:
        """E[y xᵀ] is the transpose of E[x yᵀ], so only one of the two is a letter."""
        straight, flipped = (
            MatrixMean(words.product_of(word, 1)) for word in (core, self.flipped(core))
        )
        if straight == flipped:
            self.symmetric.add(straight)

        def rank(letter: MatrixMean) -> tuple[bool, bool, tuple[int, list[str]]]:
            known = any(each.applied(letter, self.region) is not None for each in self.definitions)
            return not known, words.is_row(letter), words.word_order((letter,))

        if rank(straight) <= rank(flipped):
            return self._letter(straight)
        return self.transposed(self._letter(flipped))

    def scalar(self, node: sp.Expr) -> sp.Expr:
        """A scalar in terms of the traces and inner products of single words."""
        if not has_matrices(node):
            return node
        if isinstance(node, sp.Trace):
            return self._trace(self.expand(node.arg), node.arg.rows)
        if isinstance(node, Inner):
            return self.scalar(sp.Trace(sp.MatMul(sp.Transpose(node.args[0]), node.args[1])))
        if isinstance(node, Norm) and node.args[0].cols == 1:
            return sp.sqrt(self.scalar(Inner(node.args[0], node.args[0])))
        if isinstance(node, Mean):
            return self._scalar_mean(self.scalar(node.args[0]))
        if isinstance(node, sp.Sum):
            renamed = with_fresh_variables(node)
            return sp.Sum(self.scalar(renamed.function), *renamed.limits)
        if hasattr(node, "bound_symbols") or any(map(is_matrix, node.args)):
            return node
        return node.func(*map(self.scalar, node.args))

    def _trace(self, polynomial: Polynomial, size: sp.Expr) -> sp.Expr:
        total = sp.S.Zero
        for (ranges, word), coefficient in polynomial.items():
            if coefficient.has(Eigenvalue):
                raise NoMethod("a trace depends on all the eigenvalues at once")
            term = coefficient * self._word_trace(word) if word else coefficient * size
            total += sp.Sum(term, *ranges) if ranges else term
        return total

    def _word_trace(self, word: Word) -> sp.Expr:
        """A trace is unchanged by rotating or transposing its word."""
        turns = [w[at:] + w[:at] for w in (word, self.flipped(word)) for at in range(len(word))]
        for turn in turns:
            shorter = self.reduced(monomial(*turn))
            if all(len(new) < len(word) for _, new in shorter):
                return self._trace(shorter, turn[0].rows)
        return sp.Trace(words.product_of(min(turns, key=words.word_order), 1))

    def _scalar_mean(self, value: sp.Expr) -> sp.Expr:
        if not random_parts(value) - self.fixed:
            return value
        if value.is_Add:
            return sp.Add(*map(self._scalar_mean, value.args))
        if isinstance(value, sp.Sum):
            return sp.Sum(self._scalar_mean(value.function), *value.limits)
        if isinstance(value, Inner):
            outer = MatrixMean(sp.MatMul(value.args[1], sp.Transpose(value.args[0])))
            return self.scalar(sp.Trace(outer))
        if value.is_Mul and sum(bool(random_parts(f) - self.fixed) for f in value.args) == 1:
            return sp.Mul(*map(self._scalar_mean, value.args))
        if value.is_Pow and value.exp == 2 and isinstance(value.base, Inner):
            for held, random in (value.base.args, value.base.args[::-1]):
                if not random_parts(held) - self.fixed:
                    return self.scalar(Inner(held, MatrixMean(random * random.T) * held))
        return Mean(value)
