"""SGD with historical errors."""

TITLE = "SGD with historical errors"
SECTIONS = [
    "running_average",
    "recursive_weights",
    "single_step",
    "recursive_kernel",
    "kernel_integrals",
    "recursive_covariance",
    "gain_choice",
]
