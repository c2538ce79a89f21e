"""The steps from a failed case to its explanation, and the order in which causes are sought."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from twentyone_widget.checks.functions.causes import (
    calls,
    crashes,
    facts,
    lines,
    names,
    order,
    patterns,
    reasons,
    state,
    story,
)
from twentyone_widget.checks.functions.causes.cause import Cause, advice_on, id_of, sign_of
from twentyone_widget.checks.functions.causes.evidence import Evidence, Subject
from twentyone_widget.checks.functions.causes.mistakes import Mistake, suspects
from twentyone_widget.checks.functions.difference import (
    Attempt,
    Difference,
    Failure,
    Symptom,
    attempt,
)
from twentyone_widget.checks.functions.variants import SUPPLIED, Function
from twentyone_widget.student_code.running import MAX_SECONDS, MAX_STEPS, Ending, Guard, record

SECONDS_FOR_ALL_CASES = 2
# Steps and seconds. Recording takes time, and code that runs away has had its time already.
BUDGET, RUNAWAY_BUDGET = (MAX_STEPS, 2 * MAX_SECONDS), (5000, 0.3)

Finder = Callable[[Evidence], Iterator[Cause]]

FINDERS: list[Finder] = [
    names.without_a_value,
    calls.not_called,
    calls.none_used,
    calls.wrong_kinds,
    crashes.bad_call,
    crashes.wrong_count,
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
UNSTEADY: list[Finder] = [state.kept_in_a_global, state.kept_in_a_default, state.decks]
# These say what was seen and not why, so a cause's own id takes their place.
_VAGUE = (Symptom.WRONG_ANSWER, Symptom.WRONG_TRANSCRIPT, Ending.ERROR)


@dataclass(frozen=True)
class Explanation:
    failure: Failure
    mistake: str
    words: str


def explain(exercise: Subject, failure: Failure, ready: Sequence[Function]) -> Explanation:
    """`ready` are the student's helpers that pass their own checks."""
    try:
        return _explained(_recorded(exercise, failure, ready))
    except Exception:  # on code that is too strange for a finder, the case alone is still true
        return Explanation(failure, failure.difference.kind, "")


def _explained(evidence: Evidence) -> Explanation:
    exercise = evidence.exercise
    if evidence.failure.passed_before:
        return _of_unsteady_answers(evidence)
    cannot_be = LEFT_BEHIND if exercise.starts_afresh else []
    cause = _first([find for find in FINDERS if find not in cannot_be], evidence)
    if cause and cause.mistake == Ending.GLOBAL_STATE:
        return _by_its_cause(evidence, cause, None)  # its answers depend on the order of the cases
    differences = _on_every_case(exercise, evidence.failure)
    known = _known_mistake(exercise, differences)
    if cause:
        return _by_its_cause(evidence, cause, known)
    pattern = not known and patterns.shared_by_wrong_cases(evidence, differences)
    mistake = known.id if known else evidence.failure.difference.kind
    by_the_game = _joined(reasons.by_the_rules(evidence), facts.miscounted(evidence))
    advice = _joined(by_the_game, advice_on(mistake), pattern)
    words = _joined(facts.place(evidence), advice, story.told(evidence))
    return Explanation(evidence.failure, id_of(mistake), words)


def _by_its_cause(evidence: Evidence, cause: Cause, known: Mistake | None) -> Explanation:
    """The id is that of a known mistake, unless its faulty part is one that we supplied."""
    words = _joined(known and sign_of(known.id), cause, facts.stopped_at(evidence, cause))
    if cause.mistake == Ending.ERROR and len(evidence.moments) > 1:  # it may have begun earlier
        words = _joined(words, story.told(evidence))
    supplied = [code.co_name for code in evidence.recording.run.borrowed.values()]
    mistake: str = evidence.failure.difference.kind
    if known and known.replaces not in supplied:
        mistake = id_of(known.id)
    if mistake in _VAGUE or cause.mistake == Ending.GLOBAL_STATE:
        mistake = cause.mistake
    return Explanation(evidence.failure, mistake, words)


def _first(finders: list[Finder], evidence: Evidence) -> Cause | None:
    return next((cause for find in finders for cause in find(evidence)), None)


def _of_unsteady_answers(evidence: Evidence) -> Explanation:
    cause = _first(UNSTEADY, evidence)
    if cause:
        return Explanation(evidence.failure, cause.mistake, str(cause))
    words = _joined(advice_on(Ending.GLOBAL_STATE), story.told(evidence))
    return Explanation(evidence.failure, Ending.GLOBAL_STATE, words)


def _recorded(exercise: Subject, failure: Failure, ready: Sequence[Function]) -> Evidence:
    """Run the case again. What is told is then this run, as long as it fails too."""
    case, args = failure.model.case, failure.model.case.fresh_args()
    steps, seconds = RUNAWAY_BUDGET if failure.ran_away else BUDGET
    recording = record(
        failure.function, *args, answers=case.answers, also=SUPPLIED, steps=steps, seconds=seconds
    )
    again = Attempt(case, recording.run, args)
    difference = exercise.compare(again, failure.model)
    if difference is None:
        failure = replace(failure, passed_before=True)
    elif not failure.ran_away:
        failure = replace(failure, theirs=again, difference=difference)
    return Evidence(exercise, failure, again, recording, [helper.__code__ for helper in ready])


def _on_every_case(exercise: Subject, failure: Failure) -> list[Difference | None]:
    """Nothing, if that would keep the student waiting."""
    deadline, differences = time.process_time() + SECONDS_FOR_ALL_CASES, []
    if failure.ran_away:
        return []
    with Guard(failure.function) as guard:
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
        faulty = mistake.game(exercise.house).get(name)
        if faulty is None:  # the exercise is no part of the game
            return None
        with Guard(faulty, steps=None) as guard:
            if all(
                exercise.compare(attempt(guard, model.case), model) == theirs
                for model, theirs in wrong_first
            ):
                return mistake
    return None


def _joined(*parts: object) -> str:
    return "\n".join(str(part) for part in parts if part)
