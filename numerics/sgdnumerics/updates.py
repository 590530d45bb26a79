"""One step of each algorithm, as plain arithmetic.

Vectors are NumPy arrays, of floats or of SymPy expressions alike.
"""

from sgdnumerics.estimates import Value


def descend(theta: Value, step_size: Value, gradient: Value) -> Value:
    """θ_{t+1} from θ_t. With historical errors the gradient is ∇F(θ_t) + ξ_{t+1} + b_t."""
    return theta - gradient * step_size


def remember(history: Value, gain: Value, error: Value) -> Value:
    """b_t = (1 − γ_t) b_{t−1} + γ_t ε_t."""
    return history * (1 - gain) + error * gain


def corrected_score(theta: Value, real: Value, imaginary: Value, response: Value) -> Value:
    """Re ψ (ψᵀθ − Y), the score of the squared loss at features ψ = real + i·imaginary."""
    return real * (real @ theta - response) - imaginary * (imaginary @ theta)
