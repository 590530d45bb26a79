"""The symbols that the sections of this appendix have in common."""

import sympy as sp

from sgdtheory import integers, matrices, reals

HALF = sp.Rational(1, 2)

alpha, beta, mu, L, D, sigma, B = reals("alpha beta mu L D sigma B")
s, t, T = integers("s t T")
H, S, Q, C_0 = matrices("H S Q C_0")
