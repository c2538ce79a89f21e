"""The exercises in which a student outlines or plans, over stubs."""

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
    around,
    first_difference,
)
from twentyone_widget.checks.plans import judge_plan

STUB_LINE = "  ("
UNCAUGHT = "A later hand began with 100 again. Do you catch the result of pay, and pass that on?"


class OutlineExercise(PrintingExercise):
    """Only the stubs' lines count, so a student may print what they like between them."""

    def compare_lines(self, printed: str, expected: str) -> Difference | None:
        difference = first_difference(_stub_lines(printed), expected)
        return difference and replace(difference, line=0)

    def compare_timing(self, theirs: Attempt, model: Attempt) -> None:
        """It asks nothing."""

    def what_happened(self, failure: Failure) -> str:
        printed, expected = _stub_lines(failure.actual.run.printed), failure.model.run.printed
        difference = first_difference(printed, expected)
        if failure.difference.kind != Symptom.WRONG_TRANSCRIPT or difference is None:
            return super().what_happened(failure)
        lines = f"The stubs printed something else.\n{around(printed, expected, difference.line)}"
        is_stuck = printed.count(expected.partition("\n")[0]) > 1
        return f"{lines}\n{UNCAUGHT}" if is_stuck else lines


@dataclass(frozen=True, eq=False)
class PlanExercise(Exercise):
    """It is read against a game's numbered rules, and never run."""

    game: Any

    def judge(self, function: AnyFunction, seed: int) -> CheckResult:
        return judge_plan(self.game, function)


def _stub_lines(printed: str) -> str:
    lines = printed.splitlines(keepends=True)
    return "".join(line for line in lines if line.startswith(STUB_LINE))
