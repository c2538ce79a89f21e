"""Where a failed run went wrong, which is true whatever the cause."""

import ast
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from twentyone_widget.checks.functions.causes.cause import Cause
from twentyone_widget.checks.functions.causes.evidence import Evidence, ExecutedLine
from twentyone_widget.checks.functions.difference import Symptom
from twentyone_widget.checks.functions.transcripts import are_alike
from twentyone_widget.student_code.reading import Statement, statement_at
from twentyone_widget.student_code.running import (
    Asked,
    Called,
    Ending,
    Event,
    Shuffled,
    student_repr,
)

STEPS = ("ask_bet", "play_hand", "deal", "wants_card")
LAST_MOMENTS = 60  # of a run that was stopped, in which to look for its loop


def place(evidence: Evidence) -> str:
    """Where the run was seen to go wrong."""
    difference = evidence.failure.difference
    match difference.kind:
        case Symptom.STRAY_SHUFFLE:
            return _look_at(evidence.recording.every(Shuffled)[:1])
        case Symptom.READS_TOO_EARLY:
            return _look_at(evidence.recording.every(Asked)[difference.got - 1 :])
        case Symptom.NO_RETURN:
            return _return_that_was_skipped(evidence)
        case Ending.EXTRA_INPUT if evidence.crash:
            return f"It asked again at {evidence.crash.moment.line}"
        case Ending():
            return (evidence.failure.ran_away and _endless_loop(evidence)) or _stop(evidence)
    return _printer(evidence)


def with_its_line(evidence: Evidence, cause: Cause) -> str:
    """Return a cause, and the line at which the run stopped if that is another.

    A wrong or missing value may come from an earlier line, so the line that meets it is not blamed.
    """
    stop = evidence.crash and evidence.crash.moment.line
    if stop and stop == cause.line and cause.mistake in (Ending.ERROR, "no-value-yet"):
        return f"{cause.words}\nIt stopped at {stop}"
    return f"{cause}\nIt stopped at {stop}" if stop and stop != cause.line else str(cause)


def miscounted(evidence: Evidence) -> str:
    """A step of the game that it took too often or too seldom, up to the wrong line."""
    if not evidence.wrong_print:
        return ""
    calls = [each for each in evidence.events if isinstance(each, Called)]
    theirs = Counter(call.name for call in calls if evidence.is_fixed(call))
    right = Counter(each.name for each in evidence.model_up_to_the_line if isinstance(each, Called))
    rest = evidence.recording.run.printed[evidence.wrong_print.start :]
    comes_later = (evidence.failure.difference.expected or "") in rest
    for name in STEPS:
        is_too_few = 0 < theirs[name] < right[name] and not comes_later
        if theirs[name] > right[name] or is_too_few:
            need = f"the rules need {right[name] or 'none'}"
            return f"Calls of {name} up to this line: yours made {theirs[name]}, and {need}."
    return ""


def _return_that_was_skipped(evidence: Evidence) -> str:
    """The function's last line, if that is a return inside a block, and has the right answer."""
    own = [each for each in evidence.moments if each.call is evidence.moments[0].call]
    if not own:
        return ""
    end = replace(own[-1], before=own[-1].after or own[-1].before)
    last = replace(end.line, number=end.statement.function.node.end_lineno or 0)
    statement = statement_at(last)
    if not (statement and statement.outer and isinstance(statement.node, ast.Return)):
        return ""
    value = end.value_of(statement.node.value or statement.node)
    if student_repr(value) != student_repr(evidence.failure.model.run.value):
        return ""
    return (
        f"The return on line {last.number} did not run. It is indented, in a branch of "
        f"line {statement.outer.line.number}, so it runs only in some cases."
    )


def _look_at(events: Sequence[Event]) -> str:
    return f"Look at {events[0].line}" if events and events[0].line else ""


def _stop(evidence: Evidence) -> str:
    """A line in code that is given, or is ready, gives way to the student's line that led there."""
    if evidence.crash:
        return (
            f"It stopped at {evidence.crash.moment.line}\n{_values(evidence.crash.moment)}".strip()
        )
    error = evidence.failure.actual.run.error
    line = error and error.line
    if line and evidence.is_sound(line):
        return ""
    return f"It stopped at {line}" if line else ""


def _printer(evidence: Evidence) -> str:
    """The print itself, if it is the student's attempt at the expected line."""
    printed, difference = evidence.wrong_print, evidence.failure.difference
    is_their_print = printed and printed.within and printed.within.is_students
    if printed and is_their_print and are_alike(difference.got, difference.expected):
        return f"Your line was printed by {printed.line}"
    return ""


def _values(moment: ExecutedLine) -> str:
    names = dict.fromkeys(node.id for node in moment.statement.every(ast.Name))
    values = {name: moment.before[name] for name in names if name in moment.before}
    held = [f"{name} is {student_repr(value)}" for name, value in values.items() if name != "deck"]
    return f"In that line, {' and '.join(held)}." if held else ""


def _endless_loop(evidence: Evidence) -> str:
    """The loop that was going round when the run was stopped, and what never changed in it."""
    last = [
        moment for moment in evidence.moments[-LAST_MOMENTS:] if not _has_ended(evidence, moment)
    ]
    counts = Counter(loop for moment in last for loop in moment.statement.loops)
    loops = [loop for loop, _ in counts.most_common() if isinstance(loop.node, ast.While)]
    if not loops:
        return ""
    inside = [moment for moment in last if loops[0] in moment.statement.loops]
    start = f"The loop that was still going round starts at {loops[0].line}"
    return "\n".join([start, *_never_changed(inside), *_answer_read_above(evidence, loops[0])])


def _never_changed(rounds: list[ExecutedLine]) -> list[str]:
    """Of the variables that a loop tests."""
    tests = [moment.statement for moment in rounds if hasattr(moment.statement.node, "test")]
    tested = dict.fromkeys(node.id for test in tests for node in test.every(ast.Name))
    steady = []
    for name in tested:
        values = {student_repr(moment.before.get(name)) for moment in rounds}
        if name in rounds[0].before and len(values) == 1:
            steady.append(f"{name} was still {values.pop()}")
    return [f"Each time round, {' and '.join(steady)}."] if steady else []


def _has_ended(evidence: Evidence, moment: ExecutedLine) -> bool:
    end = evidence.recording.ends.get(moment.call)
    return bool(end and end.finished)


def _answer_read_above(evidence: Evidence, loop: Statement) -> list[str]:
    own = [each for each in evidence.moments if each.statement.function is loop.function]
    asking = [each for each in own if any(isinstance(event, Asked) for event in each.events)]
    if not asking or any(loop in moment.statement.loops for moment in asking):
        return []
    number = asking[-1].line.number
    return [
        f"The answer is read on line {number}, outside the loop, so the loop never gets another."
    ]
