"""Whether a measured value bears out a claimed one, and how small an error it would have shown."""

from collections.abc import Sequence
from dataclasses import dataclass

import mpmath as mp
import numpy as np

from sgdcheck.evidence.intervals import Interval
from sgdcheck.verdicts import Numerical
from sgdtheory import statements as says

WIDEST_BAR = 0.02
"""Agreement inside a wider bar is inconclusive. It is relative, or absolute beside a claimed 0."""

WIDEST_EXPONENT_BAR = 0.05
_EXPONENT_ROUNDING = 1e-12

DECISIVE_BARS = 3
"""The bar of a limit or a rate is a heuristic that may fall short, so a denial needs this many."""


@dataclass(frozen=True)
class Agreement:
    outcome: Numerical
    resolution: float | None = None
    slack: str | None = None
    note: str = ""
    doubtful: bool = False
    """It speaks against the claim, though not decisively, so that no other point can support it."""


def doubt(note: str) -> Agreement:
    return Agreement(Numerical.INCONCLUSIVE, note=note, doubtful=True)


def agreement(statement: says.Statement, measured: Interval, claimed: Interval) -> Agreement:
    """For a rate, both values are exponents."""
    if any(map(mp.isnan, (*measured.middle.flat, *measured.radius.flat))):
        return Agreement(Numerical.INCONCLUSIVE, note="the measurement is not a number")
    if isinstance(statement, says.Rate):
        return _of_exponents(statement, measured, claimed)
    if not (measured.is_finite and claimed.is_finite):
        return _of_infinities(statement, measured, claimed)
    if isinstance(statement, says.AtMost | says.Below):
        return _of_order(measured, claimed, claimed.size, isinstance(statement, says.Below))
    if isinstance(statement, says.AtLeast | says.Above):
        return _of_order(claimed, measured, claimed.size, isinstance(statement, says.Above))
    gap = measured - claimed
    if (np.abs(gap.middle) > gap.radius).any():
        return Agreement(Numerical.DISAGREES)
    return _within((np.abs(gap.middle) + gap.radius).max(), claimed.size)


def is_near_miss(statement: says.Statement, measured: Interval, claimed: Interval) -> bool:
    """Whether a disagreement could be the fault of an extrapolation's bar."""
    wider = Interval(measured.middle, DECISIVE_BARS * measured.radius)
    outcomes = [agreement(statement, each, claimed).outcome for each in (measured, wider)]
    is_lost = outcomes[0] is Numerical.DISAGREES and outcomes[1] is not Numerical.DISAGREES
    return isinstance(statement, says.Asymptotic) and is_lost


def _within(reach: mp.mpf, size: mp.mpf) -> Agreement:
    resolution = float(reach / (size or 1))
    if resolution <= WIDEST_BAR:
        return Agreement(Numerical.AGREES, resolution)
    return Agreement(Numerical.INCONCLUSIVE, _finite(resolution), note="the error bar is too wide")


def _of_order(lower: Interval, upper: Interval, size: mp.mpf, strict: bool) -> Agreement:
    gap = upper - lower
    if gap.middle.size == 1:
        margin, bar = gap.middle.item(), gap.radius.item()
    elif (np.abs(gap.middle - gap.middle.T) > gap.radius + gap.radius.T).any():
        return Agreement(Numerical.DISAGREES, note="the difference of the sides is not symmetric")
    else:
        symmetric = mp.matrix(((gap.middle + gap.middle.T) / 2).tolist())
        margin, bar = min(mp.eigsy(symmetric, eigvals_only=True)), gap.radius.sum()
    if margin < -bar:
        return Agreement(Numerical.DISAGREES)
    if margin > bar:
        resolution = _finite(float((margin + bar) / size)) if size else None
        return Agreement(Numerical.AGREES, resolution, _slack(lower, upper, margin))
    tie = _within(abs(margin) + bar, size)
    if strict and tie.outcome is Numerical.AGREES:
        return doubt("the two sides cannot be told apart")
    return Agreement(tie.outcome, tie.resolution, None if tie.note else "tight", tie.note)


def _slack(lower: Interval, upper: Interval, margin: mp.mpf) -> str:
    if lower.middle.size > 1:
        return f"least eigenvalue {mp.nstr(margin, 3)}"
    if lower.middle.item() > lower.radius.item():
        ratio = upper.middle.item() / lower.middle.item()
        if ratio > 1.01:
            return f"a factor of {mp.nstr(ratio, 3)}"
    return f"a gap of {mp.nstr(margin, 3)}"


def _of_infinities(statement: says.Statement, measured: Interval, claimed: Interval) -> Agreement:
    if not all(map(mp.isfinite, measured.radius.flat)) and measured.is_finite:
        return Agreement(Numerical.INCONCLUSIVE, note="the error bar is infinite")
    if isinstance(statement, says.AtMost | says.Below):
        holds = measured.is_finite and claimed.middle.item() > 0
    elif isinstance(statement, says.AtLeast | says.Above):
        holds = measured.is_finite and claimed.middle.item() < 0
    else:
        holds = np.array_equal(measured.middle, claimed.middle)
    return Agreement(Numerical.AGREES if holds else Numerical.DISAGREES)


def _of_exponents(statement: says.Rate, measured: Interval, claimed: Interval) -> Agreement:
    room = float(claimed.middle.item() - measured.middle.item())
    bar = float(measured.radius.item() + claimed.radius.item()) + _EXPONENT_ROUNDING
    if room < -bar or (room > bar and isinstance(statement, says.Theta)):
        return Agreement(Numerical.DISAGREES)
    if room > bar:
        slack = f"{room:.3g} in the exponent" if np.isfinite(room) else "faster than any power"
        return Agreement(Numerical.AGREES, _finite(room + bar), slack)
    if not (bar <= WIDEST_EXPONENT_BAR and np.isfinite(room)):
        return Agreement(Numerical.INCONCLUSIVE, note="the exponents cannot be told apart")
    if isinstance(statement, says.LittleO):
        return doubt("the exponents cannot be told apart")
    return Agreement(Numerical.AGREES, abs(room) + bar, "tight")


def drifts_like_a_logarithm(log_horizons: Sequence[float], log_ratios: Sequence[float]) -> int:
    """1 or -1 if a ratio keeps rising or falling like a power of log T, which exponents miss."""
    if len(log_ratios) < 4:
        return 0
    # Against log log T, a power of log T has a constant slope, and a settling ratio a dying one.
    slopes = np.diff(log_ratios) / np.diff(np.log(log_horizons))
    middle, last = slopes[len(slopes) // 2], slopes[-1]
    steady = middle * last > 0 and abs(last) > max(0.2, 0.8 * abs(middle))
    return int(np.sign(last)) if steady else 0


def _finite(number: float) -> float | None:
    return number if np.isfinite(number) else None
