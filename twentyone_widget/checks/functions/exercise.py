"""What an exercise is, and the steps by which most are checked."""

import inspect
import sys
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache, cached_property
from random import Random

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
from twentyone_widget.checks.functions.result_types import Returns
from twentyone_widget.checks.functions.variants import AnyFunction
from twentyone_widget.classic import STANDARD, HouseRules
from twentyone_widget.student_code.reading import (
    functions_reached,
    is_blank,
    is_given,
    is_students_object,
    references_from,
)
from twentyone_widget.student_code.running import Guard

Cases = Callable[[Random], list[Case]]  # the smallest first

LESSON_SEED = 21  # fixed, so that a check says the same thing until the code changes
MAX_SECONDS = 5  # of processor time, for all of an exercise's cases
REPEATS = 20  # cases that are tried a second time
MEMORISED = 0.2  # the share of fresh cases that only an answer learnt by heart gets wrong
ENOUGH_FRESH_CASES = 12
_ENGINES = (classic.Game.bet, table.Game.deal)


@dataclass(frozen=True, eq=False)
class Exercise:
    """Each kind of exercise has its own way to `judge` a function."""

    name: str
    lesson: str
    _: KW_ONLY
    is_marked: bool = True
    uses: tuple[str, ...] = ()  # the lesson says to call one of these
    builds_on: tuple["Exercise", ...] = ()  # the exercises before it in its lesson
    # Returns the defs that the lesson gives whole, as `ast.dump` writes them. They are not blamed.
    given: Callable[[], Collection[str]] = tuple

    def check(self, function: AnyFunction, seed: int = LESSON_SEED) -> CheckResult:
        """The seed changes only the verdict on an answer that has the cases by heart."""
        if is_blank(function):
            message = f"{self.name} is not attempted yet: write its body."
            return CheckResult(False, message, Symptom.NOT_ATTEMPTED)
        if isinstance(function, type):
            methods = [each for each in vars(function).values() if inspect.isfunction(each)]
            own = [each for each in methods if not is_given(each, self.given())]
            if own and all(map(is_blank, own)):
                names = " and ".join(each.__name__ for each in own)
                message = f"{self.name} is not attempted yet: write {names}."
                return CheckResult(False, message, Symptom.NOT_ATTEMPTED)
        return self.judge(function, seed)

    def check_in_a_lesson(self, function: AnyFunction) -> CheckResult:
        """The verdict, with what a student should also hear while they work."""
        verdict = self.check(function)
        verdict.message += f"\n{self.remark(function, verdict)}".rstrip("\n")
        return verdict

    def judge(self, function: AnyFunction, seed: int) -> CheckResult:
        raise NotImplementedError

    def prepare(self, seed: int) -> None:
        """Do now whatever every check would need."""

    def remark(self, function: AnyFunction, verdict: CheckResult) -> str:
        """What a student should also hear in the lesson. It does not change the verdict."""
        mentioned = {holder.name for holder in references_from(function)}
        if not verdict or not self.uses or mentioned & {*self.uses}:
            return ""
        return (
            f"But it does not call {self.uses[0]}, and does that work again itself. "
            f"Call {self.uses[0]}, so that the rule is written in only one place. "
            "Until then, this lesson loses marks for design."
        )


