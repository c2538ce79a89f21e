"""The student's lines in the order in which they ran, each with what it led to."""

import ast
from itertools import groupby

from twentyone_widget.cards import Deck
from twentyone_widget.checks.functions.causes.evidence import UNKNOWN, Evidence, ExecutedLine
from twentyone_widget.checks.functions.causes.expression_values import with_values
from twentyone_widget.student_code.reading import code_text, is_stored, read_names
from twentyone_widget.student_code.running import Asked, Called, Instance, student_repr

FIRST_ROWS, LAST_ROWS = 14, 10
ALIGNED, LONGEST = 44, 120  # characters of a row's code
PAGE_WIDTH = 92


def told(evidence: Evidence) -> str:
    moments = [moment for moment in evidence.moments if not _is_idle(moment)]
    ran_away = evidence.failure.ran_away
    is_whole = ran_away or not evidence.recording.is_cut_short
    if not (moments and is_whole and evidence.is_of_the_failure):
        return ""
    heading = "This is what ran, up to that print:" if evidence.wrong_print else "This is what ran:"
    # A long run is shown by the first time that each line ran, and then by its end.
    is_about_its_end = ran_away or evidence.failure.difference.line or evidence.failure.start
    firsts = [] if is_about_its_end else evidence.firsts[:FIRST_ROWS]
    is_short = len(moments) <= len(firsts) + LAST_ROWS + 1
    shown = moments if is_short else {*firsts, *moments[-LAST_ROWS:]}
    rows = [heading]
    for is_shown, group in groupby(moments, shown.__contains__):
        rows += _rows(list(group)) if is_shown else ["    ..."]
    return "\n".join(rows)


def _is_idle(moment: ExecutedLine) -> bool:
    """Such as a `for` that has run out of items, unless that ends its function."""
    node = moment.statement.node
    if isinstance(node, ast.For):
        return moment.next is not None and not _enters(moment)
    return isinstance(node, ast.Global | ast.Try | ast.Import | ast.ImportFrom | ast.Pass)


def _enters(moment: ExecutedLine) -> bool:
    """Whether the block under an `if` or a loop came next."""
    body = getattr(moment.statement.node, "body", [])
    return moment.next is not None and moment.next.statement.node in body


def _rows(moments: list[ExecutedLine]) -> list[str]:
    """Each line with its number and its own indentation, under the name of its function."""
    codes = [_shortened(_code_of(moment)) for moment in moments]
    width = max([len(code) for code in codes if len(code) <= ALIGNED], default=0)
    rows, call = [], None
    for moment, code in zip(moments, codes, strict=True):
        if moment.call is not call:
            rows.append(f"    in {moment.line.function or 'the main part'}:")
        call, note = moment.call, _shortened("; ".join(_notes(moment)))
        rows += _with_its_note(f"    {moment.line.number:>2}  {code:{width}}", note)
    return rows


def _with_its_note(row: str, note: str) -> list[str]:
    """A note that would run off the page goes under its line."""
    if not note:
        return [row.rstrip()]
    if len(row) + len(note) < PAGE_WIDTH:
        return [f"{row}  # {note}"]
    return [row.rstrip(), f"{' ' * 16}# {note}"]


def _code_of(moment: ExecutedLine) -> str:
    margin = moment.statement.function.node.body[0].col_offset
    return " " * (moment.statement.node.col_offset - margin) + moment.line.text


def _notes(moment: ExecutedLine) -> list[str]:
    own_events = [event for event in moment.events if event.within is moment.call]
    typed = [f"the player typed {each.answer}" for each in own_events if isinstance(each, Asked)]
    decision = _decision(moment) if moment.after is not None else []
    return list(dict.fromkeys([*typed, *(decision or _results(moment)), *_changes(moment)]))


def _results(moment: ExecutedLine) -> list[str]:
    results = {call: moment.result_of(call) for call in moment.made if _is_worth_telling(call)}
    return [
        f"{_as_written(call)} gave {student_repr(result)}"
        for call, result in results.items()
        if result is not None and result is not UNKNOWN
    ]


def _decision(moment: ExecutedLine) -> list[str]:
    """Which way a test or a loop went, with the values that decided it."""
    match moment.statement.node:
        case ast.While(ast.Constant()):
            return []
        case ast.Break():
            return ["which leaves the loop at once"]
        case ast.For() if not _enters(moment):
            return ["the loop has run out"]
        case ast.If(test, [ast.Return(lineno=number)]) if number == moment.line.number:
            return [_test(moment, test, moment.next is None)]
        case ast.If(test, body) | ast.While(test, body) if body[0].lineno > moment.line.number:
            return [", ".join([_test(moment, test, _enters(moment)), *_instead(moment)])]
        case ast.Return(ast.expr() as value) if not isinstance(value, ast.Call) or not moment.made:
            filled_in = with_values(moment, value)
            return [f"that is {filled_in}"] if filled_in != ast.unparse(value) else []
    return []


def _test(moment: ExecutedLine, test: ast.expr, result: bool) -> str:
    filled_in, value = with_values(moment, test), moment.value_of(test)
    if filled_in in (str(result), code_text(test, LONGEST)):
        return f"the test is {result}"
    if value is not UNKNOWN and not isinstance(value, bool):
        return f"{filled_in} counts as {result}"
    return f"{filled_in} gives {result}"


def _instead(moment: ExecutedLine) -> list[str]:
    """What follows from an `if` that is false, where the next row does not show it."""
    node, after = moment.statement.node, moment.next
    if not isinstance(node, ast.If) or _enters(moment):
        return []
    if after and after.statement.node in node.orelse:
        return [] if after.line.text.startswith("elif") else ["so its else runs"]
    first, last = node.body[0].lineno, node.body[-1].end_lineno
    if first != last:
        return [f"so lines {first} to {last} are skipped"]
    return [f"so line {first} is skipped"] if isinstance(node.body[0], ast.Expr) else []


def _changes(moment: ExecutedLine) -> list[str]:
    """The variables that the statement assigns to, and those that it was seen to change."""
    assigned = {node.id for node in moment.statement.every(ast.Name) if is_stored(node)}
    read, changes = read_names(moment.statement.function.node), []
    for name, value in (moment.after or {}).items():
        before = moment.before.get(name)
        if isinstance(value, Instance) and isinstance(before, Instance) and name not in assigned:
            now, was = value.fields, before.fields
            new = [
                key
                for key in now
                if key not in was or student_repr(now[key]) != student_repr(was[key])
            ]
            changes += [f"{name}.{key} is {student_repr(now[key])}" for key in new]
            continue
        has_changed = name not in moment.before or student_repr(value) != student_repr(before)
        if (has_changed or name in assigned) and not callable(value) and type(value) is not Deck:
            is_idle = name in assigned and name not in read and not _may_go_unread(moment)
            changes.append(
                f"{name} is {student_repr(value)}{', and is never used' if is_idle else ''}"
            )
    return changes


def _may_go_unread(moment: ExecutedLine) -> bool:
    """The top level of a script is read by its functions, and a counter need not be read."""
    return isinstance(moment.statement.node, ast.For) or not moment.line.function


def _is_worth_telling(call: Called) -> bool:
    return call.name not in ("__init__", "<lambda>", "show_one", "draw")


def _as_written(call: Called) -> str:
    given = [student_repr(value) for name, value in call.arguments.items() if name != "self"]
    return f"{call.name}({', '.join(given)})"


def _shortened(words: str) -> str:
    return words if len(words) <= LONGEST else f"{words[: LONGEST - 3]}..."
