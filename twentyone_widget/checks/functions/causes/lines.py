"""Causes that lie within one line or one loop."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from twentyone_widget.cards import Card, Hand
from twentyone_widget.cards.card import RANKS
from twentyone_widget.checks.functions.causes.cause import Cause, seen
from twentyone_widget.checks.functions.causes.evidence import Evidence, ExecutedLine
from twentyone_widget.checks.functions.transcripts import start_of
from twentyone_widget.classic.transcript import RESULTS
from twentyone_widget.student_code.reading import called_name, code_text, is_stored
from twentyone_widget.student_code.running import Printed, student_repr

_KINDS = {str: "text", int: "a number", bool: "a truth value", Card: "a card", Hand: "a hand"}
_EQUALITY = (ast.Eq, ast.NotEq, ast.In, ast.NotIn)
_MAY_MATCH = ({int, bool}, {Card, Hand})
_WORDS = (RANKS, tuple(RESULTS))


def inexact_print(evidence: Evidence) -> Iterator[Cause]:
    """A line that has the right words."""
    printed, difference = evidence.wrong_print, evidence.failure.difference
    if printed is None or not difference.expected:
        return
    got, expected = difference.got, difference.expected
    line_start = start_of(evidence.recording.run.printed, difference.line)
    for prompt in evidence.recording.every(Printed):
        if prompt.is_prompt and prompt.start == line_start and prompt.text == expected.rstrip("\n"):
            yield seen("prompt-newline", prompt.line)
    for gap in re.findall(r"\{\w[^{}]*\}", printed.text):
        yield seen("missing-f", printed.line, gap=gap)
    if "".join(got.split()) == "".join(expected.split()):
        has_cards = evidence.exercise.lesson and re.search(r"\w:\w", expected)  # as in King:clubs
        yield seen("spaces-around-cards" if has_cards else "wrong-spaces", printed.line)


def always_true(evidence: Evidence) -> Iterator[Cause]:
    for moment in evidence.firsts:
        for node in moment.statement.every(ast.BoolOp):
            match node:
                case ast.BoolOp(ast.Or(), [ast.Compare(), *_, ast.Constant(value)]) if value:
                    yield seen("or-is-always-true", moment.line, value=student_repr(value))
                case ast.BoolOp(ast.Or(), [one, other]) if _cover_everything(one, other):
                    yield seen(
                        "or-for-and", moment.line, one=code_text(one), other=code_text(other)
                    )


def text_as_a_number(evidence: Evidence) -> Iterator[Cause]:
    """Digits that are put in order as text, where the numbers would go the other way."""
    for moment in evidence.moments:
        for node in moment.statement.every(ast.Compare):
            values = [moment.value_of(side) for side in [node.left, *node.comparators]]
            digits = [each for each in values if isinstance(each, str) and each.isdecimal()]
            if not isinstance(node.ops[0], _EQUALITY) and sorted(digits) != sorted(digits, key=int):
                *_, low, high = sorted(digits)
                yield seen("ordered-as-text", moment.line, low=low, high=high)


def one_suit(evidence: Evidence) -> Iterator[Cause]:
    """`Card("A")` taken for any ace."""
    for moment, *sides in _comparisons(evidence):
        for side in sides:
            if called_name(side) == "Card" and ":" not in code_text(side):
                yield seen("one-suit", moment.line, code=code_text(side))


def never_equal(evidence: Evidence) -> Iterator[Cause]:
    """A comparison of two kinds of value."""
    for moment, left, right in _comparisons(evidence):
        one, other, words = moment.value_of(left), moment.value_of(right), code_text(right)
        if isinstance(other, Hand) and isinstance(one, str):
            yield seen("text-in-hand", moment.line, code=words, value=student_repr(one))
        if type(other) in (list, tuple) and len({*map(type, other)}) == 1:
            other, words = other[0], f"each item of {words}"
        kinds = {type(one), type(other)}
        if kinds <= _KINDS.keys() and len(kinds) == 2 and kinds not in _MAY_MATCH:
            facts = {
                "value": student_repr(one),
                "kind": _KINDS[type(one)],
                "other": _KINDS[type(other)],
            }
            yield seen("never-equal", moment.line, left=code_text(left), right=words, **facts)


def no_such_word(evidence: Evidence) -> Iterator[Cause]:
    """A rank or a result that the function has no word for, met with a word that is neither."""
    for moment, left, right in _comparisons(evidence):
        value, word = moment.value_of(left), getattr(right, "value", None)
        nodes = moment.statement.function.nodes
        spelt = [node.value for node in nodes if isinstance(node, ast.Constant)]
        if not isinstance(value, str) or not isinstance(word, str) or value in spelt:
            continue
        for words in _WORDS:
            if value in words and word not in words and word[:1].lower() == value[0].lower():
                yield seen(
                    "no-such-word", moment.line, code=code_text(left), value=value, word=word
                )


def assignments(evidence: Evidence) -> Iterator[Cause]:
    for moment in evidence.firsts:
        match moment.statement.node:
            case ast.Assign([_, _, *_], ast.List() | ast.Call(ast.Name("Hand"))):
                yield seen("one-object", moment.line)
            case ast.Return(ast.BoolOp(ast.And(), [first, _])):
                if type(moment.value_of(first)) is Hand:
                    yield seen("and-for-comma", moment.line)
            case ast.Assign() if re.match(r"\w+ *=(\+|- )", moment.line.text):
                yield seen("sign-after-equals", moment.line)
            case ast.Assign([ast.Name(name)], ast.BinOp()) | ast.AugAssign(ast.Name(name)):
                if _is_lost(moment, name):
                    yield seen("assignment-lost", moment.line, name=name)


def shrinking_list(evidence: Evidence) -> Iterator[Cause]:
    for moment in evidence.firsts:
        lists = [
            code_text(loop.node.iter)
            for loop in moment.statement.loops
            if isinstance(loop.node, ast.For)
        ]
        for call in moment.statement.every(ast.Call):
            owner, _, method = code_text(call.func).rpartition(".")
            if method == "remove" and owner in lists:
                yield seen("shrinking-list", moment.line, name=owner)


def _cover_everything(one: ast.expr, other: ast.expr) -> bool:
    """As `x > 1 or x < 7` does, and `x != "y" or x != "n"`."""
    match one, other:
        case (
            ast.Compare(left, [first], [ast.Constant(low)]),
            ast.Compare(same, [second], [ast.Constant(high)]),
        ):
            ends: tuple[Any, Any] = low, high
            if code_text(left) != code_text(same) or not all(
                type(end) in (int, str) for end in ends
            ):
                return False
            if isinstance(first, ast.NotEq) and isinstance(second, ast.NotEq):
                return bool(ends[0] != ends[1])
            is_a_range = type(first) in (ast.Gt, ast.GtE) and type(second) in (ast.Lt, ast.LtE)
            return is_a_range and {*map(type, ends)} == {int} and ends[0] < ends[1]
    return False


def _comparisons(evidence: Evidence) -> Iterator[tuple[ExecutedLine, ast.expr, ast.expr]]:
    """Each test for equality or membership. One against a list is one for each item."""
    for moment in evidence.moments:
        for node in moment.statement.every(ast.Compare):
            if isinstance(node.ops[0], _EQUALITY):
                for other in getattr(node.comparators[0], "elts", node.comparators[:1]):
                    yield moment, node.left, other


def _is_lost(moment: ExecutedLine, name: str) -> bool:
    """Whether a parameter gets a new number that its function neither uses nor returns."""
    is_a_number = type(moment.call.arguments.get(name)) is int
    function = moment.statement.function
    reads = [node for node in function.names if node.id == name and not is_stored(node)]
    is_read_later = any(node.lineno > moment.line.number for node in reads)
    return is_a_number and not (function.results or is_read_later or moment.statement.loops)
