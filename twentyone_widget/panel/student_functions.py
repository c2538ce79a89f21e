"""`play(using=[...])`: the classic game calls a student's functions, and lists each call."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from twentyone_widget.checks.functions import (
    AnyFunction,
    Attempt,
    Case,
    Failure,
    RuleExercise,
    Symptom,
    advice_on,
)
from twentyone_widget.classic import HouseRules
from twentyone_widget.course.exercises import PANEL_EXERCISES, find_exercise
from twentyone_widget.panel.redefinition import track_latest
from twentyone_widget.student_code.reading import is_blank
from twentyone_widget.student_code.running import (
    Ending,
    Run,
    RunError,
    definition_line,
    record,
    student_repr,
)
from twentyone_widget.support.display.assets import render

MAX_LISTED_CALLS = 100


@dataclass(frozen=True)
class ListedCall:
    """One call to a student's function, as the text that the panel shows."""

    call: str
    actual: str
    expected: str | None  # None if the student's result is right
    printed: str


class StudentFunctions:
    """The rule functions that a student gave to `play`, and their calls in this hand."""

    def __init__(self, using: AnyFunction | Iterable[AnyFunction], house: HouseRules) -> None:
        self.house = house
        functions = [using] if callable(using) else using
        by_name = {_rule_name(function): function for function in functions}
        self.for_the_game = {
            name: partial(self._call, PANEL_EXERCISES[name], track_latest(function))
            for name, function in by_name.items()
            if function is not PANEL_EXERCISES[name].model
        }
        self._calls: deque[ListedCall] = deque(maxlen=MAX_LISTED_CALLS)
        self._calls_in_this_move: list[ListedCall] = []

    def clear_calls(self) -> None:
        self._calls.clear()

    def end_move(self, succeeded: bool) -> None:
        """List this move's calls. A move that failed was undone, so its calls are dropped."""
        if succeeded:
            self._calls += self._calls_in_this_move
        self._calls_in_this_move = []

    def html(self) -> str:
        if not self.for_the_game:
            return ""
        return render(
            "panel/student_functions.html",
            students=[name for name in PANEL_EXERCISES if name in self.for_the_game],
            built_in=[name for name in PANEL_EXERCISES if name not in self.for_the_game],
            calls=self._calls,
        )

    def _call(self, rule: RuleExercise, get_latest: AnyFunction, *args: object) -> Any:
        """Call the student's function, and return its result, whether that is right or wrong.

        Raise a RunError if the call gives no result that the game can use.
        """
        function = get_latest()
        if is_blank(function):
            advice = "Write the function, run its cell, and try again."
            raise RunError(Ending.WRONG_TYPE, f"`{rule.name}` has no body yet.", advice)
        call = f"{rule.name}({', '.join(map(student_repr, args))})"
        case = Case(args)
        copied_args = case.fresh_args()
        run = record(function, *copied_args, lines=False).run
        if run.error:
            raise run.error.about(f"`{call}`")

        # The house rules have their own version of any function that they can change.
        model = getattr(self.house, rule.name, rule.model)
        right_result = model(*args)
        actual = Attempt(case, run, copied_args)
        expected = Attempt(case, Run(right_result), list(args))
        difference = rule.compare(actual, expected)
        if difference and difference.kind != Symptom.WRONG_ANSWER:
            summary = rule.what_happened(Failure(function, actual, expected, difference))
            advice = advice_on(difference.kind)
            raise RunError(Ending.WRONG_TYPE, summary, advice, definition_line(function))

        result = difference.actual if difference else right_result
        correction = student_repr(right_result) if difference else None
        printed = run.printed.strip()[:120]
        self._calls_in_this_move.append(ListedCall(call, student_repr(result), correction, printed))
        return result


def _rule_name(function: object) -> str:
    """Return the name of the rule that a function is for, or raise a ValueError."""
    # `find_exercise` would accept a name, but the game needs the function itself.
    name = find_exercise(None if isinstance(function, str) else function).name
    if name not in PANEL_EXERCISES:
        allowed = ", ".join(f"`{rule_name}`" for rule_name in PANEL_EXERCISES)
        raise ValueError(f"The panel cannot use `{name}`. It can use these functions: {allowed}.")
    return name
