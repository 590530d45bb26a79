"""Scalars built from vectors, written in the entries of the vectors' Gram matrix.

The Gram matrices of n vectors, in all dimensions together, are exactly the semidefinite n × n
matrices. So are the matrices of their expected inner products.
"""

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement
from typing import TypeAlias

import sympy as sp
from sympy.core.relational import Relational
from sympy.logic.boolalg import BooleanFunction

from sgdtheory.conditions import map_sides, relation
from sgdtheory.hypotheses import PositiveDefinite, PositiveSemidefinite
from sgdtheory.linear import words
from sgdtheory.linear.algebra import Algebra
from sgdtheory.linear.notation import MatrixMean, has_matrices, is_matrix, random_parts
from sgdtheory.notation import Inner, Mean, Norm, unfold
from sgdtheory.proofs import NoMethod

MOST_VECTORS = 8

Vector: TypeAlias = dict[sp.MatrixExpr, sp.Expr]
"""Coefficients on the basis vectors."""


class Gram:
    """Gives each entry, norm and mean a real symbol; ``meanings`` says what it stands for."""

    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.basis: list[sp.MatrixExpr] = []
        self.meanings: dict[sp.Symbol, sp.Expr] = {}
        self.squares: dict[sp.Symbol, sp.Expr] = {}
        self._symbols: dict[sp.Expr, sp.Symbol] = {}
        self._averages: dict[sp.MatrixExpr, Vector] = {}
        self._seen: dict[sp.MatrixExpr, None] = {}

    def shown(self, node: sp.Basic) -> sp.Basic:
        """An expression or a condition in norms and inner products again."""
        if isinstance(node, Relational):
            return map_sides(node, self.shown)
        return node.xreplace(self.meanings)

    def _symbol(self, meaning: sp.Expr) -> sp.Symbol:
        if meaning not in self._symbols:
            symbol = sp.Symbol(f"gram {len(self._symbols):02}", real=True)
            self._symbols[meaning], self.meanings[symbol] = symbol, meaning
        return self._symbols[meaning]

    def vector(self, node: sp.MatrixExpr) -> Vector:
        polynomial = self.algebra.expand(node)
        self._seen[node] = None
        if not any(ranges for ranges, _ in polynomial):
            terms = polynomial.items()
            return {self._in_basis(word): self.scalar(each) for (_, word), each in terms}
        # A sum over an index is one vector.
        if not isinstance(node, sp.MatAdd):
            return {self._in_basis((node,)): sp.S.One}
        parts = [self.vector(each) for each in node.args]
        return {u: sum(each.get(u, 0) for each in parts) for part in parts for u in part}

    def _in_basis(self, word: words.Word) -> sp.MatrixExpr:
        vector = words.product_of(word, 1)
        if vector not in self.basis:
            if len(self.basis) == MOST_VECTORS:
                raise NoMethod(f"there are more than {MOST_VECTORS} vectors")
            self.basis.append(vector)
            if self._is_random(vector):
                average = self.algebra.expand(MatrixMean(vector))
                if not sp.Tuple(*average, *average.values()).has(MatrixMean):
                    self._averages[vector] = self.vector(MatrixMean(vector))
        return vector

    def _is_random(self, node: sp.Basic) -> bool:
        return bool(random_parts(node) - self.algebra.fixed)

    def entry(self, left: sp.MatrixExpr, right: sp.MatrixExpr) -> sp.Symbol:
        left, right = sorted((left, right), key=self.basis.index)
        return self._symbol(Norm(left) ** 2 if left == right else Inner(left, right))

    def inner(self, left: Vector, right: Vector) -> sp.Expr:
        return sp.Add(*(left[u] * right[v] * self.entry(u, v) for u in left for v in right))

    def scalar(self, node: sp.Expr) -> sp.Expr:
        if not has_matrices(node):
            return node
        if isinstance(node, Inner):
            return self.inner(*map(self.vector, node.args))
        if isinstance(node, Norm) and node.args[0].cols == 1:
            vector = self.vector(node.args[0])
            self.squares[self._symbol(node)] = self.inner(vector, vector)
            return self._symbol(node)
        if isinstance(node, Mean):
            return self.mean(self.scalar(node.args[0]))
        if hasattr(node, "bound_symbols") or any(map(is_matrix, node.args)):
            return self._symbol(node)
        return self._without_even_norms(node.func(*map(self.scalar, node.args)))

    def _without_even_norms(self, value: sp.Expr) -> sp.Expr:
        if not value.has(*self.squares):
            return value
        if value.is_Pow and value.base.is_Add and value.exp.is_Integer:
            value = sp.expand_multinomial(value)
        return value.replace(
            lambda node: node.is_Pow and node.base in self.squares and node.exp.is_even,
            lambda node: self.squares[node.base] ** (node.exp / 2),
        )

    def condition(self, condition: sp.Basic) -> sp.Basic:
        """A condition in Gram entries. A comparison of norms is squared, which z3 prefers."""
        if isinstance(condition, BooleanFunction):
            return condition.func(*map(self.condition, condition.args))
        sides = [self.scalar(side) for side in condition.args]
        squared = [self._without_even_norms(side**2) for side in sides]
        if sp.Tuple(*sides).has(*self.squares) and not sp.Tuple(*squared).has(*self.squares):
            signs = [relation(each, ">=") for each in self.meanings if self.is_nonnegative(each)]
            region = self.algebra.region.where(*signs)
            if all(region.implies(relation(side, ">=")) for side in sides):
                sides = squared
        return relation(sides[0], condition.rel_op, sides[1])

    def is_nonnegative(self, symbol: sp.Symbol) -> bool:
        meaning = self.meanings[symbol]
        factors = sp.Mul.make_args(meaning.args[0] if isinstance(meaning, Mean) else meaning)
        powers = (factor.as_base_exp() for factor in factors)
        return all(isinstance(base, Norm | sp.Abs) or power.is_even for base, power in powers)

    def random_symbols(self, node: sp.Basic) -> list[sp.Symbol]:
        present = (each for each in self.meanings if each in node.free_symbols)
        return [each for each in present if self._is_random(self.meanings[each])]

    def mean(self, value: sp.Expr) -> sp.Expr:
        """By linearity, with the factors that are not random taken out."""
        random = self.random_symbols(value)
        total = sp.S.Zero
        for term in sp.Add.make_args(self._without_even_norms(sp.expand_mul(value))):
            factor, rest = term.as_independent(*random, as_Add=False) if random else (term, 1)
            if rest != 1 and sp.expand_mul(rest) != rest:
                total += factor * self.mean(rest)
            else:
                total += factor * (self._monomial_mean(self.shown(rest)) if rest != 1 else 1)
        return total

    def _monomial_mean(self, monomial: sp.Expr) -> sp.Expr:
        if isinstance(monomial, Inner):
            for fixed, random in (monomial.args, monomial.args[::-1]):
                if random in self._averages and not self._is_random(fixed):
                    return self.inner({fixed: sp.S.One}, self._averages[random])
        return self._symbol(Mean(monomial))

    def matrix_facts(self) -> Iterator[Relational]:
        """What symmetry, operator norms and semidefiniteness say of the vectors that occur."""
        products = [each for each in self.basis if isinstance(each, sp.MatMul)]
        for product in products:
            self._in_basis(product.args[1:])
        if not products:
            return
        same: dict[sp.Expr, sp.Symbol] = {}
        for pair in combinations_with_replacement(self.basis, 2):
            twin = same.setdefault(self.algebra.scalar(Inner(*pair)), self.entry(*pair))
            if twin != self.entry(*pair):
                yield relation(twin, "==", self.entry(*pair))
        norms = [
            each for each in self._symbols if isinstance(each, Norm) and each.args[0].cols != 1
        ]
        vectors = list(dict.fromkeys([*self.basis, *self._seen]))
        for norm in norms:
            for vector, image in self._images(norm.args[0], vectors):
                bound = self._symbol(norm) ** 2 * self.inner(vector, vector)
                yield relation(self.inner(image, image), "<=", bound)
        for fact in self.algebra.region.given:
            if isinstance(fact, PositiveDefinite | PositiveSemidefinite):
                for vector, image in self._images(unfold(fact.args[0]), vectors):
                    yield relation(self.inner(vector, image), ">=")

    def _images(
        self, matrix: sp.MatrixExpr, vectors: list[sp.MatrixExpr]
    ) -> Iterator[tuple[Vector, Vector]]:
        """Each vector whose image lies in the span of the basis, with that image."""
        for vector in (each for each in vectors if each.rows == matrix.cols):
            image = sp.MatMul(matrix, vector)
            if all(words.product_of(w, 1) in self.basis for _, w in self.algebra.expand(image)):
                yield self.vector(vector), self.vector(image)

    def laws(self, conditions: sp.Basic, order: int) -> Iterator[Relational]:
        """Signs of norms, and principal minors up to ``order``, for the symbols that occur."""
        used = set(conditions.free_symbols)
        for symbol in [each for each in self.meanings if each in used]:
            meaning = self.meanings[symbol]
            norm = self._symbols.get(meaning.args[0]) if isinstance(meaning, Mean) else symbol
            if self.is_nonnegative(symbol):
                yield relation(symbol, ">=")
            if norm in self.squares:
                square = self.squares[norm] if norm == symbol else self.mean(self.squares[norm])
                used |= square.free_symbols
                yield relation(symbol**2, "==" if norm == symbol else "<=", square)
        for matrix in self.matrices():
            for size in range(1, order + 1):
                for rows in combinations(range(matrix.rows), size):
                    part = matrix.extract(rows, rows)
                    linked = [
                        any(part[i, j] in used for j in range(size) if i != j or size == 1)
                        for i in range(size)
                    ]
                    if all(linked) or (size == 1 and used & set(matrix.row(rows[0]))):
                        yield relation(part.det(method="berkowitz").expand(), ">=")

    def matrices(self) -> list[sp.Matrix]:
        """The Gram matrix, and that of the means if any occur."""
        plain = sp.Matrix([[self.entry(u, v) for v in self.basis] for u in self.basis])
        has_means = any(isinstance(each, Mean) for each in self._symbols)
        return [plain.applyfunc(self.mean), plain] if has_means else [plain]
