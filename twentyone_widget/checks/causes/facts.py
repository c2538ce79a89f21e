"""What a failed run did, which is true whatever the cause."""

import ast
from collections import Counter

from twentyone_widget.checks.causes.cause import Cause
from twentyone_widget.checks.causes.evidence import UNKNOWN, Evidence, Moment
from twentyone_widget.checks.difference import Symptom
from twentyone_widget.checks.transcripts import are_alike
from twentyone_widget.reading import Statement, is_stored, text
from twentyone_widget.running import Asked, Called, Shuffled, written

MOST_ROWS, FIRST_ROWS = 14, 4
ROWS_BEFORE_A_PRINT = 9
CODE_WIDTH, NOTE_WIDTH = 52, 150
LAST_MOMENTS = 60  # of a run that was stopped, in which to look for its loop


def place(evidence: Evidence, cause: Cause | None = None) -> str:
    """The line at which the run was seen to go wrong, unless the cause has pointed at it."""
    error, kind = evidence.failure.theirs.run.error, evidence.failure.difference.kind
    if error and error.kind == kind:
        line = evidence.crash.moment.line if evidence.crash else _own_line(evidence, error.line)
        if cause:
            return f"It stopped at {line}" if evidence.crash and line != cause.line else ""
        return (error.ran_away and _endless_loop(evidence)) or _look_at(line, _values(evidence))
    if cause:
        return ""
    if kind == Symptom.STRAY_SHUFFLE:
        return _look_at(evidence.recording.every(Shuffled)[0].line)
    if kind == Symptom.READS_TOO_EARLY:
        answers = evidence.recording.every(Asked)[evidence.failure.difference.got - 1 :]
        return _look_at(answers[0].line) if answers else ""
    return _printer(evidence)


def story(evidence: Evidence) -> str:
    """The student's lines in the order in which they ran, each with what it led to."""
    moments = [moment for moment in evidence.moments if not _is_idle(moment)]
    error = evidence.recording.run.error
    if not moments or (evidence.recording.is_cut_short and not (error and error.ran_away)):
        return ""
    heading = "These lines ran, in this order:"
    is_open_ended = evidence.failure.difference.line or (error and error.ran_away)
    if is_open_ended and len(moments) > ROWS_BEFORE_A_PRINT:
        heading, rows = "The last lines that ran were:", _rows(moments[-ROWS_BEFORE_A_PRINT:])
    elif len(moments) > MOST_ROWS:
        rows = _rows(moments[:FIRST_ROWS] + moments[FIRST_ROWS - MOST_ROWS :])
        rows.insert(FIRST_ROWS, "    ...")
    else:
        rows = _rows(moments)
    if evidence.wrong_print:
        heading = heading.replace("ran", "led to it", 1)
    return "\n".join([heading, *rows])


def _look_at(line: object, more: str = "") -> str:
    return f"Look at {line}\n{more}".strip() if line else ""


def _own_line(evidence: Evidence, line: object) -> object:
    """A line inside a helper that is ready gives way to the line that called the helper."""
    lines = [moment.line for moment in evidence.moments]
    if line in lines or not evidence.ready or not lines:
        return line
    return lines[-1]


def _printer(evidence: Evidence) -> str:
    """The print itself, if it is the student's attempt at the expected line."""
    printed, difference = evidence.wrong_print, evidence.failure.difference
    is_their_print = printed and printed.within and printed.within.is_theirs
    if printed and is_their_print and are_alike(difference.got, difference.expected):
        return f"Your line was printed by {printed.line}"
    return ""


def _values(evidence: Evidence) -> str:
    if evidence.crash is None:
        return ""
    moment = evidence.crash.moment
    names = dict.fromkeys(node.id for node in moment.statement.every(ast.Name))
    held = [f"{name} is {written(moment.before[name])}" for name in names if name in moment.before]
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
    facts = [f"The loop that was still going round starts at {loops[0].line}"]
    tests = [moment for moment in inside if hasattr(moment.statement.node, "test")]
    tested = dict.fromkeys(node.id for each in tests for node in each.statement.every(ast.Name))
    for name in tested:
        values = {written(moment.before.get(name)) for moment in inside}
        if name in inside[0].before and len(values) == 1:
            facts.append(f"Each time round, {name} was still {values.pop()}.")
    return "\n".join([*facts, *_answer_read_above(evidence, loops[0])])


def _has_ended(evidence: Evidence, moment: Moment) -> bool:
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


def _is_idle(moment: Moment) -> bool:
    """Such as a `for` that has run out of items, or a docstring."""
    node = moment.statement.node
    is_filler = isinstance(node, ast.Global | ast.Try | ast.Import | ast.ImportFrom | ast.Pass)
    return is_filler or (isinstance(node, ast.For) and not _enters(moment))


def _enters(moment: Moment) -> bool:
    """Whether the block under an `if` or a loop came next."""
    body = getattr(moment.statement.node, "body", [])
    return moment.next is not None and moment.next.statement.node in body


def _rows(moments: list[Moment]) -> list[str]:
    depths = [len(moment.call.stack) for moment in moments]
    codes = [
        "  " * min(depth - min(depths), 4) + _shortened(moment.line.text, CODE_WIDTH)
        for moment, depth in zip(moments, depths, strict=True)
    ]
    width, rows = max(map(len, codes)), []
    for moment, code in zip(moments, codes, strict=True):
        note = _shortened(", ".join(_notes(moment)), NOTE_WIDTH)
        rows.append(f"    {moment.line.number:>2}  {code:{width}}  {note and '# '}{note}".rstrip())
    return rows


def _notes(moment: Moment) -> list[str]:
    node, changes = moment.statement.node, _changes(moment)
    results = {call: moment.result_of(call) for call in moment.made if _is_worth_telling(call)}
    notes = [
        f"{_as_written(call)} gave {written(result)}"
        for call, result in results.items()
        if result is not None and result is not UNKNOWN
    ]
    own_events = [event for event in moment.events if event.within is moment.call]
    notes += [f"the player typed {each.answer}" for each in own_events if isinstance(each, Asked)]
    is_whole_line = isinstance(node, ast.If | ast.While) and node.body[0].lineno > node.lineno
    if is_whole_line and text(getattr(node, "test", node)) != "True" and moment.after is not None:
        notes.append("so yes" if _enters(moment) else "so no")
    return [*notes, *changes]


def _changes(moment: Moment) -> list[str]:
    """The variables that the statement assigns to, and those that it was seen to change."""
    assigned = {node.id for node in moment.statement.every(ast.Name) if is_stored(node)}
    changes = []
    for name, value in (moment.after or {}).items():
        has_changed = name not in moment.before or written(value) != written(moment.before[name])
        if (has_changed or name in assigned) and not callable(value):
            changes.append(f"{name} is {written(value)}")
    return changes


def _is_worth_telling(call: Called) -> bool:
    return call.name not in ("__init__", "<lambda>", "show_one", "draw")


def _as_written(call: Called) -> str:
    given = [written(value) for name, value in call.arguments.items() if name != "self"]
    return f"{call.name}({', '.join(given)})"


def _shortened(words: str, width: int) -> str:
    return words if len(words) <= width else f"{words[: width - 3]}..."
