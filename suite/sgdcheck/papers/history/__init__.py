"""SGD with historical errors."""

TITLE = "SGD with historical errors"
SECTIONS = [
    "one_step",
    "initial_interval",
    "convergence",
    "almost_sure",
    "convergence_sharper",
    "classification",
    "general_exponent",
    "linearisation",
    "joint_array",
    "limit_law",
    "running_average",
    "recursive_weights",
    "single_step",
    "recursive_kernel",
    "kernel_integrals",
    "recursive_covariance",
    "gain_choice",
    "examples_figures",
    "lower_bound",
    "polynomial_gain",
    "flatness",
    "attainability",
]
