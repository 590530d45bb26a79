"""One typed claim: ``check("exp(x) >= 1 + x").verdict``."""

from sgdcheck.typed.checking import CheckResult, check

__all__ = ["CheckResult", "check"]
