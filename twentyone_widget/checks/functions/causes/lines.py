"""Finders for causes that lie within one line or one loop."""

import ast
import re
from collections.abc import Iterator

from twentyone_widget.cards import Card, Hand
from twentyone_widget.cards.card import RANKS
from twentyone_widget.checks.functions.causes.cause import Cause, seen_cause
from twentyone_widget.checks.functions.causes.evidence import Evidence, ExecutedLine
from twentyone_widget.checks.functions.transcripts import start_of
from twentyone_widget.classic.transcript import RESULTS
from twentyone_widget.student_code.reading import called_name, code_text, is_stored
from twentyone_widget.student_code.running import Printed, student_repr

_TYPE_NAMES = {
    str: "text",
    int: "a number",
    bool: "a True/False value",
    Card: "a card",
    Hand: "a hand",
}
_EQUALITY = (ast.Eq, ast.NotEq, ast.In, ast.NotIn)
_MAY_MATCH = ({int, bool}, {Card, Hand})  # 1 equals True, and a card can be in a hand
_VOCABULARIES = (RANKS, tuple(RESULTS))


def inexact_print(evidence: Evidence) -> Iterator[Cause]:
    """Find a printed line that is wrong only in its spaces or its newline."""
    printed = evidence.wrong_print
    difference = evidence.failure.difference
    if printed is None or not difference.expected:
        return
    expected = difference.expected
    line_start = start_of(evidence.recording.run.printed, difference.line)
    for prompt in evidence.recording.every(Printed):
        if prompt.is_prompt and prompt.start == line_start and prompt.text == expected.rstrip("\n"):
            yield seen_cause("prompt-newline", prompt.line)
    if "".join(difference.actual.split()) == "".join(expected.split()):
        has_cards = evidence.exercise.lesson and re.search(r"\w:\w", expected)  # as in King:clubs
        yield seen_cause("spaces-around-cards" if has_cards else "wrong-spaces", printed.line)


def missing_f(evidence: Evidence) -> Iterator[Cause]:
    """Find text such as "You have {total}" that is printed with its curly brackets."""
    for executed in evidence.first_executions:
        for node in executed.statement.every(ast.Constant):
            for gap in re.findall(r"\{[a-zA-Z_][^{}]*\}", str(node.value)):
                # A test may catch what is printed, so the recording does not always have it.
                parent = executed.statement.parent_of(node)
                goes_to_print = called_name(parent) in ("print", "input")
                is_printed = goes_to_print or gap in evidence.recording.run.printed
                if is_printed and gap not in evidence.failure.expected.run.printed:
                    yield seen_cause("missing-f", executed.line, gap=gap)


def always_true(evidence: Evidence) -> Iterator[Cause]:
    """Find a condition such as `rank == "Jack" or "Queen"`, or `bet >= 0 or bet <= 100`."""
    for executed in evidence.first_executions:
        for node in executed.statement.every(ast.BoolOp):
            match node:
                case ast.BoolOp(ast.Or(), [ast.Compare(), *_, ast.Constant(value)]) if value:
                    yield seen_cause("or-is-always-true", executed.line, value=student_repr(value))
                case ast.BoolOp(ast.Or(), [left, right]) if _cover_everything(left, right):
                    yield seen_cause(
                        "or-for-and", executed.line, left=code_text(left), right=code_text(right)
                    )


def text_as_a_number(evidence: Evidence) -> Iterator[Cause]:
    """Find digits that are ordered as text, where the numbers would be in another order."""
    for executed in evidence.executed_lines:
        for node in executed.statement.every(ast.Compare):
            values = [executed.value_of(side) for side in [node.left, *node.comparators]]
            digits = [value for value in values if isinstance(value, str) and value.isdecimal()]
            if not isinstance(node.ops[0], _EQUALITY) and sorted(digits) != sorted(digits, key=int):
                *_, low, high = sorted(digits)
                yield seen_cause("ordered-as-text", executed.line, low=low, high=high)


def one_suit(evidence: Evidence) -> Iterator[Cause]:
    """Find a comparison with `Card("A")` that is meant to match any ace."""
    for executed, *sides in _comparisons(evidence):
        for side in sides:
            if called_name(side) == "Card" and ":" not in code_text(side):
                yield seen_cause("one-suit", executed.line, code=code_text(side))


