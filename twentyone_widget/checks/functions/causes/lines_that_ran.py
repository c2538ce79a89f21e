"""The table under "This is what ran": the student's lines in order, each with its effect.

Start at `describe`. The table is shown as code, so its notes need no backticks.
"""

import ast
from copy import deepcopy
from itertools import groupby
from typing import cast

from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.checks.functions.causes.evidence import UNKNOWN, Evidence, ExecutedLine
from twentyone_widget.student_code.reading import code_text, is_stored, read_names
from twentyone_widget.student_code.running import Asked, Called, InstanceSnapshot, student_repr

FIRST_ROWS = 14
LAST_ROWS = 10
ALIGNED = 44  # notes are lined up after code of up to this many characters
LONGEST = 120  # code or a note that is longer than this is cut short
MAX_ITEMS = 10  # in a list whose value is written out
PAGE_WIDTH = 92


def describe(evidence: Evidence) -> str:
    """Return the table with its heading, or "" if the recording does not show the failure."""
    executed_lines = [
        executed for executed in evidence.executed_lines if not _does_nothing(executed)
    ]
    ran_away = evidence.failure.ran_away
    is_whole = ran_away or not evidence.recording.is_cut_short
    if not (executed_lines and is_whole and evidence.failed_again):
        return ""
    heading = "This is what ran, up to that print:" if evidence.wrong_print else "This is what ran:"
    # For a long run, we show the first time that each line ran, and then the end of the run.
    is_about_its_end = ran_away or evidence.failure.difference.line or evidence.failure.start
    firsts = [] if is_about_its_end else evidence.first_executions[:FIRST_ROWS]
    is_short = len(executed_lines) <= len(firsts) + LAST_ROWS + 1
    lasts = executed_lines if ran_away or firsts else _without_repeats(executed_lines)
    shown = {*executed_lines} if is_short else {*firsts, *lasts[-LAST_ROWS:]}
    # A function's lines make sense only with the line that called it.
    calls = {executed.call for executed in shown}
    shown |= {executed for executed in executed_lines if not calls.isdisjoint(executed.calls_made)}
    rows = [heading]
    for is_shown, group in groupby(executed_lines, shown.__contains__):
        rows += _rows(list(group)) if is_shown else ["    ..."]
    return "\n".join(rows)


def _without_repeats(executed_lines: list[ExecutedLine]) -> list[ExecutedLine]:
    """Return each function's last call, with only the last time that each of its lines ran.

    Otherwise, a few calls of a small helper such as `score` would fill the whole table.
    """
    last_calls = {executed.call.code: executed.call for executed in executed_lines}
    last_times = {executed.statement: executed for executed in executed_lines}
    return [
        executed
        for executed in executed_lines
        if executed.call is last_calls[executed.call.code]
        and executed is last_times[executed.statement]
    ]


def _does_nothing(executed: ExecutedLine) -> bool:
    """Return whether a line is not worth a row, such as `pass` or a `for` with no more items."""
    node = executed.statement.node
    if isinstance(node, ast.For):
        return executed.next is not None and not _enters_its_block(executed)
    return isinstance(node, ast.Global | ast.Try | ast.Import | ast.ImportFrom | ast.Pass)


def _enters_its_block(executed: ExecutedLine) -> bool:
    """Return whether the block under an `if` or a loop ran next."""
    body = getattr(executed.statement.node, "body", [])
    return executed.next is not None and executed.next.statement.node in body


def _rows(executed_lines: list[ExecutedLine]) -> list[str]:
    """Return a numbered row for each line, with a heading wherever the call changes."""
    codes = [_shortened(_code_of(executed)) for executed in executed_lines]
    width = max([len(code) for code in codes if len(code) <= ALIGNED], default=0)
    rows = []
    call = None
    for executed, code in zip(executed_lines, codes, strict=True):
        if executed.call is not call:
            function = executed.line.function or "the main part"
            rows.append(f"    in {function}{executed.line.of_file}:")
        call = executed.call
        note = _shortened("; ".join(_notes(executed)))
        rows += _with_its_note(f"    {executed.line.number:>2}  {code:{width}}", note)
    return rows


def _with_its_note(row: str, note: str) -> list[str]:
    """Return a row with its note. A note that does not fit on the page goes under the row."""
    if not note:
        return [row.rstrip()]
    if len(row) + len(note) < PAGE_WIDTH:
        return [f"{row}  # {note}"]
    return [row.rstrip(), f"{' ' * 16}# {note}"]


def _code_of(executed: ExecutedLine) -> str:
    margin = executed.statement.function.node.body[0].col_offset
    return " " * (executed.statement.node.col_offset - margin) + executed.line.text


def _notes(executed: ExecutedLine) -> list[str]:
    own_events = [event for event in executed.events if event.within is executed.call]
    typed = [f"the player typed {event.answer}" for event in own_events if isinstance(event, Asked)]
    decision = _decision(executed) if executed.after is not None else []
    return list(dict.fromkeys([*typed, *(decision or _results(executed)), *_changes(executed)]))


def _results(executed: ExecutedLine) -> list[str]:
    results = {
        call: executed.result_of(call) for call in executed.calls_made if _is_worth_telling(call)
    }
    return [
        f"{_as_written(call)} gave {student_repr(result)}"
        for call, result in results.items()
        if result is not None and result is not UNKNOWN
    ]


