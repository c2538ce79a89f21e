"""The mark for design. It starts at 10, and each finding takes a fixed number away.

The homework's sheet prints this table, so that a student can work the mark out by hand.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from twentyone_widget.checks.design.duplicates import MIN_CHARGED_STATEMENTS
from twentyone_widget.checks.design.finding import Finding
from twentyone_widget.checks.design.length import (
    LENGTH_PER_POINT,
    MAX_FUNCTION_LENGTH,
    MAX_TOP_LEVEL_LENGTH,
    MIN_HELPERS,
)

FULL_MARKS = 10


@dataclass(frozen=True)
class Price:
    """One row of the rubric."""

    words: str  # as the sheet prints them
    kinds: tuple[str, ...]  # of findings
    each: int  # the points that each finding costs
    most: int  # the most points that this row can cost


JOB_WITHOUT_FUNCTION = Price(
    "Each job that has no function of its own", ("job-without-function",), 1, 5
)
TOO_LONG = Price(
    f"Each {LENGTH_PER_POINT} statements past the first {MAX_FUNCTION_LENGTH} in a function, or "
    f"past the first {MAX_TOP_LEVEL_LENGTH} outside all functions. "
    f"A last group of fewer than {LENGTH_PER_POINT} counts too. A `print` does not count",
    ("long-function", "top-level-code"),
    each=1,
    most=3,
)
DOES_MOST = Price("One function has over half of all the statements", ("does-most",), 2, 2)
# A new kind of finding also needs its line for the class page, in grading/deductions.py.
PRICES = [
    Price("No function of your own is used", ("no-function",), 10, 10),
    Price(
        "Each function that is blank, or is one of our supplied functions", ("job-not-done",), 2, 10
    ),
    JOB_WITHOUT_FUNCTION,
    TOO_LONG,
    DOES_MOST,
    Price(
        f"You need {MIN_HELPERS} functions with a parameter. Each one that is missing",
        ("few-parameters",),  # this counts functions, and not parameters
        1,
        4,
    ),
    Price("Each global variable that a function uses. A constant is free", ("global-state",), 1, 4),
    Price("Three functions that each end by calling the next", ("chained-parts",), 3, 3),
    Price("Each function that calls itself in place of a loop", ("recursion-as-loop",), 1, 2),
    Price(
        f"Code that is copied, {MIN_CHARGED_STATEMENTS} statements or more",
        ("duplicate-code",),
        1,
        1,
    ),
    Price(
        "Each function with an unclear name, like `f` or `hp`. Also once for many such variables",
        ("poor-name",),
        1,
        3,
    ),
]


def with_costs(findings: Sequence[Finding]) -> list[Finding]:
    """Return the findings with their costs, the largest first. A finding with no cost is a tip."""
    costs: dict[Price, dict[int, float]] = {price: {} for price in PRICES}
    for price in PRICES:
        for index, finding in enumerate(findings):
            if finding.kind in price.kinds:
                room = price.most - sum(costs[price].values())
                costs[price][index] = min(price.each * finding.count, room)
    # A function that does several jobs is also long, so only the larger of the two is taken.
    totals = {price: sum(costs[price].values()) for price in PRICES}
    if totals[JOB_WITHOUT_FUNCTION] >= totals[TOO_LONG] + totals[DOES_MOST]:
        del costs[TOO_LONG], costs[DOES_MOST]
    else:
        del costs[JOB_WITHOUT_FUNCTION]
    points_left = float(FULL_MARKS)
    charged = list(findings)
    for cost_by_index in costs.values():
        for index, cost in cost_by_index.items():
            charged[index] = replace(findings[index], cost=min(cost, points_left))
            points_left -= charged[index].cost
    return sorted(charged, key=lambda finding: -finding.cost)


def split_in_tenths(total: float, weights: Sequence[float]) -> list[float]:
    """Split the total in proportion to the weights, in whole tenths that add up to the total."""
    total_weight = sum(weights) or 1
    # Rounding the running totals, and not each share, keeps the sum exact.
    tenths = [
        round(10 * total * so_far / total_weight) for so_far in accumulate(weights, initial=0)
    ]
    return [(after - before) / 10 for before, after in pairwise(tenths)]
