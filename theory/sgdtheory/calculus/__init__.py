"""The search for a proof that a closed form is nonnegative, by the tactics of a calculus course."""
