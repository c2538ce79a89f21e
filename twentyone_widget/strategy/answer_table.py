"""Turning a student's strategy into a table of its answers, by asking it."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twentyone_widget.classic.rules import LIMIT
from twentyone_widget.student_code.running import Ending, Guard, RunError, name_of

Strategy = Callable[[int, bool, int], Any]
Chart = NDArray[np.bool_]  # True to hit, at [upcard - 1, soft, total]

UPCARDS = range(1, 11)
# Each total that a hand can have, and whether it is soft.
TOTALS = [(total, False) for total in range(4, LIMIT + 1)]
TOTALS += [(total, True) for total in range(12, LIMIT + 1)]


def chart_of(strategy: Strategy) -> Chart:
    """Return what a strategy does in every situation of the classic game."""
    situations = [(total, soft, upcard) for (total, soft), upcard in product(TOTALS, UPCARDS)]
    answers = ask_twice(strategy, name_of(strategy), ("total", "soft", "upcard"), situations)
    chart = np.zeros((len(UPCARDS), 2, LIMIT + 1), dtype=bool)
    for (total, soft, upcard), hits in zip(situations, answers, strict=True):
        chart[upcard - 1, int(soft), total] = hits
    return chart


def ask_twice(
    strategy: Callable[..., Any], name: str, parameters: tuple[str, ...], situations: list[Any]
) -> list[bool]:
    """Return the strategy's answer for each situation, which is a tuple of arguments.

    Then ask again, in the opposite order. If it fails or changes an answer, raise a RunError.
    """
    if not callable(strategy):
        raise TypeError("A strategy is a function. Give its name, with no `( )` after it.")
    with Guard(strategy) as guard:

        def ask(situation: tuple[Any, ...], first_answer: bool | None = None) -> bool:
            try:
                answer = guard.decide(*situation)
                if first_answer is not None and answer != first_answer:
                    advice = "A strategy must use only its parameters to decide."
                    raise RunError(Ending.GLOBAL_STATE, "gave two different answers.", advice)
            except RunError as error:
                arguments = ", ".join(map("{}={}".format, parameters, situation))
                raise error.about(f"`{name}({arguments})`") from None
            return answer

        answers = [ask(situation) for situation in situations]
        for situation, answer in zip(situations[::-1], answers[::-1], strict=True):
            ask(situation, first_answer=answer)
    return answers
