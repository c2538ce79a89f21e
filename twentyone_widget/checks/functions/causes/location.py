"""Says where a failed run went wrong. These are facts, which are true whatever the cause is."""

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

GAME_STEPS = ("ask_bet", "play_hand", "deal", "wants_card")
LAST_LINES = 60  # how much of the end of a stopped run is searched for its endless loop


def where_it_went_wrong(evidence: Evidence) -> str:
    """Return a sentence on where the run went wrong, or "" if the recording does not show it."""
    difference = evidence.failure.difference
    match difference.kind:
        case Symptom.STRAY_SHUFFLE:
            return _look_at(evidence.recording.every(Shuffled)[:1])
        case Symptom.READS_TOO_EARLY:
            return _look_at(evidence.recording.every(Asked)[difference.actual - 1 :])
        case Symptom.NO_RETURN:
            return _return_that_was_skipped(evidence)
        case Ending.EXTRA_INPUT if evidence.crash:
            return f"It asked again at {evidence.crash.executed.line}"
        case Ending():
            loop = _endless_loop(evidence) if evidence.failure.ran_away else ""
            return loop or _where_it_stopped(evidence)
    return _where_it_printed(evidence)


def with_its_line(evidence: Evidence, cause: Cause) -> str:
    """Return a cause's message, with the line to look at and the line where the run stopped.

    A wrong or missing value may come from an earlier line. So the line that crashes on such a value
    is not blamed: we say only that the run stopped there.
    """
    stop = evidence.crash and evidence.crash.executed.line
    if stop and stop == cause.line and cause.mistake in (Ending.ERROR, "no-value-yet"):
        return f"{cause.message}\nIt stopped at {stop}"
    return f"{cause}\nIt stopped at {stop}" if stop and stop != cause.line else str(cause)


def miscounted_step(evidence: Evidence) -> str:
    """Return a sentence on a step of the game that ran too often or too seldom, if any did."""
    if not evidence.wrong_print:
        return ""
    calls = [event for event in evidence.events if isinstance(event, Called)]
    actual = Counter(call.name for call in calls if evidence.is_from_a_lesson(call))
    expected = Counter(
        event.name for event in evidence.model_events_before_the_line if isinstance(event, Called)
    )
    rest = evidence.recording.run.printed[evidence.wrong_print.start :]
    comes_later = (evidence.failure.difference.expected or "") in rest
    for name in GAME_STEPS:
        is_too_few = 0 < actual[name] < expected[name] and not comes_later
        if actual[name] > expected[name] or is_too_few:
            return (
                f"Calls of `{name}` up to this line: your code made {actual[name]}, "
                f"and the rules need {expected[name] or 'none'}."
            )
    return ""


def _return_that_was_skipped(evidence: Evidence) -> str:
    """Return a sentence if the last line would return the right answer, but is inside a block."""
    outermost = [
        executed
        for executed in evidence.executed_lines
        if executed.call is evidence.executed_lines[0].call
    ]
    if not outermost:
        return ""
    end = replace(outermost[-1], before=outermost[-1].after or outermost[-1].before)
    last = replace(end.line, number=end.statement.function.node.end_lineno or 0)
    statement = statement_at(last)
    if not (statement and statement.outer and isinstance(statement.node, ast.Return)):
        return ""
    value = end.value_of(statement.node.value or statement.node)
    if student_repr(value) != student_repr(evidence.failure.expected.run.value):
        return ""
    if statement.node in getattr(statement.outer.node, "body", []):
        block = f"line {statement.outer.line.number}"
    elif statement.node in getattr(statement.outer.node, "orelse", []):
        block = "an `else`"
    else:
        return ""
    return (
        f"The `return` on line {last.number} did not run. "
        f"It is indented under {block}, so it runs only in some cases."
    )


def _look_at(events: Sequence[Event]) -> str:
    return f"Look at {events[0].line}" if events and events[0].line else ""


def _where_it_stopped(evidence: Evidence) -> str:
    """Return the student's line at which the run stopped. A trusted line is never named."""
    if evidence.crash:
        executed = evidence.crash.executed
        return f"It stopped at {executed.line}\n{_variables_in(executed)}".strip()
    error = evidence.failure.actual.run.error
    if error and error.line and not evidence.is_trusted(error.line):
        return f"It stopped at {error.line}"
    return ""


def _where_it_printed(evidence: Evidence) -> str:
    """Return the line of the wrong print, if it is the student's attempt at the expected text."""
    printed = evidence.wrong_print
    difference = evidence.failure.difference
    is_students_print = printed and printed.within and printed.within.is_students
    if printed and is_students_print and are_alike(difference.actual, difference.expected):
        return f"That text was printed by {printed.line}"
    return ""


def _variables_in(executed: ExecutedLine) -> str:
    names = dict.fromkeys(node.id for node in executed.statement.every(ast.Name))
    values = {name: executed.before[name] for name in names if name in executed.before}
    phrases = [
        f"`{name}` is {student_repr(value)}" for name, value in values.items() if name != "deck"
    ]
    return f"In that line, {' and '.join(phrases)}." if phrases else ""


def _endless_loop(evidence: Evidence) -> str:
    """Describe the loop that was running when the run was stopped, and what never changed in it."""
    last_lines = evidence.executed_lines[-LAST_LINES:]
    running = [executed for executed in last_lines if not _has_ended(evidence, executed)]
    counts = Counter(loop for executed in running for loop in executed.statement.loops)
    loops = [loop for loop, _ in counts.most_common() if isinstance(loop.node, ast.While)]
    if not loops:
        return ""
    loop = loops[0]
    inside = [executed for executed in running if loop in executed.statement.loops]
    start = f"The loop that was still running starts at {loop.line}"
    return "\n".join([start, *_never_changed(inside), *_answer_read_above(evidence, loop)])


def _never_changed(in_the_loop: list[ExecutedLine]) -> list[str]:
    """Return a sentence on the variables that the loop tests and that never changed, if any."""
    tests = [
        executed.statement for executed in in_the_loop if hasattr(executed.statement.node, "test")
    ]
    tested = dict.fromkeys(node.id for test in tests for node in test.every(ast.Name))
    unchanged = []
    for name in tested:
        values = {student_repr(executed.before.get(name)) for executed in in_the_loop}
        if name in in_the_loop[0].before and len(values) == 1:
            unchanged.append(f"`{name}` was still {values.pop()}")
    return [f"Each time that the loop repeated, {' and '.join(unchanged)}."] if unchanged else []


def _has_ended(evidence: Evidence, executed: ExecutedLine) -> bool:
    end = evidence.recording.ends.get(executed.call)
    return bool(end and end.finished)


def _answer_read_above(evidence: Evidence, loop: Statement) -> list[str]:
    """Return a sentence if the loop's function reads answers only outside the loop."""
    asking = [
        executed
        for executed in evidence.executed_lines
        if executed.statement.function is loop.function
        and any(isinstance(event, Asked) for event in executed.events)
    ]
    if not asking or any(loop in executed.statement.loops for executed in asking):
        return []
    return [
        f"The answer is read on line {asking[-1].line.number}, outside the loop, "
        "so the loop never gets a new answer."
    ]
