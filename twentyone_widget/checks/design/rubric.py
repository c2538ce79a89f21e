"""The mark for design. It starts at 10, and each finding takes a fixed number away.

The homework's sheet prints this table, so that a student can work the mark out by hand.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from twentyone_widget.checks.design.duplicates import FEWEST_CHARGED
from twentyone_widget.checks.design.finding import Finding
from twentyone_widget.checks.design.length import HELPERS, LONGEST, START_UP, STEP

FULL_MARKS = 10


@dataclass(frozen=True)
class Price:
    words: str
    kinds: tuple[str, ...]  # of findings
    each: int
    most: int


CROWDED = Price("Each job that has no function of its own", ("job-without-function",), 1, 5)
LONG = Price(
    f"Each {STEP} statements past the first {LONGEST} in a function, or past the first {START_UP} "
    f"outside all functions. A part of {STEP} counts, and a `print` does not",
    ("long-function", "top-level-code"),
    each=1,
    most=3,
)
DOES_MOST = Price("One function has over half of all the statements", ("does-most",), 2, 2)
PRICES = [
    Price("No function of your own is used", ("no-function",), 10, 10),
    Price("Each function that is blank, or that you take from us", ("job-not-done",), 2, 10),
    CROWDED,
    LONG,
    DOES_MOST,
    Price(f"Each one short of {HELPERS} functions with a parameter", ("few-parameters",), 1, 4),
    Price("Each global variable that a function uses, but no constant", ("global-state",), 1, 4),
    Price("Three functions that each end by calling the next", ("chained-parts",), 3, 3),
    Price("Each function that calls itself in place of a loop", ("recursion-as-loop",), 1, 2),
    Price(f"Code that is copied, {FEWEST_CHARGED} statements or more", ("duplicate-code",), 1, 1),
    Price("Each function named like `f` or `hp`, or many such variables", ("poor-name",), 1, 3),
]


def priced(findings: Sequence[Finding]) -> list[Finding]:
    """Return the findings with their costs, the largest first. One with no cost is a tip."""
    costs: dict[Price, dict[int, float]] = {price: {} for price in PRICES}
    for price in PRICES:
        for place, finding in enumerate(findings):
            if finding.kind in price.kinds:
                room = price.most - sum(costs[price].values())
                costs[price][place] = min(price.each * finding.count, room)
    # A function that does several jobs is also long, so only the larger of the two is taken.
    totals = {price: sum(costs[price].values()) for price in PRICES}
    if totals[CROWDED] >= totals[LONG] + totals[DOES_MOST]:
        del costs[LONG], costs[DOES_MOST]
    else:
        del costs[CROWDED]
    left, charged = float(FULL_MARKS), list(findings)
    for by_place in costs.values():
        for place, cost in by_place.items():
            charged[place] = replace(findings[place], cost=min(cost, left))
            left -= charged[place].cost
    return sorted(charged, key=lambda finding: -finding.cost)


def shared_out(total: float, weights: Sequence[float]) -> list[float]:
    """Return tenths in proportion to the weights, which add up to the total."""
    whole = sum(weights) or 1
    running = [0, *(round(10 * total * each / whole) for each in accumulate(weights))]
    return [(after - before) / 10 for before, after in pairwise(running)]
