"""Corrected-score SGD under Gaussian measurement error."""

TITLE = "Corrected-score SGD under measurement error"
SECTIONS: list[str] = [
    "correction",
    "correction_controls",
    "noise",
    "covariances",
    "covariances_sharper",
    "regression",
    "regression_sharper",
    "regression_figures",
]
