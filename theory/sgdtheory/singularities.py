"""Where a formula of one variable may fail to be smooth. These are proposals, not proofs."""

import sympy as sp

PERIODS = 5
LARGEST_DEGREE = 12

_KINKS = (sp.log, sp.Abs, sp.sign, sp.acot)


def critical_factors(formula: sp.Expr, variable: sp.Symbol) -> list[sp.Expr]:
    """Expressions in the variable at whose zeros the formula may have a pole, kink or branch."""
    found = [
        node.base for node in formula.atoms(sp.Pow) if not (node.exp.is_Integer and node.exp >= 0)
    ]
    found += [node.args[0] for node in formula.atoms(*_KINKS)]
    found += [sp.cos(node.args[0]) for node in formula.atoms(sp.tan, sp.sec)]
    found += [sp.sin(node.args[0]) for node in formula.atoms(sp.cot, sp.csc)]
    found += [1 - node.args[0] ** 2 for node in formula.atoms(sp.asin, sp.acos, sp.atanh, sp.acosh)]
    found += [
        node.args[0] - other for node in formula.atoms(sp.Min, sp.Max) for other in node.args[1:]
    ]
    factors = {
        factor for each in found for factor in sp.Mul.make_args(each) if factor.has(variable)
    }
    return sorted(factors, key=sp.default_sort_key)


def proposed_zeros(factor: sp.Expr, variable: sp.Symbol) -> list[sp.Expr]:
    """Candidates for the real zeros. The list may be incomplete, and hold others."""
    top = sp.numer(sp.together(factor))
    if top.is_polynomial(variable):
        polynomial = sp.Poly(top, variable)
        if not 0 < polynomial.degree() <= LARGEST_DEGREE:
            return []
        if polynomial.domain in (sp.ZZ, sp.QQ):
            return list(polynomial.real_roots())
        return list(sp.roots(polynomial, cubics=False, quartics=False))
    calls = [node for node in top.atoms(sp.Function, sp.Pow) if _is_call(node, variable)]
    outermost = [call for call in calls if not any(o != call and o.has(call) for o in calls)]
    if len(outermost) != 1:
        return [sp.S.Zero, sp.S.One]
    call, level = outermost[0], sp.Dummy("level", real=True)
    if top.xreplace({call: level}).has(variable):
        return [sp.S.Zero, sp.S.One]
    return [
        zero
        for value in proposed_zeros(top.xreplace({call: level}), level)
        for equation in _inverted(call, value, variable)
        for zero in proposed_zeros(equation, variable)
    ]


def _is_call(node: sp.Expr, variable: sp.Symbol) -> bool:
    return node.has(variable) and not (node.is_Pow and node.exp.is_Integer)


def _inverted(call: sp.Expr, value: sp.Expr, variable: sp.Symbol) -> list[sp.Expr]:
    """Expressions that vanish where the call takes the value."""
    inner = call.args[0]
    if call.is_Pow and call.exp.has(variable):
        if not inner.has(variable) and value != 0:
            return [call.exp * sp.log(inner) - sp.log(value)]
        return [inner - value] if value in (0, 1) else []
    if call.is_Pow:
        return [inner - value ** (1 / call.exp)] if value != 0 else [inner]
    if isinstance(call, sp.sin | sp.cos):
        shift = sp.pi / 2 if isinstance(call, sp.sin) else 0
        turns = range(-PERIODS, PERIODS)
        return [
            inner - shift - side * sp.acos(value) - 2 * sp.pi * n for n in turns for side in (1, -1)
        ]
    if isinstance(call, sp.Abs):
        return [inner - value, inner + value]
    inverse = _INVERSES.get(type(call))
    return [inner - inverse(value)] if inverse and inverse(value).is_finite is not False else []


_INVERSES = {sp.exp: sp.log, sp.log: sp.exp, sp.sinh: sp.asinh, sp.tanh: sp.atanh, sp.atan: sp.tan}
