"""Which of a notebook's statements set its global variables up, and to what."""

import ast
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from twentyone_widget.student_code.reading.cells import notebook_cell
from twentyone_widget.student_code.reading.holders import Holder, variables_of
from twentyone_widget.student_code.reading.syntax import (
    Def,
    changed_names,
    read_names,
    stored_names,
)

Definition = Def | ast.ClassDef

_GROWING = {"append", "extend", "update", "setdefault"}


def set_up_by(node: ast.stmt, defs: Mapping[str, ast.AST]) -> set[str]:
    """A call counts if its function fills in a list or a dict. A game or a print sets up none."""
    if isinstance(node, Definition) or read_names(node) & {"main", "print"}:
        return set()
    match node:
        case ast.Expr(ast.Call(ast.Name(name))) if name in defs:
            filled = changed_names(ast.walk(defs[name]), _GROWING)
            return filled | read_names(node) if filled else started_by(node, defs)
    return stored_names(node) | changed_names(ast.walk(node))


def started_by(node: ast.stmt, defs: Mapping[str, ast.AST]) -> set[str]:
    """The globals that a call such as `reset()` gives new values to, without a word."""
    match node:
        case ast.Expr(ast.Call(ast.Name(name), [])) if name in defs:
            reads, inside = read_names(defs[name]), list(ast.walk(defs[name]))
            declared = [each.names for each in inside if isinstance(each, ast.Global)]
            updated = [stored_names(each) for each in inside if isinstance(each, ast.AugAssign)]
            if not reads & {"input", "print"}:
                return set().union(*declared).difference(reads, *updated)
    return set()


def starting_variables(main: object) -> list[Holder]:
    """Its variables. Any that a game has changed since its cell ran comes again, as it was set."""
    variables, names = variables_of(main), getattr(main, "__globals__", {})
    literals = _literals(names.get("_ih", []))  # where IPython keeps every cell that has run
    as_set = [
        Holder(each.name, literals[each.name], each.put)
        for each in variables
        if each.name in literals and each.value is names.get(each.name)
        if not _is_still(literals[each.name], each.value)
    ]
    return variables + as_set


def _is_still(literal: Any, value: Any) -> bool:
    """Item by item, since `==` or `repr` on a student's object would run their code."""
    if type(value) is not type(literal):
        return False
    if isinstance(literal, dict):
        return _is_still(list(literal.items()), list(value.items()))
    if isinstance(literal, list | tuple):
        return len(value) == len(literal) and all(map(_is_still, literal, value))
    return bool(value == literal)


def _literals(cells: list[str]) -> dict[object, Any]:
    """Each variable that was last set up by a line such as `money = 100`, with that value."""
    nodes = [node for text in cells for node in notebook_cell(text).tree.body]
    defs = {node.name: node for node in nodes if isinstance(node, Definition)}
    latest = {name: node for node in nodes for name in set_up_by(node, defs)}
    literals: dict[object, Any] = {}
    for name, node in latest.items():
        match node:
            case ast.Assign([ast.Name()], value):
                with suppress(ValueError, TypeError):
                    literals[name] = ast.literal_eval(value)
    return literals
