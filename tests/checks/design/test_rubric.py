"""The costs that docs/review.md states."""

import pytest

from twentyone_widget.checks.design.finding import Finding
from twentyone_widget.checks.design.rubric import priced


def cost(*found):
    return sum(
        each.cost for each in priced([Finding(kind, "f", 1, "", amount=n) for kind, n in found])
    )


@pytest.mark.parametrize(
    ("kind", "amount", "marks", "most"),
    [
        ("long-function", 0.62, 5, 10),
        ("global-state", 1.5, 3.1, 6.2),
        ("few-parameters", 1.5, 5, 10),
        ("chained-parts", 0.8, 2, 4),
        ("recursion-as-loop", 3, 1.25, 2.5),
        ("duplicate-code", 0.4, 1, 2),
        ("poor-name", 0.5, 2, 4),
        ("ignored-result", 2, 1, 2),
        ("mixed-io", 1, 0, 0),
    ],
)
def test_a_habit_costs_half_of_its_most_at_the_stated_amount(kind, amount, marks, most):
    assert cost((kind, amount)) == pytest.approx(marks)
    assert cost(*[(kind, amount)] * 50) == pytest.approx(most)


def test_length_and_jobs_without_a_function_are_one_habit():
    assert cost(("job-without-function", 0.5)) == pytest.approx(3)
    assert cost(("job-without-function", 0.5), ("long-function", 0.1)) == pytest.approx(3)
    assert cost(("job-without-function", 0.5), ("long-function", 0.62)) == pytest.approx(5)
