"""Corrected-score SGD under Gaussian measurement error."""

SECTIONS: list[str] = []
