"""Exact manipulation of sums, products and recursions."""
