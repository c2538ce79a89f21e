"""An exercise on any topic, such as one that a teacher writes.

It has no model to run. Each case is a test, or a call together with a record of what the teacher's
answer did.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from twentyone_widget.checks.functions import difference as differ
from twentyone_widget.checks.functions import transcripts
from twentyone_widget.checks.functions.cases import Case
from twentyone_widget.checks.functions.check_result import CheckResult
from twentyone_widget.checks.functions.difference import Attempt, Difference, Symptom
from twentyone_widget.checks.functions.exercise import ComparedExercise
from twentyone_widget.checks.functions.mismatch import matches, place_of_mismatch, without_numpy
from twentyone_widget.checks.functions.result_types import ResultType
from twentyone_widget.checks.functions.variants import AnyFunction
from twentyone_widget.student_code.running import snapshot

ROUNDING = 1e-12  # how far from 0 a sum of floats near 1 may be, when its true value is 0
_TYPE_NAMES = {
    bool: "`True` or `False`",
    int: "a number",
    float: "a number",
    str: "text",
    list: "a list",
    tuple: "a tuple",
    set: "a set",
    dict: "a dict",
}


def _no_model() -> None:
    """Do nothing. A `ComparedExercise` needs a model, and a `GeneralExercise` never runs it."""


@dataclass(frozen=True, eq=False, kw_only=True)
class GeneralExercise(ComparedExercise):
    """An exercise that compares the result and the arguments after the call.

    It also compares the printed lines, if the teacher's answer prints anything.
    """

    names: list[str]  # of its parameters
    recorded: list[Attempt]  # what the teacher's answer did on each case
    more: int = 0  # the number of unseen cases, which only the teacher has

    @classmethod
    def of(
        cls, heading: str, trials: list[Attempt], lesson: str = "", **others: Any
    ) -> "GeneralExercise":
        """Return the exercise for a heading such as "initials(name)", or "Stack" for a class."""
        name, _, rest = heading.removesuffix(")").partition("(")
        names = rest.replace(",", " ").split()
        results = [trial.run.value for trial in trials if trial.run.value is not None]
        returns = (
            ResultType(_TYPE_NAMES.get(type(results[0]), ""), without_numpy) if results else None
        )
        return cls(
            name, lesson, _no_model, lambda _: [], returns, names=names, recorded=trials, **others
        )

    @cached_property
    def parameters(self) -> list[str]:
        return self.names

    @property
    def trials(self) -> list[Attempt]:
        return self.recorded

    def compare(self, actual: Attempt, expected: Attempt) -> Difference | None:
        if expected.case.test:
            return _in_a_test(actual)
        printed = actual.run.printed, expected.run.printed
        return (
            differ.in_ending(actual)
            or self._in_result(actual, expected)
            or (transcripts.first_difference(*printed) if self._prints else None)
            or self._in_arguments(actual, expected)
        )

    def remark(self, function: AnyFunction, result: CheckResult) -> str:
        if result.passed and self.more:
            return f"Your teacher has {self.more} more, which you cannot see."
        return ""

    def replay(self, case: Case) -> str:
        call = ", ".join([self.name, *map(repr, case.args)])
        if case.test or len(call) > 300:
            return ""
        return f"To watch it line by line, run this:\n    step_through({call})"

    @cached_property
    def _prints(self) -> bool:
        return any(trial.run.printed for trial in self.recorded)

    @cached_property
    def _near_zero(self) -> float:
        """Return the largest error that counts as rounding when the right answer is about 0.

        If every right answer is tiny, as in physics, then a tiny error is still an error.
        """
        values = [
            [trial.run.value, trial.args] if trial.run.value is None else trial.run.value
            for trial in self.recorded
        ]
        largest = max(map(abs, _floats_in(values)), default=0)
        return ROUNDING * largest if 0 < largest < 1 else ROUNDING

    def _in_result(self, actual: Attempt, expected: Attempt) -> Difference | None:
        value = without_numpy(actual.run.value)
        expected_value = expected.run.value
        if matches(value, expected_value, self._near_zero):
            return None
        if value is None:
            kind = differ.symptom_of_none(actual, expected)
        elif self._has_wrong_type(value, expected_value):
            kind = Symptom.WRONG_TYPE
        else:
            kind = Symptom.WRONG_ANSWER
        return self._difference(kind, value, expected_value)

    def _has_wrong_type(self, value: object, expected_value: object) -> bool:
        """Return whether a sentence such as "The result must be a list" explains the failure."""
        if not self.returns or isinstance(value, type(expected_value)):
            return False
        type_name = _TYPE_NAMES.get(type(expected_value))
        return type_name == self.returns.wanted and _TYPE_NAMES.get(type(value)) != type_name

    def _in_arguments(self, actual: Attempt, expected: Attempt) -> Difference | None:
        for argument, expected_argument in zip(actual.args, expected.args, strict=True):
            if not matches(argument, expected_argument, self._near_zero):
                return self._difference(Symptom.WRONG_ARGUMENT, argument, expected_argument)
        return None

    def _difference(self, kind: Symptom, value: object, expected_value: object) -> Difference:
        place = place_of_mismatch(value, expected_value, self._near_zero)
        return Difference(kind, snapshot(value), expected_value, place=place)


def _in_a_test(actual: Attempt) -> Difference | None:
    """Return how the case's test failed, or None if it passed."""
    test = actual.case.test
    error = actual.run.error
    if not test or not error:
        return None
    values = test.values_in(error)
    if values is None:
        return Difference(error.kind)
    gave_none = any(value is None and code.endswith(")") for code, value in values.items())
    return Difference(Symptom.NO_RETURN if gave_none else Symptom.FAILED_TEST)


def _floats_in(value: object) -> Iterator[float]:
    if isinstance(value, float):
        yield value
    elif isinstance(value, list | tuple | set | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _floats_in(item)