@dataclass(frozen=True, eq=False)
class ComparedExercise(Exercise):
    """A function that must do what a model does, on each of many cases."""

    model: AnyFunction
    cases: Cases
    returns: Returns | None = None
    house: HouseRules = STANDARD
    has_fresh_globals: bool = False  # whether no call can leave anything behind for the next
    seconds: float | None = None  # for one call, in place of the usual budget of steps

    def guard(self, function: AnyFunction) -> Guard:
        if self.seconds is None:
            return Guard(function)
        return Guard(function, steps=sys.maxsize, seconds=self.seconds)

    def compare(self, theirs: Attempt, model: Attempt) -> Difference | None:
        """The first thing wrong with a call, if anything is."""
        raise NotImplementedError

    def judge(self, function: AnyFunction, seed: int) -> CheckResult:
        found = self.try_on(function, self.trials)
        if isinstance(found, CheckResult) and found.passed and seed != LESSON_SEED:
            found = self._learnt_by_heart(function, _fresh(self.model, self.cases, seed)) or found
        return found if isinstance(found, CheckResult) else self.explained(found)

    def prepare(self, seed: int) -> None:
        _fresh(self.model, self.cases, seed)

    @cached_property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.model).parameters)

    @property
    def trials(self) -> list[Attempt]:
        """What the model does with each of the lesson's cases."""
        return _trials(self.model, self.cases)

    def try_on(self, function: AnyFunction, trials: list[Attempt]) -> CheckResult | Failure:
        """The first case that fails, or else a verdict that needs no explaining."""
        allowed = max(MAX_SECONDS, self.seconds or 0)
        deadline = time.process_time() + allowed
        # Some cases are tried again, since what came before must not change an answer.
        repeats = [] if self.has_fresh_globals else trials[:REPEATS]
        in_order = [*trials, *reversed(repeats)]
        with self.guard(function) as guard:
            for done, model in enumerate(in_order):
                theirs = attempt(guard, model.case)
                if not self._our_answers.isdisjoint(theirs.run.borrowed):
                    return CheckResult.borrowed(self.name)
                difference = self.compare(theirs, model)
                if difference:
                    passed_before = model.case in [trial.case for trial in in_order[:done]]
                    return Failure(function, theirs, model, difference, passed_before)
                if time.process_time() > deadline:
                    if done >= len(trials) - 1:  # only the repeats are left
                        break
                    return CheckResult(
                        False, messages.too_slow(self.name, allowed), Symptom.TOO_SLOW
                    )
        return CheckResult(True, messages.is_right(self.name, len(trials)))

    def explained(self, failure: Failure) -> CheckResult:
        """A helper that is not ready comes first. One that is ready is never blamed."""
        helpers = helpers_of(failure.function)
        test = failure.model.case.test
        for name, helper in helpers.items():
            if is_blank(helper) and (test is None or name in test.code or name == "__init__"):
                return CheckResult(
                    False, messages.no_body(self.name, name), Symptom.HELPER_NOT_WRITTEN
                )
        earlier = [each for each in self.builds_on if each.name in helpers]
        for each in earlier:
            verdict = each.check(helpers[each.name])
            if not verdict and verdict.mistake != Symptom.BORROWED:
                verdict.message = f"{messages.start_with(each.name)}\n{verdict.message}"
                return verdict
        return self.result_for(explain(self, failure, [helpers[each.name] for each in earlier]))

    def result_for(self, found: Explanation) -> CheckResult:
        failure = found.failure
        named = dict(zip(self.parameters, failure.model.case.args, strict=False))
        lines = [self.what_happened(failure), found.cause, found.lines_that_ran]
        message = "\n".join(filter(None, [*lines, self.replay(failure.model.case)]))
        return CheckResult(False, message, found.mistake, messages.pictures(named, failure.model))

    def what_happened(self, failure: Failure) -> str:
        return messages.what_happened(self.name, self.parameters, self.returns, failure)

    def replay(self, case: Case) -> str:
        """Code that runs the case again, without freezing the notebook."""
        return messages.as_a_trace(self.name, case)

    @cached_property
    def _our_answers(self) -> set[int]:
        """The code that would do the exercise for a student."""
        own_answer = getattr(supplied, self.model.__name__, self.model)
        return {id(each.__code__) for each in (own_answer, *_ENGINES)}

    def _learnt_by_heart(self, function: AnyFunction, fresh: list[Attempt]) -> Failure | None:
        """Return a failure if the function is wrong on many of the cases that are new to it.

        An answer that has the lesson's cases by heart fails most others. So a function that is
        right on the first few needs no more.
        """
        failures: list[Failure] = []
        with self.guard(function) as guard:
            for done, model in enumerate(fresh):
                if done == ENOUGH_FRESH_CASES and not failures:
                    break
                theirs = attempt(guard, model.case)
                difference = self.compare(theirs, model)
                if difference:
                    failures.append(Failure(function, theirs, model, difference))
                if len(failures) > MEMORISED * len(fresh):
                    return failures[0]
        return None


def helpers_of(function: AnyFunction) -> dict[str, AnyFunction]:
    """The student's other functions, methods and classes that this one uses, by their names."""
    classes = [each.value for each in references_from(function) if isinstance(each.value, type)]
    helpers: list[AnyFunction] = [
        *filter(is_students_object, classes),
        *functions_reached(function),
    ]
    return {each.__name__: each for each in helpers if each is not function}


def by_the_model(model: AnyFunction, cases: Sequence[Case]) -> list[Attempt]:
    with Guard(model, steps=None) as guard:
        return [attempt(guard, case) for case in cases]


@cache
def _trials(model: AnyFunction, cases: Cases) -> list[Attempt]:
    return by_the_model(model, cases(Random(LESSON_SEED)))


@cache
def _fresh(model: AnyFunction, cases: Cases, seed: int) -> list[Attempt]:
    """The trials from another seed that are not among the lesson's."""
    seen = {repr(trial.case) for trial in _trials(model, cases)}
    return by_the_model(model, [case for case in cases(Random(seed)) if repr(case) not in seen])
