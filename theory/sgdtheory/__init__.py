"""Exact mathematics: statements, closed forms and provers."""
