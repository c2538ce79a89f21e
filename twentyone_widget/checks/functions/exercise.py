"""What an exercise is, and the steps by which most exercises are checked.

Start at `Exercise.check`, and then read `ComparedExercise.judge`. A *trial* is the model's attempt
on one case, so it holds both the case and the right answer.
"""

import inspect
import sys
from collections.abc import Callable, Collection, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache, cached_property
from random import Random
from typing import ClassVar

from twentyone_widget import classic, supplied, table
from twentyone_widget.checks.functions import messages
from twentyone_widget.checks.functions.cases import Case
from twentyone_widget.checks.functions.causes import Explanation, explain
from twentyone_widget.checks.functions.check_result import CheckResult
from twentyone_widget.checks.functions.difference import (
    Attempt,
    Difference,
    Failure,
    Symptom,
    attempt,
)
from twentyone_widget.checks.functions.result_types import ResultType
from twentyone_widget.checks.functions.variants import AnyFunction
from twentyone_widget.classic import STANDARD, HouseRules
from twentyone_widget.student_code.reading import (
    functions_reached,
    is_blank,
    is_students_object,
    is_unedited,
    references_from,
)
from twentyone_widget.student_code.running import Guard, students_seconds

Cases = Callable[[Random], list[Case]]  # makes an exercise's cases, with the smallest first

LESSON_SEED = 21  # fixed, so that a check says the same thing until the code changes
SECONDS_PER_CHECK = 5  # of processor time, for all of an exercise's cases
REPEATS = 20  # how many cases are tried a second time
MEMORISED_SHARE = 0.2  # only a memorised answer gets more than this share of new cases wrong
_ENGINES = (classic.Game.bet, table.Game.deal)  # a student's answer may not run our games


@dataclass(frozen=True, eq=False)
class Exercise:
    """One function or class that a lesson asks for. Each subclass has its own `judge`."""

    name: str
    lesson: str
    _: KW_ONLY
    is_marked: bool = True
    uses: tuple[str, ...] = ()  # the lesson says to call one of these
    builds_on: tuple["Exercise", ...] = ()  # the exercises before it in its lesson
    # Returns the defs that the lesson gives whole, as `ast.dump` writes them. They are not blamed.
    given: Callable[[], Collection[str]] = tuple

    def check(self, function: AnyFunction, seed: int = LESSON_SEED) -> CheckResult:
        """Check a student's answer. The seed matters only if the answer memorises the cases."""
        if is_blank(function):
            message = f"`{self.name}` is not attempted yet: write its code."
            return CheckResult(False, message, Symptom.NOT_ATTEMPTED)
        if isinstance(function, type):
            methods = filter(inspect.isfunction, vars(function).values())
            to_write = [method for method in methods if not is_unedited(method, self.given())]
            if to_write and all(map(is_blank, to_write)):
                names = " and ".join(f"`{method.__name__}`" for method in to_write)
                message = f"`{self.name}` is not attempted yet: write {names}."
                return CheckResult(False, message, Symptom.NOT_ATTEMPTED)
        return self.judge(function, seed)

    def check_in_a_lesson(self, function: AnyFunction) -> CheckResult:
        """Check a student's answer, and add any remark to the message."""
        result = self.check(function)
        result.message += f"\n{self.remark(function, result)}".rstrip("\n")
        return result

    def judge(self, function: AnyFunction, seed: int) -> CheckResult:
        """Check an answer that is not blank."""
        raise NotImplementedError

    def prepare(self, seed: int) -> None:
        """Do in advance the slow work that every check with this seed needs."""

    def remark(self, function: AnyFunction, result: CheckResult) -> str:
        """Return extra advice to show in the lesson. It does not change whether a check passes."""
        mentioned = {reference.name for reference in references_from(function)}
        if not result or not self.uses or mentioned.intersection(self.uses):
            return ""
        return (
            f"But it does not call `{self.uses[0]}`. It does the same job again with its own code. "
            f"Call `{self.uses[0]}`, so that the rule is written in only one place. "
            "Until you do, you lose marks for design in this lesson."
        )