def never_equal(evidence: Evidence) -> Iterator[Cause]:
    """Find a comparison between two types whose values are never equal."""
    for executed, left, right in _comparisons(evidence):
        left_value = executed.value_of(left)
        right_value = executed.value_of(right)
        if isinstance(right_value, Hand) and isinstance(left_value, str):
            text = student_repr(left_value)
            yield seen_cause("text-in-hand", executed.line, code=code_text(right), value=text)
        right_name = f"`{code_text(right)}`"
        if type(right_value) in (list, tuple) and len({*map(type, right_value)}) == 1:
            right_value = right_value[0]
            right_name = f"each item of {right_name}"
        kinds = {type(left_value), type(right_value)}
        if kinds <= _TYPE_NAMES.keys() and len(kinds) == 2 and kinds not in _MAY_MATCH:
            yield seen_cause(
                "never-equal",
                executed.line,
                left=code_text(left),
                value=student_repr(left_value),
                left_kind=_TYPE_NAMES[type(left_value)],
                right=right_name,
                right_kind=_TYPE_NAMES[type(right_value)],
            )


def no_such_word(evidence: Evidence) -> Iterator[Cause]:
    """Find a rank or an outcome that is compared with a misspelling, such as "loss" for "lose"."""
    for executed, left, right in _comparisons(evidence):
        value = executed.value_of(left)
        word = getattr(right, "value", None)
        nodes = executed.statement.function.nodes
        constants = [node.value for node in nodes if isinstance(node, ast.Constant)]
        if not isinstance(value, str) or not isinstance(word, str) or value in constants:
            continue
        for vocabulary in _VOCABULARIES:
            if (
                value in vocabulary
                and word not in vocabulary
                and word[:1].lower() == value[0].lower()
            ):
                yield seen_cause(
                    "no-such-word", executed.line, code=code_text(left), value=value, word=word
                )


def wrong_assignment(evidence: Evidence) -> Iterator[Cause]:
    """Find `a = b = Hand()`, `return a and b`, `total =+ 1`, or a lost change to a parameter."""
    for executed in evidence.first_executions:
        match executed.statement.node:
            case ast.Assign([_, _, *_], ast.List() | ast.Call(ast.Name("Hand"))):
                yield seen_cause("one-object", executed.line)
            case ast.Return(ast.BoolOp(ast.And(), [first, _])):
                if type(executed.value_of(first)) is Hand:
                    yield seen_cause("and-for-comma", executed.line)
            case ast.Assign() if re.match(r"\w+ *=(\+|- )", executed.line.text):
                yield seen_cause("sign-after-equals", executed.line)
            case ast.Assign([ast.Name(name)], ast.BinOp()) | ast.AugAssign(ast.Name(name)):
                if _is_lost(executed, name):
                    yield seen_cause("assignment-lost", executed.line, name=name)


def shrinking_list(evidence: Evidence) -> Iterator[Cause]:
    """Find a loop that removes items from the list that it goes through."""
    for executed in evidence.first_executions:
        lists = [
            code_text(loop.node.iter)
            for loop in executed.statement.loops
            if isinstance(loop.node, ast.For)
        ]
        for call in executed.statement.every(ast.Call):
            owner, _, method = code_text(call.func).rpartition(".")
            if method == "remove" and owner in lists:
                yield seen_cause("shrinking-list", executed.line, name=owner)


def _cover_everything(left: ast.expr, right: ast.expr) -> bool:
    """Return whether every value passes one of two comparisons, as with `x > 1 or x < 7`."""
    match left, right:
        case (
            ast.Compare(subject, [first], [ast.Constant(low)]),
            ast.Compare(other_subject, [second], [ast.Constant(high)]),
        ) if code_text(subject) == code_text(other_subject):
            if isinstance(first, ast.NotEq) and isinstance(second, ast.NotEq):
                return {type(low), type(high)} <= {int, str} and low != high
            is_a_range = type(first) in (ast.Gt, ast.GtE) and type(second) in (ast.Lt, ast.LtE)
            return is_a_range and type(low) is int and type(high) is int and low < high
    return False


def _comparisons(evidence: Evidence) -> Iterator[tuple[ExecutedLine, ast.expr, ast.expr]]:
    """Yield both sides of each `==`, `!=` and `in`. `x in [a, b]` counts as one for each item."""
    for executed in evidence.executed_lines:
        for node in executed.statement.every(ast.Compare):
            if isinstance(node.ops[0], _EQUALITY):
                for other in getattr(node.comparators[0], "elts", node.comparators[:1]):
                    yield executed, node.left, other


def _is_lost(executed: ExecutedLine, name: str) -> bool:
    """Return whether a parameter gets a new number that its function never uses or returns."""
    is_a_number = type(executed.call.arguments.get(name)) is int
    function = executed.statement.function
    reads = [node for node in function.names if node.id == name and not is_stored(node)]
    is_read_later = any(node.lineno > executed.line.number for node in reads)
    return is_a_number and not (function.results or is_read_later or executed.statement.loops)
