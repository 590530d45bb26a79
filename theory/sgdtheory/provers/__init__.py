"""Provers: each takes a goal and returns a proof, a disproof, or the reason for neither."""
