"""Causes that lie within one line or one loop."""

import ast
import re
from collections.abc import Iterator

from twentyone_widget.cards import Card, Hand
from twentyone_widget.cards.card import RANKS
from twentyone_widget.checks.causes.cause import Cause, seen
from twentyone_widget.checks.causes.evidence import Evidence, Moment
from twentyone_widget.checks.transcripts import start_of
from twentyone_widget.classic.transcript import RESULTS
from twentyone_widget.reading import Line, called_name, is_stored, text
from twentyone_widget.running import Printed, written

_KINDS = {str: "text", int: "a number", bool: "a truth value", Card: "a card", Hand: "a hand"}
_EQUALITY = (ast.Eq, ast.NotEq, ast.In, ast.NotIn)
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
        yield seen("wrong-spaces", printed.line)


def returns_in_loop(evidence: Evidence) -> Iterator[Cause]:
    """A `for` over several items that cannot reach its second."""
    for moment in evidence.firsts:
        loop = moment.statement.loops[0].node if moment.statement.loops else None
        if isinstance(loop, ast.For) and isinstance(moment.statement.node, ast.Return):
            goes_on = any(isinstance(node, ast.Continue) for node in ast.walk(loop))
            if _always_returns(loop.body) and not goes_on:
                yield seen("returns-in-loop", moment.line)


def after_return(evidence: Evidence) -> Iterator[Cause]:
    for moment in evidence.firsts:
        statement = moment.statement
        block = getattr((statement.outer or statement.function).node, "body", [])
        if isinstance(statement.node, ast.Return) and statement.node in block[:-1]:
            unreached = block[block.index(statement.node) + 1]
            line = Line(moment.line.filename, unreached.lineno, moment.line.function)
            if isinstance(unreached, ast.Return):
                yield seen("after-return", line, cure="To return two things, write return a, b.")
            elif text(unreached) not in ("...", "pass", "break"):
                yield seen("after-return", line, cure="Should it come before the return?")


def always_true(evidence: Evidence) -> Iterator[Cause]:
    for moment in evidence.firsts:
        for node in moment.statement.every(ast.BoolOp):
            match node:
                case ast.BoolOp(ast.Or(), [ast.Compare(), *_, ast.Constant(value)]) if value:
                    yield seen("or-is-always-true", moment.line, value=written(value))


def never_equal(evidence: Evidence) -> Iterator[Cause]:
    """A comparison of two kinds of value, or of a card with one suit's."""
    for moment, left, right in _comparisons(evidence):
        one, other = moment.value_of(left), moment.value_of(right)
        kinds = {type(one), type(other)}
        for side in (left, right):
            if called_name(side) == "Card" and ":" not in text(side):
                yield seen("one-suit", moment.line, code=text(side))
        if isinstance(other, Hand) and isinstance(one, str):
            yield seen("text-in-hand", moment.line, code=text(right), value=written(one))
        elif kinds <= _KINDS.keys() and kinds not in ({int, bool}, {Card, Hand}) and len(kinds) > 1:
            facts = {"value": written(one), "kind": _KINDS[type(one)], "other": _KINDS[type(other)]}
            yield seen("never-equal", moment.line, left=text(left), right=text(right), **facts)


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
                yield seen("no-such-word", moment.line, code=text(left), value=value, word=word)


def assignments(evidence: Evidence) -> Iterator[Cause]:
    for moment in evidence.firsts:
        match moment.statement.node:
            case ast.Assign([_, _, *_], ast.List() | ast.Call(ast.Name("Hand"))):
                yield seen("one-object", moment.line)
            case ast.Assign(value=ast.UnaryOp() | ast.BinOp()) if re.search(
                r"\w *=[-+] ", moment.line.text
            ):
                yield seen("sign-after-equals", moment.line)
            case ast.Assign([ast.Name(name)], ast.BinOp()) | ast.AugAssign(ast.Name(name)):
                if _is_lost(moment, name):
                    yield seen("assignment-lost", moment.line, name=name)


def shrinking_list(evidence: Evidence) -> Iterator[Cause]:
    for moment in evidence.firsts:
        lists = [
            text(loop.node.iter)
            for loop in moment.statement.loops
            if isinstance(loop.node, ast.For)
        ]
        for call in moment.statement.every(ast.Call):
            owner, _, method = text(call.func).rpartition(".")
            if method == "remove" and owner in lists:
                yield seen("shrinking-list", moment.line, name=owner)


def stale_condition(evidence: Evidence) -> Iterator[Cause]:
    """A loop that went round again on a True that was worked out before it."""
    for moment in evidence.firsts:
        loop = moment.statement.node
        rounds = [each for each in evidence.moments if each.statement is moment.statement]
        if isinstance(loop, ast.While) and len(rounds) > 1:
            inside = [node for node in ast.walk(loop) if isinstance(node, ast.Name)]
            stored = {node.id for node in inside if is_stored(node)}
            for node in moment.statement.every(ast.Name):
                is_own = node.id in moment.before and node.id not in moment.call.arguments
                if is_own and type(moment.before[node.id]) is bool and node.id not in stored:
                    yield seen("stale-condition", moment.line, name=node.id)


def _always_returns(block: list[ast.stmt]) -> bool:
    for statement in block:
        if isinstance(statement, ast.Return):
            return True
        branches = [statement.body, statement.orelse] if isinstance(statement, ast.If) else []
        if branches and all(map(_always_returns, branches)):
            return True
    return False


def _comparisons(evidence: Evidence) -> Iterator[tuple[Moment, ast.expr, ast.expr]]:
    """Each test for equality or membership. One against a list is one for each item."""
    for moment in evidence.moments:
        for node in moment.statement.every(ast.Compare):
            if isinstance(node.ops[0], _EQUALITY):
                for other in getattr(node.comparators[0], "elts", node.comparators[:1]):
                    yield moment, node.left, other


def _is_lost(moment: Moment, name: str) -> bool:
    """Whether a parameter gets a new number that its function neither uses nor returns."""
    is_a_number = type(moment.call.arguments.get(name)) is int
    function = moment.statement.function
    reads = [node for node in function.names if node.id == name and not is_stored(node)]
    is_read_later = any(node.lineno > moment.line.number for node in reads)
    return is_a_number and not (function.results or is_read_later or moment.statement.loops)
