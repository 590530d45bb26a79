"""The translation of real conditions into polynomial ones, and their decision by z3."""
