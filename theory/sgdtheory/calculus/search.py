"""Iterative deepening over the tactics, so that the shortest derivation is found first."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import tee

import sympy as sp

from sgdtheory.calculus import derivatives, rearranging, subdivision
from sgdtheory.calculus.samples import signs
from sgdtheory.calculus.tasks import Plan, Task
from sgdtheory.proofs import NoMethod, Step
from sgdtheory.provers.solver import solver_reason
from sgdtheory.region import Region
from sgdtheory.text import to_text

MAX_DEPTH = 10
MAX_TASKS = 70
_MAX_SIZE = 400

Tactic = Callable[[Task], Iterator[Plan]]
_FORCED = (rearranging.substituted, rearranging.branches, rearranging.zero_bases)
_ON_SHAPED = (subdivision.covered, derivatives.monotone, derivatives.concave)


def _as_it_stands(task: Task) -> Iterator[Plan]:
    yield Plan("", (replace(task, shaped=True),), depth=0)


_ON_UNSHAPED = (
    *(_as_it_stands, rearranging.isolated, rearranging.factored, rearranging.logarithms),
    *(subdivision.first_integers, subdivision.cut),
)


@dataclass(frozen=True)
class Derivation:
    task: Task
    reason: str
    needs: tuple["Derivation", ...] = ()

    def steps(self, context: Region) -> Iterator[Step]:
        """Each conclusion after those that it needs, with its hypotheses beyond the context's."""
        for need in self.needs:
            yield from need.steps(context)
        same = any(need.task.condition == self.task.condition for need in self.needs[:1])
        if self.reason and not (same and len(self.needs) == 1) and not self.task.gap.is_Rational:
            extra = [each for each in self.task.region.given if each not in context.given]
            scope = f", where {' and '.join(map(to_text, extra))}" if extra else ""
            yield Step(f"{self.reason}{scope}:", self.task.condition)


@dataclass
class Search:
    """Remembers its work, and gives up after trying tactics on MAX_TASKS tasks."""

    proved: dict[Task, Derivation] = field(default_factory=dict)
    plans: dict[tuple[Task, Tactic], Iterator[Plan]] = field(default_factory=dict)
    failed_at: dict[Task, int] = field(default_factory=dict)
    false: dict[Task, bool] = field(default_factory=dict)
    opened: set[Task] = field(default_factory=set)

    def derive(self, task: Task) -> Derivation | None:
        found = (self._within(task, depth) for depth in range(MAX_DEPTH + 1))
        return next(filter(None, found), None)

    def _is_false(self, task: Task) -> bool:
        if task not in self.false:
            seen = signs(task.gap, task.region)
            self.false[task] = -1 in seen or (task.strict and 0 in seen)
        return self.false[task]

    def _within(self, task: Task, depth: int) -> Derivation | None:
        if task in self.proved or self.failed_at.get(task, -1) >= depth:
            return self.proved.get(task)
        self.failed_at[task] = depth  # Set first, so that a circle of rearrangements ends.
        if task.region.implies(task.condition):
            self.proved[task] = Derivation(task, solver_reason(task.gap))
            return self.proved[task]
        for plan in self._plans(task, depth):
            if plan.depth > depth or any(map(self._is_false, plan.needs)):
                continue
            needs = []
            for need in plan.needs:
                if (found := self._within(need, depth - plan.depth)) is None:
                    break
                needs.append(found)
            else:
                self.proved[task] = Derivation(task, plan.reason, tuple(needs))
                return self.proved[task]
        return None

    def _plans(self, task: Task, depth: int) -> Iterator[Plan]:
        if task not in self.opened and len(self.opened) >= MAX_TASKS:
            return
        if depth == 0 or sp.count_ops(task.gap) > _MAX_SIZE:
            return
        self.opened.add(task)
        for tactic in _FORCED:
            if (plan := next(self._applied(tactic, task), None)) is not None:
                yield plan
                return
        for tactic in _ON_SHAPED if task.shaped else _ON_UNSHAPED:
            yield from self._applied(tactic, task)

    def _applied(self, tactic: Tactic, task: Task) -> Iterator[Plan]:
        """The tactic's plans, each made when first asked for and then kept."""
        plans = self.plans.get((task, tactic)) or _until_stuck(tactic(task))
        self.plans[task, tactic], mine = tee(plans)
        return mine


def _until_stuck(plans: Iterator[Plan]) -> Iterator[Plan]:
    with suppress(NoMethod):
        yield from plans
