"""Slips over where a value lives: a second deck, a parameter, a global."""

import ast
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.checks.evidence import (
    CHANGING,
    UNKNOWN,
    Evidence,
    called,
    is_stored,
    names_in,
    parameters_of,
    unused_parameter,
)
from twentyone_widget.checks.messages import written
from twentyone_widget.checks.wording import Cause, say


def decks(seen: Evidence) -> Iterator[Cause]:
    made = [call for call in seen.calls if call.code is Deck.__init__.__code__]
    if made and "deck" in seen.exercise.parameters:
        yield say("own-deck", line=made[0].site)
    elif made and seen.case.args and made[0].arguments["seed"] != seen.case.args[0]:
        used = made[0].arguments["seed"]
        words = "no seed" if used is None else f"the seed {written(used)}"
        yield say("fixed-seed", used=words, seed=seen.case.args[0], line=made[0].site)
    elif len(made) > 1:
        yield say("new-deck", line=made[1].site)


def parameters(seen: Evidence) -> Iterator[Cause]:
    """A parameter that is replaced before it is read."""
    for function in seen.definitions:
        read: set[str] = set()
        for statement in function.body:
            read |= {*names_in(statement, ast.Load)}
            if isinstance(statement, ast.Assign):
                name = ast.unparse(statement.targets[0])
                is_fresh = (
                    isinstance(statement.value, ast.Constant) or called(statement.value) == "Hand"
                )
                if name in parameters_of(function) and name not in read and is_fresh:
                    yield say("parameter-replaced", name=name, line=seen.line(statement))


def lost_assignments(seen: Evidence) -> Iterator[Cause]:
    """A helper's new value for its parameter, which its caller never sees."""
    for node in filter(is_stored, seen.ran(ast.Name)):
        helper, statement = seen.around(node, ast.FunctionDef), seen.around(node, ast.stmt)
        if (
            helper
            and node.id in parameters_of(helper)
            and isinstance(statement, ast.Assign | ast.AugAssign)
        ):
            returns = [
                each for each in ast.walk(helper) if isinstance(each, ast.Return) and each.value
            ]
            was = [
                c.arguments[node.id]
                for c in seen.calls
                if c.site and seen.definition_of(c) is helper
            ]
            is_sum = isinstance(statement, ast.AugAssign) or isinstance(statement.value, ast.BinOp)
            in_loop = seen.around(node, ast.While)
            if (
                not returns
                and was
                and type(was[0]) in (int, bool)
                and not in_loop
                and (is_sum or type(was[0]) is bool)
            ):
                yield say("assignment-lost", name=node.id, line=seen.line(node))


def global_variables(seen: Evidence) -> Iterator[Cause]:
    for node in seen.ran(ast.Name):
        value, function = seen.global_value(node), seen.around(node, ast.FunctionDef)
        if not function or value is UNKNOWN or callable(value) or isinstance(value, ModuleType):
            continue
        uses = [n for n in seen.written if isinstance(n, ast.Name) and n.id == node.id]
        uses = [each for each in uses if seen.global_value(each) is not UNKNOWN]
        if seen.exercise.is_script or any(_resets(seen, use) for use in uses):
            continue
        spare = unused_parameter(function)
        is_lookalike = spare and isinstance(value, int | str) and not node.id.isupper()
        facts = {"name": node.id, "line": seen.line(node)}
        if any(_changes(seen, use) for use in uses) and not isinstance(value, Deck):
            if not all(_changes(seen, use) for use in uses):
                yield say("global-changed", **facts)
        elif isinstance(value, Card | Hand | Deck) or is_lookalike:
            yield say("global-read", value=written(value), spare=spare, **facts)


def _resets(seen: Evidence, use: ast.Name) -> bool:
    parent: Any = seen.parent(use)
    is_fresh = isinstance(parent, ast.Assign) and use.id not in names_in(parent, ast.Load)
    is_fresh = is_fresh or isinstance(parent, ast.Tuple)
    return (is_stored(use) and is_fresh) or getattr(parent, "attr", "") == "clear"


def _changes(seen: Evidence, use: ast.Name) -> bool:
    parent: Any = seen.parent(use)
    is_part_stored = isinstance(getattr(parent, "ctx", None), ast.Store)
    return is_stored(use) or is_part_stored or getattr(parent, "attr", "") in CHANGING
