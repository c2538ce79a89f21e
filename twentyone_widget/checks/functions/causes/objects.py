"""Finders for causes in a class: a missing `self`, or a list that is shared by mistake."""

import ast
import linecache
from collections.abc import Iterator
from dataclasses import replace

from twentyone_widget.checks.functions.causes.cause import Cause, seen_cause
from twentyone_widget.checks.functions.causes.evidence import Evidence, ExecutedLine
from twentyone_widget.student_code.reading import (
    Line,
    changed_names,
    code_text,
    functions_reached,
    is_stored,
    notebook_cell,
    read_names,
)
from twentyone_widget.student_code.running import InstanceSnapshot, definition_line


def no_self_parameter(evidence: Evidence) -> Iterator[Cause]:
    """Find a method that Python could not call, because it has no parameter for its object."""
    error = evidence.recording.run.error
    if not error or not isinstance(error.raised, TypeError):
        return
    for method in functions_reached(evidence.failure.function):
        code = method.__code__
        owner = method.__qualname__.rpartition(".")[0]
        is_a_method = owner and not owner.endswith("<locals>")
        is_named = str(error.raised).startswith(f"{method.__qualname__}() takes")
        if is_a_method and is_named and code.co_varnames[: code.co_argcount][:1] != ("self",):
            yield seen_cause("no-self-parameter", definition_line(method), name=method.__name__)


def missing_self(evidence: Evidence) -> Iterator[Cause]:
    """Find a name that Python did not know, but that the method's own object has."""
    crash = evidence.crash
    if crash and isinstance(crash.error, NameError):
        node = getattr(crash.node, "target", crash.node)  # in `total += 1`, the name is the target
        owner = crash.executed.before.get("self")
        if (
            isinstance(node, ast.Name)
            and isinstance(owner, InstanceSnapshot)
            and owner.has(node.id)
        ):
            yield seen_cause("missing-self", crash.executed.line, name=node.id)


def lost_for_lack_of_self(evidence: Evidence) -> Iterator[Cause]:
    """Find a local `name` that a method sets and never reads, where the cell uses `self.name`."""
    for executed in evidence.first_executions:
        function = executed.statement.function
        match executed.statement.node:
            case ast.Assign([ast.Name(name)], value) if "self" in executed.before:
                is_read = name in read_names(function.node) and code_text(value) != name
                if not is_read and f"self.{name}" in _attributes_in_the_cell(executed.line):
                    yield seen_cause("lost-without-self", executed.line, name=name)


def shared_by_all(evidence: Evidence) -> Iterator[Cause]:
    """Find a list that is made once, for the class or as a default, and is then changed."""
    for executed in evidence.executed_with_given:
        for node in executed.statement.every(ast.Attribute):
            owner = executed.value_of(node.value)
            if isinstance(owner, InstanceSnapshot) and _is_changed(executed, node):
                line = _made_once(owner, node.attr)
                if line:
                    yield seen_cause(
                        "shared-by-all", line, name=node.attr, kind=owner.kind.__name__
                    )


def second_name(evidence: Evidence) -> Iterator[Cause]:
    """Find `waiting = self.players` in a call that then leaves `self.players` shorter."""
    for executed in evidence.first_executions:
        match executed.statement.node:
            case ast.Assign([ast.Name(name)], ast.Attribute() as source):
                end = evidence.recording.ends.get(executed.call)
                before = executed.value_of(source)
                after = end and replace(executed, before=end.variables).value_of(source)
                is_shorter = type(before) is type(after) is list and len(after or []) < len(before)
                if is_shorter and name in changed_names(executed.statement.function.nodes):
                    yield seen_cause(
                        "second-name", executed.line, name=name, code=code_text(source)
                    )


def _is_changed(executed: ExecutedLine, node: ast.Attribute) -> bool:
    """Return whether the line changes this attribute, as `self.cards.append(card)` does."""
    parent = executed.statement.parent_of(node)
    is_stored_in = isinstance(parent, ast.Subscript) and is_stored(parent)
    is_added_to = isinstance(parent, ast.AugAssign) and parent.target is node
    is_changed_by_a_method = isinstance(parent, ast.Attribute) and changed_names(
        [executed.statement.parent_of(parent)]
    )
    return bool(is_stored_in or is_added_to or is_changed_by_a_method)


def _made_once(owner: InstanceSnapshot, name: str) -> Line | None:
    """Return the line that makes this list, if all objects of the class share the one list."""
    members = vars(owner.kind).values()
    methods = [function for function in functions_reached(owner.kind) if function in members]
    start = next(filter(None, map(definition_line, methods)), None)
    if start is None:
        return None
    class_body = []
    for node in _nodes_in_the_cell(start):
        if isinstance(node, ast.ClassDef) and node.name == owner.kind.__name__:
            class_body += node.body
    for node in class_body:
        match node:
            case ast.Assign([ast.Name(target)], ast.List() | ast.Dict() | ast.Call()):
                if target == name and name not in owner.fields:
                    return Line(start.filename, node.lineno, owner.kind.__name__)
            case ast.FunctionDef("__init__", arguments, body):
                pairs = zip(arguments.args[::-1], arguments.defaults[::-1], strict=False)
                for parameter, default in pairs:
                    is_kept = f"self.{name} = {parameter.arg}" in map(code_text, body)
                    if is_kept and isinstance(default, ast.List | ast.Dict):
                        return Line(start.filename, node.lineno, "__init__")
    return None


def _attributes_in_the_cell(line: Line) -> list[str]:
    return [code_text(node) for node in _nodes_in_the_cell(line) if isinstance(node, ast.Attribute)]


def _nodes_in_the_cell(line: Line) -> Iterator[ast.AST]:
    return ast.walk(notebook_cell("".join(linecache.getlines(line.filename))).tree)