def _decision(executed: ExecutedLine) -> list[str]:
    """Return a note on which way a test or a loop went, with the values that decided it."""
    match executed.statement.node:
        case ast.While(ast.Constant()):
            return []
        case ast.Break():
            return ["this ends the loop"]
        case ast.For() if not _enters_its_block(executed):
            return ["the loop has no more items"]
        case ast.If(test, [ast.Return(lineno=number)]) if number == executed.line.number:
            return [_test_in_words(executed, test, executed.next is None)]
        case ast.If(test, body) | ast.While(test, body) if body[0].lineno > executed.line.number:
            return [
                ", ".join(
                    [
                        _test_in_words(executed, test, _enters_its_block(executed)),
                        *_what_was_skipped(executed),
                    ]
                )
            ]
        case ast.Return(ast.expr() as value) if (
            not isinstance(value, ast.Call) or not executed.calls_made
        ):
            filled_in = _with_values(executed, value)
            return [f"that is {filled_in}"] if filled_in != ast.unparse(value) else []
    return []


def _test_in_words(executed: ExecutedLine, test: ast.expr, result: bool) -> str:
    filled_in = _with_values(executed, test)
    value = executed.value_of(test)
    if filled_in in (str(result), code_text(test, LONGEST)):
        return f"the test is {result}"
    if value is not UNKNOWN and not isinstance(value, bool):
        return f"{filled_in} counts as {result}"
    return f"{filled_in} gives {result}"


def _what_was_skipped(executed: ExecutedLine) -> list[str]:
    """Return a note on what follows from a false `if`, unless the next row makes that clear."""
    node = executed.statement.node
    after = executed.next
    if not isinstance(node, ast.If) or _enters_its_block(executed):
        return []
    if after and after.statement.node in node.orelse:
        return [] if after.line.text.startswith("elif") else ["so its else runs"]
    first, last = node.body[0].lineno, node.body[-1].end_lineno
    if first != last:
        return [f"so lines {first} to {last} are skipped"]
    return [f"so line {first} is skipped"] if isinstance(node.body[0], ast.Expr) else []


def _changes(executed: ExecutedLine) -> list[str]:
    """Return a note for each variable that the statement assigned to or changed."""
    assigned = {node.id for node in executed.statement.every(ast.Name) if is_stored(node)}
    read = read_names(executed.statement.function.node)
    notes = []
    for name, value in (executed.after or {}).items():
        before = executed.before.get(name)
        if (
            isinstance(value, InstanceSnapshot)
            and isinstance(before, InstanceSnapshot)
            and name not in assigned
        ):
            for key, field in value.fields.items():
                text = student_repr(field)
                if key not in before.fields or text != student_repr(before.fields[key]):
                    notes.append(f"{name}.{key} is {text}")
            continue
        has_changed = name not in executed.before or student_repr(value) != student_repr(before)
        if (has_changed or name in assigned) and not callable(value) and type(value) is not Deck:
            note = f"{name} is {student_repr(value)}"
            if name in assigned and name not in read and not _may_go_unread(executed):
                note += ", and is never used"
            notes.append(note)
    return notes


def _may_go_unread(executed: ExecutedLine) -> bool:
    """Return whether this line sets a loop's variable or a global, which need not be read here."""
    return isinstance(executed.statement.node, ast.For) or not executed.line.function


def _is_worth_telling(call: Called) -> bool:
    return call.name not in ("__init__", "<lambda>", "show_one", "draw")


def _as_written(call: Called) -> str:
    given = [student_repr(value) for name, value in call.arguments.items() if name != "self"]
    return f"{call.name}({', '.join(given)})"


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST else f"{text[: LONGEST - 3]}..."


def _with_values(executed: ExecutedLine, code: ast.expr) -> str:
    """Return code with its values filled in, as `19 > 21 or False` for `total > 21 or is_soft`."""
    if any(isinstance(node, ast.NamedExpr) for node in ast.walk(code)):
        return ast.unparse(code)  # with `:=`, the values change while the line runs
    return ast.unparse(_ValueFiller(executed).visit(deepcopy(code)))


class _ValueFiller(ast.NodeTransformer):
    """Replaces each part of an expression by its recorded value, if that is short enough."""

    def __init__(self, executed: ExecutedLine) -> None:
        self._executed = executed

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Compare):
            values = [self._executed.value_of(side) for side in (node.left, *node.comparators)]
            if all(isinstance(value, Card | Hand) for value in values):
                # Here the suits decide the result, so they are not left out.
                left, *others = [ast.Name(repr(value)) for value in values]
                return ast.Compare(left, node.ops, [*others])
        if isinstance(node, ast.ListComp | ast.SetComp | ast.GeneratorExp):
            node.generators[0].iter = cast(ast.expr, self.visit(node.generators[0].iter))
            return node  # the rest of a comprehension has variables of its own
        if isinstance(node, ast.Lambda | ast.JoinedStr):
            return node
        value = self._executed.value_of(node)
        match node:
            case ast.Call(ast.Name("range"), [ast.Constant(int(low)), ast.Constant(int(high))]):
                value = range(low, high)
        if isinstance(value, range) and 0 < len(value) <= MAX_ITEMS:
            value = list(value)  # which shows where the range ends
        return ast.Name(student_repr(value)) if _is_plain(value) else self.generic_visit(node)


def _is_plain(value: object) -> bool:
    if isinstance(value, list | tuple | set):
        return len(value) <= MAX_ITEMS and all(map(_is_plain, value))
    return value is None or isinstance(value, int | float | str | Card | Hand)
