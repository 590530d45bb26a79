"""Checks theorems about stochastic gradient descent, symbolically and numerically."""
