"""From findings to a mark. docs/review.md states the same rubric for teachers.

Each habit takes a share of the marks that are left. The share grows smoothly with how much of the
habit there is, and never passes `most`, so one habit is charged once however often it shows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from twentyone_widget.design.finding import Finding

FULL_MARKS = 10


@dataclass(frozen=True)
class Habit:
    kinds: tuple[str, ...]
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
ALL_JOBS_IN_ONE = 0.6  # the share that it costs to give no job a function of its own


def priced(findings: Sequence[Finding]) -> list[Finding]:
    """The findings with their costs, dearest first. One that is not charged is free advice."""

    def amount_of(*kinds: str) -> float:
        return sum(each.amount for each in findings if each.kind in kinds)

    shares: dict[tuple[str, ...], float] = {
        ("no-function",): amount_of("no-function"),
        ("job-not-done",): amount_of("job-not-done"),
    }
    shares |= {habit.kinds: habit.share(amount_of(*habit.kinds)) for habit in HABITS}
    # Jobs that share a function are what makes it long, so only the dearer of the two is charged.
    crowding = ALL_JOBS_IN_ONE * amount_of("job-without-function")
    if crowding > shares[LENGTH.kinds]:
        shares = {("job-without-function",): crowding} | shares | {LENGTH.kinds: 0}
    left = float(FULL_MARKS)
    price: dict[str, float] = {}
    for kinds, share in shares.items():
        price |= dict.fromkeys(kinds, left * share / (amount_of(*kinds) or 1))
        left -= left * share
    every = [replace(each, cost=price.get(each.kind, 0) * each.amount) for each in findings]
    return sorted(every, key=lambda each: -each.cost)
