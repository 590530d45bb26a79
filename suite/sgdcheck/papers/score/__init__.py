"""Corrected-score SGD under Gaussian measurement error."""

TITLE = "Corrected-score SGD under measurement error"
SECTIONS: list[str] = [
    "correction",
    "correction_controls",
    "noise",
    "convex",
    "strongly_convex",
    "covariances",
    "covariances_sharper",
    "nonconvex",
    "regression",
    "regression_sharper",
    "regression_figures",
]
