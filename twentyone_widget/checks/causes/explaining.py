"""The steps from a failed case to its explanation, and the order in which causes are sought."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from twentyone_widget.checks.causes import calls, crashes, facts, lines, names, patterns, state
from twentyone_widget.checks.causes.cause import Cause, advice_on
from twentyone_widget.checks.causes.evidence import Evidence, Subject
from twentyone_widget.checks.causes.mistakes import suspects
from twentyone_widget.checks.difference import Attempt, Difference, Failure, Symptom, attempt
from twentyone_widget.checks.variants import SUPPLIED, Function
from twentyone_widget.running import MAX_SECONDS, Ending, Guard, record

SECONDS_FOR_ALL_CASES = 2
RUNAWAY_STEPS, RUNAWAY_SECONDS = 5000, 0.3  # it has had its time already

FINDERS: list[Callable[[Evidence], Iterator[Cause]]] = [
    names.without_a_value,
    calls.not_called,
    calls.none_used,
    calls.wrong_kinds,
    crashes.bad_call,
    crashes.wrong_count,
    crashes.wrong_operands,
    crashes.missing_item,
    lines.inexact_print,
    state.kept_in_a_global,
    state.kept_in_a_default,
    state.stale_global,
    state.decks,
    state.parameters,
    calls.dropped,
    calls.crossed,
    calls.repeated,
    lines.returns_in_loop,
    lines.after_return,
    lines.always_true,
    lines.never_equal,
    lines.no_such_word,
    lines.assignments,
    lines.shrinking_list,
    lines.stale_condition,
]
# These say what was seen and not why, so a cause's own id takes their place.
_VAGUE = (Symptom.WRONG_ANSWER, Symptom.WRONG_TRANSCRIPT, Ending.ERROR)


@dataclass(frozen=True)
class Explanation:
    failure: Failure
    mistake: str
    words: str


def explain(exercise: Subject, failure: Failure, ready: Sequence[Function]) -> Explanation:
    """`ready` are the student's helpers that pass their own checks."""
    evidence = _recorded(exercise, failure, ready)
    failure, kind = evidence.failure, evidence.failure.difference.kind
    cause = next((cause for find in FINDERS for cause in find(evidence)), None)
    if failure.passed_before and not cause:
        words = _joined(advice_on(Ending.GLOBAL_STATE), facts.place(evidence))
        return Explanation(failure, Ending.GLOBAL_STATE, words)
    differences = _on_every_case(exercise, failure)
    known = differences and _known_mistake(exercise, differences)
    if cause:
        words = _joined(known and advice_on(known), str(cause), facts.place(evidence, cause))
        is_own_id = kind in _VAGUE or cause.mistake == Ending.GLOBAL_STATE
        return Explanation(failure, known or (cause.mistake if is_own_id else kind), words)
    pattern = not known and patterns.shared_by_wrong_cases(exercise, differences)
    words = _joined(facts.place(evidence), advice_on(known or kind), pattern, facts.story(evidence))
    return Explanation(failure, known or kind, words)


def _recorded(exercise: Subject, failure: Failure, ready: Sequence[Function]) -> Evidence:
    """Run the case again. What is told is then this run, as long as it fails too."""
    case, error = failure.model.case, failure.theirs.run.error
    args = case.fresh_args()
    budget: Any = {"seconds": 2 * MAX_SECONDS}
    if error and error.ran_away:
        budget = {"steps": RUNAWAY_STEPS, "seconds": RUNAWAY_SECONDS}
    recording = record(failure.function, *args, answers=case.answers, also=SUPPLIED, **budget)
    again = Attempt(case, recording.run, args)
    difference = exercise.compare(again, failure.model)
    if difference is None:
        failure = replace(failure, passed_before=True)
    elif not (error and error.ran_away):
        failure = replace(failure, theirs=again, difference=difference)
    return Evidence(exercise, failure, recording, [helper.__code__ for helper in ready])


def _on_every_case(exercise: Subject, failure: Failure) -> list[Difference | None]:
    """Nothing, if that would keep the student waiting."""
    deadline, differences = time.process_time() + SECONDS_FOR_ALL_CASES, []
    if failure.theirs.run.error and failure.theirs.run.error.ran_away:
        return []
    with Guard(failure.function) as guard:
        for model in exercise.trials:
            differences.append(exercise.compare(attempt(guard, model.case), model))
            if time.process_time() > deadline:
                return []
    return differences


def _known_mistake(exercise: Subject, differences: list[Difference | None]) -> str | None:
    """One that goes wrong on the same cases as the function does, and in the same way."""
    name = exercise.model.__name__
    pairs = list(zip(exercise.trials, differences, strict=True))
    wrong_first = sorted(pairs, key=lambda pair: pair[1] is None)
    for mistake in suspects(name, exercise.house) if any(differences) else []:
        faulty = mistake.game(exercise.house).get(name, exercise.model)
        with Guard(faulty, steps=None) as guard:
            if all(
                exercise.compare(attempt(guard, model.case), model) == theirs
                for model, theirs in wrong_first
            ):
                return mistake.id
    return None


def _joined(*parts: object) -> str:
    return "\n".join(str(part) for part in parts if part)
