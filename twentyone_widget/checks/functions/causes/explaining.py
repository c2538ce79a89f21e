"""The steps from a failed case to its explanation, and the order in which causes are sought."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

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
from twentyone_widget.checks.functions.causes.evidence import Evidence, Subject
from twentyone_widget.checks.functions.causes.mistakes import Mistake, suspects
from twentyone_widget.checks.functions.difference import (
    Attempt,
    Difference,
    Failure,
    Symptom,
    attempt,
)
from twentyone_widget.checks.functions.variants import SUPPLIED, AnyFunction
from twentyone_widget.student_code.running import (
    MAX_SECONDS,
    MAX_STEPS,
    RUNAWAYS,
    Ending,
    Guard,
    record,
)

SECONDS_FOR_ALL_CASES = 2
# Steps and seconds. Recording takes time, and code that runs away has had its time already.
BUDGET, RUNAWAY_BUDGET = (MAX_STEPS, 2 * MAX_SECONDS), (5000, 0.3)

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
    lines.inexact_print,
    state.kept_in_a_global,
    state.kept_in_a_default,
    state.stale_global,
    state.decks,
    state.parameter_order,
    state.parameter_replaced,
    calls.dropped,
    calls.crossed,
    order.called_twice,
    order.shuffled_twice,
    order.printed_twice,
    order.returns_in_loop,
    order.after_return,
    lines.always_true,
    lines.one_suit,
    lines.never_equal,
    lines.no_such_word,
    lines.assignments,
    lines.shrinking_list,
    lines.text_as_a_number,
    order.stale_condition,
]
# What an earlier call, or another cell, has left behind.
LEFT_BEHIND: list[Finder] = [state.kept_in_a_global, state.kept_in_a_default, state.stale_global]
# Only these can explain a case that fails at one time and passes at another.
UNSTEADY: list[Finder] = [
    objects.shared_by_all,
    state.kept_in_a_global,
    state.kept_in_a_default,
    state.decks,
]
# These say what was seen and not why, so a cause's own id takes their place.
_VAGUE = (
    Symptom.FAILED_TEST,
    Symptom.BROKEN_RULE,
    Symptom.WRONG_ANSWER,
    Symptom.WRONG_TRANSCRIPT,
    Ending.ERROR,
)


@dataclass(frozen=True)
class Explanation:
    """A failure has one shape: the case, at most one cause, and the lines that ran."""

    failure: Failure
    mistake: str
    cause: str = ""
    lines_that_ran: str = ""


def explain(exercise: Subject, failure: Failure, ready: Sequence[AnyFunction]) -> Explanation:
    """`ready` are the student's helpers that pass their own checks."""
    try:
        evidence = _recorded(exercise, failure, ready)
        mistake, cause = _mistake_and_cause(evidence)
        return Explanation(evidence.failure, mistake, cause, lines_that_ran.told(evidence))
    except Exception:
        # The case alone is still true, so a student gets that. Our tests fail on this record.
        logging.getLogger(__name__).info("A finder crashed.", exc_info=True)
        return Explanation(failure, failure.difference.kind)


def _mistake_and_cause(evidence: Evidence) -> tuple[str, str]:
    """Return the id of the mistake, and the words for it."""
    exercise, symptom = evidence.exercise, evidence.failure.difference.kind
    if evidence.failure.passed_before:
        cause = _first(UNSTEADY, evidence)
        if cause:
            return cause.mistake, str(cause)
        return Ending.GLOBAL_STATE, advice_on(Ending.GLOBAL_STATE)

    cannot_be = LEFT_BEHIND if exercise.has_fresh_globals else []
    cause = _first([find for find in FINDERS if find not in cannot_be], evidence)
    if cause and cause.mistake == Ending.GLOBAL_STATE:  # its answers depend on the cases' order
        return cause.mistake, location.with_its_line(evidence, cause)
    known = _known_mistake(exercise, _on_every_case(exercise, evidence.failure))
    if not cause:
        mistake = known.id if known else symptom
        by_the_game = reasons.by_the_rules(evidence), location.miscounted(evidence)
        return id_of(mistake), _joined(location.place(evidence), *by_the_game, advice_on(mistake))

    # The class page groups students by the id, so it is that of a known mistake where there is one.
    borrowed = [code.co_name for code in evidence.recording.run.borrowed.values()]
    mistake = id_of(known.id) if known and known.replaces not in borrowed else symptom
    return cause.mistake if mistake in _VAGUE else mistake, location.with_its_line(evidence, cause)


def _first(finders: list[Finder], evidence: Evidence) -> Cause | None:
    return next((cause for find in finders for cause in find(evidence)), None)


def _recorded(exercise: Subject, failure: Failure, ready: Sequence[AnyFunction]) -> Evidence:
    """Run the case again. What is told is then this run, as long as it fails too."""
    case, args = failure.model.case, failure.model.case.fresh_args()
    steps, seconds = RUNAWAY_BUDGET if failure.ran_away else BUDGET
    function = (
        case.test.trying(failure.function) if case.test else failure.start or failure.function
    )
    recording = record(
        function, *args, answers=case.answers, also=SUPPLIED, steps=steps, seconds=seconds
    )
    again = Attempt(case, recording.run, args)
    difference = exercise.compare(again, failure.model)
    if difference is None:
        failure = replace(failure, passed_before=True)
    elif not failure.ran_away and difference.kind not in RUNAWAYS:  # a recording has less time
        failure = replace(failure, actual=again, difference=difference)
    codes = [each.__code__ for helper in ready for each in _functions_in(helper)]
    return Evidence(exercise, failure, again, recording, codes)


def _functions_in(helper: AnyFunction) -> list[AnyFunction]:
    """A function itself, or the methods of a class."""
    members = vars(helper).values() if isinstance(helper, type) else [helper]
    return [each for each in members if hasattr(each, "__code__")]


def _on_every_case(exercise: Subject, failure: Failure) -> list[Difference | None]:
    """Nothing, if it is no part of the classic game, or if that would keep the student waiting."""
    deadline, differences = time.process_time() + SECONDS_FOR_ALL_CASES, []
    if failure.ran_away or exercise.model.__name__ not in supplied.__all__:
        return []
    with exercise.guard(failure.function) as guard:
        for model in exercise.trials:
            differences.append(exercise.compare(attempt(guard, model.case), model))
            if time.process_time() > deadline:
                return []
    return differences


def _known_mistake(exercise: Subject, differences: list[Difference | None]) -> Mistake | None:
    """One that goes wrong on the same cases as the function does, and in the same way."""
    if not any(differences):
        return None
    name = exercise.model.__name__
    pairs = list(zip(exercise.trials, differences, strict=True))
    wrong_first = sorted(pairs, key=lambda pair: pair[1] is None)
    for mistake in suspects(name, exercise.house):
        with Guard(mistake.game(exercise.house)[name], steps=None) as guard:
            if all(
                exercise.compare(attempt(guard, model.case), model) == theirs
                for model, theirs in wrong_first
            ):
                return mistake
    return None


def _joined(*parts: object) -> str:
    return "\n".join(str(part) for part in parts if part)
