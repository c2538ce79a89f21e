"""Causes in a class: a missing `self`, and a list that is shared by mistake."""

import ast
import linecache
from collections.abc import Iterator
from dataclasses import replace

from twentyone_widget.checks.functions.causes.cause import Cause, seen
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
from twentyone_widget.student_code.running import Instance, definition


def no_self_parameter(evidence: Evidence) -> Iterator[Cause]:
    """A method that Python could not call, since it has no parameter for its object."""
    error = evidence.recording.run.error
    if not error or not isinstance(error.raised, TypeError):
        return
    for method in functions_reached(evidence.failure.function):
        code, owner = method.__code__, method.__qualname__.rpartition(".")[0]
        is_a_method = owner and not owner.endswith("<locals>")
        is_named = str(error.raised).startswith(f"{method.__qualname__}() takes")
        if is_a_method and is_named and code.co_varnames[: code.co_argcount][:1] != ("self",):
            yield seen("no-self-parameter", definition(method), name=method.__name__)


def missing_self(evidence: Evidence) -> Iterator[Cause]:
    """A name that Python did not find, and that the method's own object has."""
    crash = evidence.crash
    if crash and isinstance(crash.error, NameError):
        node, owner = getattr(crash.node, "target", crash.node), crash.moment.before.get("self")
        if isinstance(node, ast.Name) and isinstance(owner, Instance) and owner.has(node.id):
            yield seen("missing-self", crash.moment.line, name=node.id)


def lost_for_lack_of_self(evidence: Evidence) -> Iterator[Cause]:
    """A variable that a method sets and never reads, where other lines use `self.` and its name."""
    for moment in evidence.firsts:
        function = moment.statement.function
        match moment.statement.node:
            case ast.Assign([ast.Name(name)], value) if "self" in moment.before:
                is_read = name in read_names(function.node) and code_text(value) != name
                if not is_read and f"self.{name}" in map(
                    code_text, _attributes_beside(moment.line)
                ):
                    yield seen("lost-without-self", moment.line, name=name)


def shared_by_all(evidence: Evidence) -> Iterator[Cause]:
    """A list that is made once, for the class or as a default, and changed through one object."""
    for moment in evidence.moments_with_given:
        for node in moment.statement.every(ast.Attribute):
            owner = moment.value_of(node.value)
            if isinstance(owner, Instance) and _is_changed(moment, node):
                line = _made_once(owner, node.attr)
                if line:
                    yield seen("shared-by-all", line, name=node.attr, kind=owner.kind.__name__)


def second_name(evidence: Evidence) -> Iterator[Cause]:
    """`waiting = self.players`, in a call that then leaves `self.players` shorter."""
    for moment in evidence.firsts:
        match moment.statement.node:
            case ast.Assign([ast.Name(name)], ast.Attribute() as source):
                end = evidence.recording.ends.get(moment.call)
                before = moment.value_of(source)
                after = end and replace(moment, before=end.variables).value_of(source)
                is_shorter = type(before) is type(after) is list and len(after or []) < len(before)
                if is_shorter and name in changed_names(moment.statement.function.nodes):
                    yield seen("second-name", moment.line, name=name, code=code_text(source))


def _is_changed(moment: ExecutedLine, node: ast.Attribute) -> bool:
    """As by `self.cards.append(card)`, `self.cards += [card]` or `self.counts[word] = 1`."""
    user = moment.statement.user_of(node)
    is_stored_in = isinstance(user, ast.Subscript) and is_stored(user)
    is_added_to = isinstance(user, ast.AugAssign) and user.target is node
    is_asked = isinstance(user, ast.Attribute) and changed_names([moment.statement.user_of(user)])
    return bool(is_stored_in or is_added_to or is_asked)


def _made_once(owner: Instance, name: str) -> Line | None:
    """Return the line that makes this list, if it is one list for every object of the class."""
    methods = (each for each in functions_reached(owner.kind) if each in vars(owner.kind).values())
    start = next(filter(None, map(definition, methods)), None)
    if start is None:
        return None
    classes = [node for node in _nodes_beside(start) if isinstance(node, ast.ClassDef)]
    for node in (
        node for each in classes if each.name == owner.kind.__name__ for node in each.body
    ):
        match node:
            case ast.Assign([ast.Name(made)], ast.List() | ast.Dict() | ast.Call()):
                if made == name and name not in owner.fields:
                    return Line(start.filename, node.lineno, owner.kind.__name__)
            case ast.FunctionDef("__init__", arguments):
                pairs = zip(arguments.args[::-1], arguments.defaults[::-1], strict=False)
                once = [a.arg for a, default in pairs if isinstance(default, ast.List | ast.Dict)]
                if any(f"self.{name} = {each}" in map(code_text, node.body) for each in once):
                    return Line(start.filename, node.lineno, "__init__")
    return None


def _attributes_beside(line: Line) -> list[ast.Attribute]:
    return [node for node in _nodes_beside(line) if isinstance(node, ast.Attribute)]


def _nodes_beside(line: Line) -> Iterator[ast.AST]:
    return ast.walk(notebook_cell("".join(linecache.getlines(line.filename))).tree)
