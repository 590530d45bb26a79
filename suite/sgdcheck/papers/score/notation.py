"""The symbols that the sections of this appendix have in common."""

import sympy as sp

from sgdtheory import integers, matrices, reals

HALF = sp.Rational(1, 2)

alpha, c, gamma, mu, L, rho, sigma = reals("alpha c gamma mu L rho sigma")
s, t, T = integers("s t T")
H, S = matrices("H S")
