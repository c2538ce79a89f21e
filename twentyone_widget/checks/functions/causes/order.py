"""Causes in the order of things: too early, too often, or never reached."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from twentyone_widget import supplied
from twentyone_widget.cards import Hand
from twentyone_widget.checks.functions.causes.cause import Cause, seen
from twentyone_widget.checks.functions.causes.evidence import UNKNOWN, Evidence, ExecutedLine
from twentyone_widget.student_code.reading import (
    blocks_of,
    called_name,
    code_text,
    is_stored,
    read_names,
    stored_names,
)
from twentyone_widget.student_code.running import Asked, Drew, Printed, Shuffled, student_repr

_ABOUT_HANDS = ("hand_value", "is_bust", "dealer_should_hit", "outcome")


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
            line = replace(moment.line, number=unreached.lineno)
            if isinstance(unreached, ast.Return):
                yield seen("after-return", line, cure="To return two things, write return a, b.")
            elif code_text(unreached) not in ("...", "pass", "break"):
                yield seen("after-return", line, cure="Should it come before the return?")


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


def stale_value(evidence: Evidence) -> Iterator[Cause]:
    """An answer about a hand that is used after the hand has changed enough to change it."""
    for moment in evidence.moments:
        match moment.statement.node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name(rule)) as call):
                uses = _later_uses(moment, name) if rule in _ABOUT_HANDS else []
                for use in uses:
                    if _would_differ(call, use, moment.value_of(call)):
                        facts = {"value": student_repr(use.before[name]), "other": use.line.number}
                        yield seen("too-early", moment.line, name=name, **facts)


def second_if(evidence: Evidence) -> Iterator[Cause]:
    """A branch that did the right thing, and then a branch of the next `if` that spoilt it."""
    expected = evidence.failure.difference.expected
    for first, second in pairwise(moment for moment in evidence.moments if _chain_of(moment)):
        chains = _chain_of(first), _chain_of(second)
        if first.call is not second.call or not _are_neighbours(first, *chains):
            continue
        sets = _assigned(first) & _assigned(second)
        was_right = any((first.after or {}).get(name) == expected for name in sets)
        are_rivals = read_names(chains[0].test) & read_names(chains[1].test)
        prints_again = are_rivals and _prints(first) and evidence.wrong_print in second.events
        fails_again = sets and evidence.crash and evidence.crash.moment.line == second.line
        if was_right or prints_again or fails_again:
            line = replace(second.line, number=chains[1].lineno)
            yield seen("if-for-elif", line, first=first.line.number, second=second.line.number)


def called_twice(evidence: Evidence) -> Iterator[Cause]:
    """A test that asks or draws, and then a line that makes the same call for the same answer."""
    for moment in evidence.moments:
        second = moment.next
        if second and isinstance(moment.statement.node, ast.If):
            again = [code_text(node) for node in second.statement.every(ast.Call)]
            for node in moment.statement.every(ast.Call):
                if code_text(node) in again and _asks_or_draws(moment, node):
                    facts = {"code": code_text(node), "other": moment.line.number}
                    yield seen("called-twice", second.line, **facts)


def shuffled_twice(evidence: Evidence) -> Iterator[Cause]:
    moves = [event for event in evidence.events if isinstance(event, Shuffled | Drew)]
    for first, second in pairwise(moves):
        if isinstance(first, Shuffled) and isinstance(second, Shuffled):
            (other,) = [call.name for call in second.stack if call.name != "shuffle"][-1:]
            yield seen("shuffled-twice", first.line, other=other)


def printed_twice(evidence: Evidence) -> Iterator[Cause]:
    """A line that a helper prints just after its caller has."""
    again, got = evidence.wrong_print, evidence.failure.difference.got
    if again is None or again.within is None:
        return
    for printed in evidence.recording.every(Printed):
        is_just_before = printed.start + len(got) == again.start and printed.text == again.text
        if is_just_before and printed.within in again.stack[:-1]:
            yield seen("printed-twice", printed.line, other=again.within.name)


def _always_returns(block: list[ast.stmt]) -> bool:
    for statement in block:
        if isinstance(statement, ast.Return):
            return True
        branches = [statement.body, statement.orelse] if isinstance(statement, ast.If) else []
        if branches and all(map(_always_returns, branches)):
            return True
    return False


def _later_uses(moment: ExecutedLine, name: str) -> Iterator[ExecutedLine]:
    """Until the variable is given another value."""
    later = moment.next
    while later:
        mentions = [node for node in later.statement.every(ast.Name) if node.id == name]
        if any(map(is_stored, mentions)):
            return
        if mentions:
            yield later
        later = later.next


def _would_differ(call: ast.Call, later: ExecutedLine, before: object) -> bool:
    """By our own function, as the student's is not to be run on what they never gave it."""
    rule = getattr(supplied, code_text(call.func))
    hands = [later.value_of(argument) for argument in call.args]
    fits = len(hands) == rule.__code__.co_argcount and all(type(each) is Hand for each in hands)
    return fits and before is not UNKNOWN and bool(rule(*hands) != before)


def _asks_or_draws(moment: ExecutedLine, node: ast.Call) -> bool:
    moves = [event for event in moment.events if isinstance(event, Asked | Drew)]
    inside = [call for move in moves for call in move.stack]
    return called_name(node) == "input" or any(call in inside for call in moment.calls_at(node))


def _chain_of(moment: ExecutedLine) -> Any:
    """The `if` that starts the chain in whose branch a simple statement lies, if there is one."""
    outer = moment.statement.outer
    if outer is None or not isinstance(outer.node, ast.If) or blocks_of(moment.statement.node):
        return None
    while outer.outer and getattr(outer.outer.node, "orelse", None) == [outer.node]:
        outer = outer.outer
    return outer.node


def _are_neighbours(moment: ExecutedLine, first: ast.stmt, second: ast.stmt) -> bool:
    for node in ast.walk(moment.statement.function.node):
        if any((first, second) in pairwise(block) for block in blocks_of(node)):
            return True
    return False


def _assigned(moment: ExecutedLine) -> set[str]:
    """The variables that it gives a wholly new value."""
    node = moment.statement.node
    return stored_names(node) - read_names(node) if isinstance(node, ast.Assign) else set()


def _prints(moment: ExecutedLine) -> bool:
    return any(isinstance(event, Printed) for event in moment.events)
