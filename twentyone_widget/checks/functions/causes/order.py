"""Finders for causes in the order of things: a line runs too early, too often, or never."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from twentyone_widget import supplied
from twentyone_widget.cards import Hand
from twentyone_widget.checks.functions.causes.cause import Cause, seen_cause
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
    """Find a `for` loop that always returns in its first round."""
    for executed in evidence.first_executions:
        loop = executed.statement.loops[0].node if executed.statement.loops else None
        if isinstance(loop, ast.For) and isinstance(executed.statement.node, ast.Return):
            goes_on = any(isinstance(node, ast.Continue) for node in ast.walk(loop))
            if _always_returns(loop.body) and not goes_on:
                yield seen_cause("returns-in-loop", executed.line)


def after_return(evidence: Evidence) -> Iterator[Cause]:
    """Find a line that comes straight after a `return` in the same block."""
    for executed in evidence.first_executions:
        statement = executed.statement
        block = getattr((statement.outer or statement.function).node, "body", [])
        if isinstance(statement.node, ast.Return) and statement.node in block[:-1]:
            unreached = block[block.index(statement.node) + 1]
            line = replace(executed.line, number=unreached.lineno)
            if isinstance(unreached, ast.Return):
                yield seen_cause(
                    "after-return", line, advice="To return two results, write `return a, b`."
                )
            elif code_text(unreached) not in ("...", "pass", "break"):
                yield seen_cause(
                    "after-return", line, advice="Should this line come before the `return`?"
                )


def stale_condition(evidence: Evidence) -> Iterator[Cause]:
    """Find a `while` that repeats on a True or False which nothing in the loop updates."""
    for executed in evidence.first_executions:
        loop = executed.statement.node
        rounds = [line for line in evidence.executed_lines if line.statement is executed.statement]
        if isinstance(loop, ast.While) and len(rounds) > 1:
            inside = [node for node in ast.walk(loop) if isinstance(node, ast.Name)]
            stored = {node.id for node in inside if is_stored(node)}
            for node in executed.statement.every(ast.Name):
                is_local = node.id in executed.before and node.id not in executed.call.arguments
                if is_local and type(executed.before[node.id]) is bool and node.id not in stored:
                    yield seen_cause("stale-condition", executed.line, name=node.id)


def stale_value(evidence: Evidence) -> Iterator[Cause]:
    """Find an answer about a hand that is used after new cards have made it wrong."""
    for executed in evidence.executed_lines:
        match executed.statement.node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name(rule)) as call):
                uses = _later_uses(executed, name) if rule in _ABOUT_HANDS else []
                for use in uses:
                    if _would_differ(call, use, executed.value_of(call)):
                        facts = {"value": student_repr(use.before[name]), "later": use.line.number}
                        yield seen_cause("too-early", executed.line, name=name, **facts)


def second_if(evidence: Evidence) -> Iterator[Cause]:
    """Find two `if`s in a row that both ran a branch, where the second should be an `elif`."""
    expected = evidence.failure.difference.expected
    for first, second in pairwise(
        executed for executed in evidence.executed_lines if _chain_of(executed)
    ):
        chains = _chain_of(first), _chain_of(second)
        if first.call is not second.call or not _are_neighbours(first, *chains):
            continue
        set_by_both = _assigned(first) & _assigned(second)
        was_right = any((first.after or {}).get(name) == expected for name in set_by_both)
        test_the_same_thing = read_names(chains[0].test) & read_names(chains[1].test)
        prints_again = (
            test_the_same_thing and _prints(first) and evidence.wrong_print in second.events
        )
        fails_again = set_by_both and evidence.crash and evidence.crash.executed.line == second.line
        if was_right or prints_again or fails_again:
            line = replace(second.line, number=chains[1].lineno)
            yield seen_cause(
                "if-for-elif", line, first=first.line.number, second=second.line.number
            )


def called_twice(evidence: Evidence) -> Iterator[Cause]:
    """Find a call that asks or draws in an `if`, and is made again on the next line to run."""
    for executed in evidence.executed_lines:
        second = executed.next
        if second and isinstance(executed.statement.node, ast.If):
            again = [code_text(node) for node in second.statement.every(ast.Call)]
            for node in executed.statement.every(ast.Call):
                if code_text(node) in again and _asks_or_draws(executed, node):
                    facts = {"code": code_text(node), "first": executed.line.number}
                    yield seen_cause("called-twice", second.line, **facts)


def shuffled_twice(evidence: Evidence) -> Iterator[Cause]:
    """Find two shuffles with no draw between them."""
    moves = [event for event in evidence.events if isinstance(event, Shuffled | Drew)]
    for first, second in pairwise(moves):
        if isinstance(first, Shuffled) and isinstance(second, Shuffled):
            callers = [call.name for call in second.stack if call.name != "shuffle"]
            yield seen_cause("shuffled-twice", first.line, function=callers[-1])


def printed_twice(evidence: Evidence) -> Iterator[Cause]:
    """Find a line that a helper prints just after its caller has printed it."""
    again = evidence.wrong_print
    wrong_line = evidence.failure.difference.actual
    if again is None or again.within is None:
        return
    for printed in evidence.recording.every(Printed):
        is_just_before = (
            printed.start + len(wrong_line) == again.start and printed.text == again.text
        )
        if is_just_before and printed.within in again.stack[:-1]:
            yield seen_cause("printed-twice", printed.line, function=again.within.name)


def _always_returns(block: list[ast.stmt]) -> bool:
    for statement in block:
        if isinstance(statement, ast.Return):
            return True
        branches = [statement.body, statement.orelse] if isinstance(statement, ast.If) else []
        if branches and all(map(_always_returns, branches)):
            return True
    return False


def _later_uses(executed: ExecutedLine, name: str) -> Iterator[ExecutedLine]:
    """Yield the later lines that read this variable, until it is given another value."""
    later = executed.next
    while later:
        mentions = [node for node in later.statement.every(ast.Name) if node.id == name]
        if any(map(is_stored, mentions)):
            return
        if mentions:
            yield later
        later = later.next


def _would_differ(call: ast.Call, later: ExecutedLine, before: object) -> bool:
    """Return whether the call would give another answer if it were made at the later line.

    We ask our own function, because we never run a student's code on values that it was not given.
    """
    rule = getattr(supplied, code_text(call.func))
    hands = [later.value_of(argument) for argument in call.args]
    fits = len(hands) == rule.__code__.co_argcount and all(type(hand) is Hand for hand in hands)
    return fits and before is not UNKNOWN and bool(rule(*hands) != before)


def _asks_or_draws(executed: ExecutedLine, node: ast.Call) -> bool:
    moves = [event for event in executed.events if isinstance(event, Asked | Drew)]
    inside = [call for move in moves for call in move.stack]
    return called_name(node) == "input" or any(call in inside for call in executed.calls_at(node))


def _chain_of(executed: ExecutedLine) -> Any:
    """Return the first `if` of the if/elif/else that directly holds this simple statement."""
    outer = executed.statement.outer
    if outer is None or not isinstance(outer.node, ast.If) or blocks_of(executed.statement.node):
        return None
    while outer.outer and getattr(outer.outer.node, "orelse", None) == [outer.node]:
        outer = outer.outer
    return outer.node


def _are_neighbours(executed: ExecutedLine, first: ast.stmt, second: ast.stmt) -> bool:
    """Return whether `second` comes straight after `first` in one block."""
    for node in ast.walk(executed.statement.function.node):
        if any((first, second) in pairwise(block) for block in blocks_of(node)):
            return True
    return False


def _assigned(executed: ExecutedLine) -> set[str]:
    """Return the variables that this line sets without reading their old values."""
    node = executed.statement.node
    return stored_names(node) - read_names(node) if isinstance(node, ast.Assign) else set()


def _prints(executed: ExecutedLine) -> bool:
    return any(isinstance(event, Printed) for event in executed.events)