@dataclass(frozen=True, eq=False)
class ComparedExercise(Exercise):
    """An exercise whose function must do what a model does, on each of many cases."""

    model: AnyFunction
    cases: Cases
    returns: ResultType | None = None
    house: HouseRules = STANDARD
    has_fresh_globals: bool = False  # whether each call starts with new global variables
    seconds: float | None = None  # for one call, in place of the usual budget of steps
    seconds_for_all_cases: float = SECONDS_PER_CHECK
    # After this many new cases with no failure, an answer is surely not memorised.
    enough_fresh_cases: ClassVar[int | None] = None

    def guard(self, function: AnyFunction) -> Guard:
        """Return the guard that stops this function if a call takes too long."""
        if self.seconds is None:
            return Guard(function)
        return Guard(function, steps=sys.maxsize, seconds=self.seconds)

    def compare(self, actual: Attempt, expected: Attempt) -> Difference | None:
        """Return the first thing that is wrong with a call, or None if it is right."""
        raise NotImplementedError

    def judge(self, function: AnyFunction, seed: int) -> CheckResult:
        result = self.try_on(function, self.trials)
        if isinstance(result, Failure):
            return self.explained(result)
        if result.passed and seed != LESSON_SEED:
            failure = self._failure_if_memorised(function, seed)
            if failure:
                return self.explained(failure)
        return result

    def prepare(self, seed: int) -> None:
        _fresh_trials(self.model, self.cases, seed)

    @cached_property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.model).parameters)

    @property
    def trials(self) -> list[Attempt]:
        """Return what the model does with each of the lesson's cases."""
        return _lesson_trials(self.model, self.cases)

    def try_on(self, function: AnyFunction, trials: list[Attempt]) -> CheckResult | Failure:
        """Return the first case that fails, or else a result that needs no explanation."""
        seconds = max(self.seconds_for_all_cases, self.seconds or 0)
        deadline = students_seconds() + seconds
        # Some cases are tried again, since what came before must not change an answer.
        repeats = [] if self.has_fresh_globals else trials[:REPEATS]
        in_order = [*trials, *reversed(repeats)]
        with self.guard(function) as guard:
            for index, expected in enumerate(in_order):
                actual = attempt(guard, expected.case)
                if not self._our_answers.isdisjoint(actual.run.borrowed):
                    return CheckResult.borrowed(self.name)
                difference = self.compare(actual, expected)
                if difference:
                    passed_before = expected.case in [trial.case for trial in in_order[:index]]
                    return Failure(function, actual, expected, difference, passed_before)
                if students_seconds() > deadline:
                    if index >= len(trials) - 1:  # only the repeats are left
                        break
                    message = (
                        f"`{self.name}` took over {seconds} seconds. "
                        "Does it do much more work than it needs to?"
                    )
                    return CheckResult(False, message, Symptom.TOO_SLOW)
        on_all = f" on all {len(trials):,} cases" if len(trials) > 1 else ""
        return CheckResult(True, f"`{self.name}` is right{on_all}.")

    def explained(self, failure: Failure) -> CheckResult:
        """Return the result for a failure, with its cause if we can find one.

        If a helper is blank or fails its own check, the student hears about that helper instead.
        A helper that passes its own check is never blamed.
        """
        helpers = helpers_of(failure.function)
        test = failure.expected.case.test
        for name, helper in helpers.items():
            if is_blank(helper) and (test is None or name in test.code or name == "__init__"):
                message = (
                    f"`{self.name}` uses `{name}`, which has no code yet. "
                    f"Write `{name}` first, and run its cell."
                )
                return CheckResult(False, message, Symptom.HELPER_NOT_WRITTEN)
        ready = []
        for earlier in self.builds_on:
            if earlier.name not in helpers:
                continue
            result = earlier.check(helpers[earlier.name])
            if not result and result.mistake != Symptom.BORROWED:
                start = f"This uses `{earlier.name}`, which is not right yet. Fix that first."
                result.message = f"{start}\n{result.message}"
                return result
            ready.append(helpers[earlier.name])
        return self.result_for(explain(self, failure, ready))

    def result_for(self, explanation: Explanation) -> CheckResult:
        """Return the whole message: the case, the cause, the lines that ran, and the replay."""
        expected = explanation.failure.expected
        parts = [
            self.what_happened(explanation.failure),
            explanation.cause,
            explanation.lines_that_ran,
            self.replay(expected.case),
        ]
        cards = messages.cards_to_draw(self.parameters, expected)
        return CheckResult(False, "\n".join(filter(None, parts)), explanation.mistake, cards)

    def what_happened(self, failure: Failure) -> str:
        return messages.what_happened(self.name, self.parameters, self.returns, failure)

    def replay(self, case: Case) -> str:
        """Return instructions for running the case again, in a way that stops an endless loop."""
        return messages.replay_with_trace(self.name, case)

    @cached_property
    def _our_answers(self) -> set[int]:
        """Return the ids of our code objects that would do this exercise for a student."""
        own_answer = getattr(supplied, self.model.__name__, self.model)
        return {id(function.__code__) for function in (own_answer, *_ENGINES)}

    def _failure_if_memorised(self, function: AnyFunction, seed: int) -> Failure | None:
        """Return a failure if the function is wrong on many cases that the lesson does not have."""
        fresh = _fresh_trials(self.model, self.cases, seed)
        failures: list[Failure] = []
        with self.guard(function) as guard:
            for index, expected in enumerate(fresh):
                if index == self.enough_fresh_cases and not failures:
                    break
                actual = attempt(guard, expected.case)
                difference = self.compare(actual, expected)
                if difference:
                    failures.append(Failure(function, actual, expected, difference))
                if len(failures) > MEMORISED_SHARE * len(fresh):
                    return failures[0]
        return None


def helpers_of(function: AnyFunction) -> dict[str, AnyFunction]:
    """Return the student's other functions, methods and classes that this one uses, by name."""
    values = [reference.value for reference in references_from(function)]
    classes = [value for value in values if isinstance(value, type) and is_students_object(value)]
    helpers: list[AnyFunction] = [*classes, *functions_reached(function)]
    return {helper.__name__: helper for helper in helpers if helper is not function}


def run_model(model: AnyFunction, cases: Sequence[Case]) -> list[Attempt]:
    with Guard(model, steps=None) as guard:
        return [attempt(guard, case) for case in cases]


@cache
def _lesson_trials(model: AnyFunction, cases: Cases) -> list[Attempt]:
    return run_model(model, cases(Random(LESSON_SEED)))


@cache
def _fresh_trials(model: AnyFunction, cases: Cases, seed: int) -> list[Attempt]:
    """Return the trials from another seed that are not among the lesson's trials."""
    seen = {repr(trial.case) for trial in _lesson_trials(model, cases)}
    return run_model(model, [case for case in cases(Random(seed)) if repr(case) not in seen])
