"""Corrected-score SGD under Gaussian measurement error."""

TITLE = "Corrected-score SGD under measurement error"
SECTIONS: list[str] = []
