"""From findings to a mark. docs/review.md states the same rubric for teachers.

Each habit takes a share of the marks that are left. The share grows smoothly with how much of the
habit there is, and never passes `most`, so one habit is charged once however often it shows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from twentyone_widget.checks.design.finding import Finding

FULL_MARKS = 10

Kinds = tuple[str, ...]  # of findings


@dataclass(frozen=True)
class Habit:
    kinds: Kinds
    most: float  # the share that it can take
    half_at: float  # the amount at which it takes half of that

    def share(self, amount: float) -> float:
        return float(self.most * (1 - 0.5 ** (amount / self.half_at)))


LENGTH = Habit(("long-function", "top-level-code"), most=1.0, half_at=0.62)
HABITS = [
    LENGTH,
    Habit(("global-state", "catch-all"), most=0.62, half_at=1.5),
    Habit(("few-parameters",), most=1.0, half_at=1.5),
    Habit(("chained-parts",), most=0.4, half_at=0.8),
    Habit(("recursion-as-loop",), most=0.25, half_at=3),
    Habit(("duplicate-code",), most=0.2, half_at=0.4),
    Habit(("poor-name",), most=0.4, half_at=0.5),
    Habit(("ignored-result", "unused-parameter", "changes-argument"), most=0.2, half_at=2),
]
UNDONE = [("no-function",), ("job-not-done",)]  # each takes its whole amount as its share
CROWDED = ("job-without-function",)
ALL_JOBS_IN_ONE = 0.6  # the share that it costs to give no job a function of its own


def priced(findings: Sequence[Finding]) -> list[Finding]:
    """The findings with their costs, dearest first. One that is not charged is free advice."""
    left = float(FULL_MARKS)
    prices: dict[str, float] = {}  # of an amount of 1
    for kinds, share in _shares(findings).items():
        cost = left * share
        prices |= dict.fromkeys(kinds, cost / (_amount(findings, kinds) or 1))
        left -= cost
    charged = [replace(each, cost=prices.get(each.kind, 0) * each.amount) for each in findings]
    return sorted(charged, key=lambda each: each.cost, reverse=True)


def marks_left(findings: Sequence[Finding]) -> float:
    return FULL_MARKS - sum(each.cost for each in findings)


def shared_out(total: float, weights: Sequence[float]) -> list[float]:
    """Tenths in proportion to the weights, which add up to the total."""
    whole = sum(weights) or 1
    running = [0, *(round(10 * total * each / whole) for each in accumulate(weights))]
    return [(after - before) / 10 for before, after in pairwise(running)]


def _shares(findings: Sequence[Finding]) -> dict[Kinds, float]:
    """The share that each group of findings takes, in the order in which they are charged."""
    shares: dict[Kinds, float] = {kinds: _amount(findings, kinds) for kinds in UNDONE}
    for habit in HABITS:
        shares[habit.kinds] = habit.share(_amount(findings, habit.kinds))
    # Jobs that share a function are what makes it long, so only the dearer of the two is charged.
    crowding = ALL_JOBS_IN_ONE * _amount(findings, CROWDED)
    if crowding > shares[LENGTH.kinds]:
        return {CROWDED: crowding, **shares, LENGTH.kinds: 0}
    return shares


def _amount(findings: Sequence[Finding], kinds: Kinds) -> float:
    return sum(each.amount for each in findings if each.kind in kinds)
