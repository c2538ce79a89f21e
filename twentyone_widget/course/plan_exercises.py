"""The exercises in which a student outlines or plans a program with stubs."""

from dataclasses import dataclass, replace
from typing import Any

from twentyone_widget.checks.functions import (
    AnyFunction,
    Attempt,
    CheckResult,
    Difference,
    Exercise,
    Failure,
    PrintingExercise,
    Symptom,
    describe_wrong_line,
    first_difference,
)
from twentyone_widget.checks.plans import judge_plan

STUB_LINE_START = "  ("
RESULT_NOT_CAUGHT = (
    "A later hand began with a bankroll of 100 again. "
    "Do you catch the result of `pay`, and use it for the next hand?"
)


class OutlineExercise(PrintingExercise):
    """Lesson 01's `outline`. Only the stubs' lines count, so a student may print others too."""

    def compare_lines(self, printed: str, expected: str) -> Difference | None:
        difference = first_difference(_stub_lines(printed), expected)
        # The line's number counts only the stubs' lines, so it is not a place in the real output.
        return difference and replace(difference, line=0)

    def compare_timing(self, actual: Attempt, expected: Attempt) -> None:
        """Find no difference, because an outline asks no questions."""

    def what_happened(self, failure: Failure) -> str:
        actual = _stub_lines(failure.actual.run.printed)
        expected = failure.expected.run.printed
        difference = first_difference(actual, expected)
        if failure.difference.kind != Symptom.WRONG_TRANSCRIPT or difference is None:
            return super().what_happened(failure)
        lines = [
            "The stubs did not print the lines that were expected.",
            describe_wrong_line(actual, expected, difference.line),
        ]
        first_bet_line = expected.partition("\n")[0]
        if actual.count(first_bet_line) > 1:
            lines.append(RESULT_NOT_CAUGHT)
        return "\n".join(lines)


@dataclass(frozen=True, eq=False)
class PlanExercise(Exercise):
    """A plan of stubs, which is read against a game's numbered rules and is never run."""

    game: Any

    def judge(self, function: AnyFunction, seed: int) -> CheckResult:
        return judge_plan(self.game, function)


def _stub_lines(printed: str) -> str:
    lines = printed.splitlines(keepends=True)
    return "".join(line for line in lines if line.startswith(STUB_LINE_START))
