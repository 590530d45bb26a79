"""A user's own model: its file, what the theorems predict for it, and its simulation."""
