"""The steps from a failed case to its explanation. Start at `explain`.

A *finder* is a function that yields the causes of one kind that it can see in the `Evidence`. The
finders are tried in order, and the student is told only the first cause.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from twentyone_widget import supplied
from twentyone_widget.checks.functions.causes import (
    calls,
    crashes,
    lines,
    lines_that_ran,
    location,
    names,
    objects,
    order,
    reasons,
    state,
)
from twentyone_widget.checks.functions.causes.cause import Cause, advice_on, id_of
from twentyone_widget.checks.functions.causes.evidence import Evidence
from twentyone_widget.checks.functions.causes.mistakes import Mistake, suspects
from twentyone_widget.checks.functions.difference import (
    Attempt,
    Difference,
    Failure,
    Symptom,
    attempt,
)
from twentyone_widget.checks.functions.variants import SUPPLIED_NAMES, AnyFunction
from twentyone_widget.student_code.running import (
    RUNAWAY_ENDINGS,
    SECONDS_PER_CALL,
    STEPS_PER_CALL,
    Ending,
    Guard,
    record,
    students_seconds,
)

if TYPE_CHECKING:
    from twentyone_widget.checks.functions.exercise import ComparedExercise

SECONDS_FOR_ALL_CASES = 2
# The steps and seconds that a recording may take. A recorded run is slower, so it gets more time.
BUDGET = (STEPS_PER_CALL, 2 * SECONDS_PER_CALL)
RUNAWAY_BUDGET = (5000, 0.3)  # the student has already waited for this code to be stopped once

Finder = Callable[[Evidence], Iterator[Cause]]

FINDERS: list[Finder] = [
    objects.no_self_parameter,
    objects.missing_self,
    objects.lost_for_lack_of_self,
    objects.shared_by_all,
    objects.second_name,
    names.without_a_value,
    calls.not_called,
    calls.none_used,
    calls.wrong_kinds,
    crashes.bad_call,
    order.stale_value,
    order.second_if,
    crashes.misplaced_bracket,
    crashes.wrong_operands,
    crashes.missing_item,
    lines.missing_f,
    lines.inexact_print,
    state.kept_in_a_global,
    state.kept_in_a_default,
    state.stale_global,
    state.wrong_deck,
    state.parameter_order,
    state.parameter_replaced,
    calls.dropped_result,
    calls.swapped_arguments,
    order.called_twice,
    order.shuffled_twice,
    order.printed_twice,
    order.returns_in_loop,
    order.after_return,
    lines.always_true,
    lines.one_suit,
    lines.never_equal,
    lines.no_such_word,
    lines.wrong_assignment,
    lines.shrinking_list,
    lines.text_as_a_number,
    order.stale_condition,
]
# These find what an earlier call or another cell left behind. Fresh globals rule that out.
LEFT_BEHIND: list[Finder] = [state.kept_in_a_global, state.kept_in_a_default, state.stale_global]
# Only these can explain a case that fails at one time and passes at another.
UNSTEADY: list[Finder] = [
    objects.shared_by_all,
    state.kept_in_a_global,
    state.kept_in_a_default,
    state.wrong_deck,
]
# These ids say what was seen but not why, so the id of any cause is used in their place.
_VAGUE = (
    Symptom.FAILED_TEST,
    Symptom.BROKEN_RULE,
    Symptom.WRONG_ANSWER,
    Symptom.WRONG_TRANSCRIPT,
    Ending.ERROR,
)


@dataclass(frozen=True)
class Explanation:
    """A failure, with at most one cause and the lines that ran."""

    failure: Failure
    mistake: str
    cause: str = ""
    lines_that_ran: str = ""


def explain(
    exercise: "ComparedExercise", failure: Failure, ready: Sequence[AnyFunction]
) -> Explanation:
    """Return the explanation of a failure. `ready` are the helpers that pass their own checks."""
    try:
        evidence = _record_again(exercise, failure, ready)
        mistake, cause = _mistake_and_cause(evidence)
        return Explanation(evidence.failure, mistake, cause, lines_that_ran.describe(evidence))
    except Exception:
        # A bug of ours must not hide the failed case. Our tests fail if they see this log record.
        logging.getLogger(__name__).info("A finder crashed.", exc_info=True)
        return Explanation(failure, failure.difference.kind)


def _mistake_and_cause(evidence: Evidence) -> tuple[str, str]:
    """Return the id of the mistake, and the message about its cause."""
    exercise = evidence.exercise
    symptom = evidence.failure.difference.kind
    if evidence.failure.passed_before:
        cause = _first_cause(UNSTEADY, evidence)
        if cause:
            return cause.mistake, str(cause)
        return Ending.GLOBAL_STATE, advice_on(Ending.GLOBAL_STATE)

    ruled_out = LEFT_BEHIND if exercise.has_fresh_globals else []
    cause = _first_cause([finder for finder in FINDERS if finder not in ruled_out], evidence)
    if cause and cause.mistake == Ending.GLOBAL_STATE:
        # The answers depend on the order of the cases, so they cannot show a known mistake.
        return cause.mistake, location.with_its_line(evidence, cause)
    known = _known_mistake(exercise, _differences_on_every_case(exercise, evidence.failure))
    if not cause:
        mistake = known.id if known else symptom
        parts = [
            location.where_it_went_wrong(evidence),
            reasons.by_the_rules(evidence),
            location.miscounted_step(evidence),
            advice_on(mistake),
        ]
        return id_of(mistake), "\n".join(filter(None, parts))

    # The class page groups students by the id, so prefer the id of a known mistake.
    borrowed = [code.co_name for code in evidence.recording.run.borrowed.values()]
    mistake = id_of(known.id) if known and known.replaces not in borrowed else symptom
    if mistake in _VAGUE:
        mistake = cause.mistake
    return mistake, location.with_its_line(evidence, cause)


def _first_cause(finders: list[Finder], evidence: Evidence) -> Cause | None:
    return next((cause for finder in finders for cause in finder(evidence)), None)


def _record_again(
    exercise: "ComparedExercise", failure: Failure, ready: Sequence[AnyFunction]
) -> Evidence:
    """Run the case again and record it. If this run fails too, the message is about this run."""
    case = failure.expected.case
    args = case.fresh_args()
    steps, seconds = RUNAWAY_BUDGET if failure.ran_away else BUDGET
    function = failure.start or failure.function
    if case.test:
        function = case.test.for_answer(failure.function)
    recording = record(
        function, *args, answers=case.answers, also=SUPPLIED_NAMES, steps=steps, seconds=seconds
    )
    rerun = Attempt(case, recording.run, args)
    difference = exercise.compare(rerun, failure.expected)
    if difference is None:
        failure = replace(failure, passed_before=True)
    elif (
        not failure.ran_away and difference.kind not in RUNAWAY_ENDINGS
    ):  # a recording has less time
        failure = replace(failure, actual=rerun, difference=difference)
    codes = [method.__code__ for helper in ready for method in _functions_in(helper)]
    return Evidence(exercise, failure, rerun, recording, codes)


def _functions_in(helper: AnyFunction) -> list[AnyFunction]:
    """Return the methods of a class, or a list of just the function."""
    members = vars(helper).values() if isinstance(helper, type) else [helper]
    return [member for member in members if hasattr(member, "__code__")]


def _differences_on_every_case(
    exercise: "ComparedExercise", failure: Failure
) -> list[Difference | None]:
    """Return the difference on every case, or an empty list if that takes too long.

    The list is also empty for a function outside the classic game, which has no known mistakes.
    """
    deadline = students_seconds() + SECONDS_FOR_ALL_CASES
    differences = []
    if failure.ran_away or exercise.model.__name__ not in supplied.__all__:
        return []
    with exercise.guard(failure.function) as guard:
        for trial in exercise.trials:
            differences.append(exercise.compare(attempt(guard, trial.case), trial))
            if students_seconds() > deadline:
                return []
    return differences


def _known_mistake(
    exercise: "ComparedExercise", differences: list[Difference | None]
) -> Mistake | None:
    """Return a known mistake that fails the same cases as the student does, in the same way."""
    if not any(differences):
        return None
    name = exercise.model.__name__
    pairs = list(zip(exercise.trials, differences, strict=True))
    wrong_first = sorted(pairs, key=lambda pair: pair[1] is None)  # they rule out the most
    for mistake in suspects(name, exercise.house):
        with Guard(mistake.game(exercise.house)[name], steps=None) as guard:
            if all(
                exercise.compare(attempt(guard, trial.case), trial) == difference
                for trial, difference in wrong_first
            ):
                return mistake
    return None
