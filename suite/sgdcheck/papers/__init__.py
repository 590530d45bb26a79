"""The catalogue: one package for each paper."""
