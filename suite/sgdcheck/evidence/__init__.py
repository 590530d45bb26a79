"""Gathers the evidence for one claim. This is the only place where the two sides meet."""
