"""Corrected-score SGD under Gaussian measurement error."""

TITLE = "Corrected-score SGD under measurement error"
SECTIONS: list[str] = [
    "correction",
    "correction_controls",
    "noise",
    "convex",
    "strongly_convex",
    "critical_step",
    "localisation",
    "preparation",
    "last_iterate",
    "last_iterate_critical",
    "limit_laws",
    "average",
    "averaging_kernel",
    "average_laws",
    "covariances",
    "covariances_sharper",
    "nonconvex",
    "regression",
    "regression_sharper",
    "regression_figures",
]
