"""An exercise on any topic. Each case is a test, or a call with what the teacher's answer did."""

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
from twentyone_widget.checks.functions.mismatch import matches, place_of_mismatch, plain
from twentyone_widget.checks.functions.result_types import Returns
from twentyone_widget.checks.functions.variants import AnyFunction
from twentyone_widget.student_code.running import snapshot

ROUNDING = 1e-12  # how far from 0 a sum of floats near 1 may be, when its true value is 0
_KINDS = {
    bool: "True or False",
    int: "a number",
    float: "a number",
    str: "text",
    list: "a list",
    tuple: "a tuple",
    set: "a set",
    dict: "a dict",
}


def _no_model() -> None:
    """Stands where the course's own exercises have their answer."""


@dataclass(frozen=True, eq=False, kw_only=True)
class GeneralExercise(ComparedExercise):
    """Its result counts, and its arguments afterwards. So do its lines, if the answer prints."""

    names: list[str]  # of its parameters
    recorded: list[Attempt]
    more: int = 0  # cases that only the teacher has

    @classmethod
    def of(
        cls, heading: str, trials: list[Attempt], lesson: str = "", **others: Any
    ) -> "GeneralExercise":
        """`heading` is such as "initials(name)", or "Stack" for a class."""
        name, _, rest = heading.removesuffix(")").partition("(")
        names = rest.replace(",", " ").split()
        results = [each.run.value for each in trials if each.run.value is not None]
        returns = Returns(_KINDS.get(type(results[0]), ""), plain) if results else None
        return cls(
            name, lesson, _no_model, lambda _: [], returns, names=names, recorded=trials, **others
        )

    @cached_property
    def parameters(self) -> list[str]:
        return self.names

    @property
    def trials(self) -> list[Attempt]:
        return self.recorded

    def compare(self, theirs: Attempt, model: Attempt) -> Difference | None:
        if model.case.test:
            return _in_a_test(theirs)
        printed = theirs.run.printed, model.run.printed
        return (
            differ.in_ending(theirs)
            or self._in_result(theirs, model)
            or (transcripts.first_difference(*printed) if self._prints else None)
            or self._in_arguments(theirs, model)
        )

    def remark(self, function: AnyFunction, verdict: CheckResult) -> str:
        is_due = verdict and self.more
        return f"Your teacher has {self.more} more, which you cannot see." if is_due else ""

    def replay(self, case: Case) -> str:
        call = ", ".join([self.name, *map(repr, case.args)])
        if case.test or len(call) > 300:
            return ""
        return f"To watch it, line by line:\n    step_through({call})"

    @cached_property
    def _prints(self) -> bool:
        return any(trial.run.printed for trial in self.recorded)

    @cached_property
    def _near_zero(self) -> float:
        """Where every right answer is tiny, as in physics, a tiny error is still an error."""
        values = [
            [each.run.value, each.args] if each.run.value is None else each.run.value
            for each in self.recorded
        ]
        return ROUNDING * min(max(map(abs, _floats_in(values)), default=0) or 1, 1)

    def _in_result(self, theirs: Attempt, model: Attempt) -> Difference | None:
        got, expected = plain(theirs.run.value), model.run.value
        if matches(got, expected, self._near_zero):
            return None
        kind, wanted = Symptom.WRONG_ANSWER, self.returns.wanted if self.returns else ""
        if got is None:
            printed_it = theirs.run.printed.strip() and not model.run.printed
            kind = Symptom.PRINTS_INSTEAD if printed_it else Symptom.NO_RETURN
        elif (
            not isinstance(got, type(expected))
            and _KINDS.get(type(got)) != _KINDS.get(type(expected)) == wanted
        ):
            kind = Symptom.WRONG_TYPE
        return self._difference(kind, got, expected)

    def _in_arguments(self, theirs: Attempt, model: Attempt) -> Difference | None:
        for mine, right in zip(theirs.args, model.args, strict=True):
            if not matches(mine, right, self._near_zero):
                return self._difference(Symptom.WRONG_ARGUMENT, mine, right)
        return None

    def _difference(self, kind: Symptom, got: object, expected: object) -> Difference:
        place = place_of_mismatch(got, expected, self._near_zero)
        return Difference(kind, snapshot(got), expected, place=place)


def _in_a_test(theirs: Attempt) -> Difference | None:
    test, error = theirs.case.test, theirs.run.error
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
