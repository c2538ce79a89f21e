"""Finders for causes in where a value is kept: a global, a default, a deck or a parameter."""

import ast
import dis
from collections.abc import Iterator
from dataclasses import replace
from types import ModuleType

from twentyone_widget.cards import Deck, Hand
from twentyone_widget.checks.functions.causes.cause import Cause, seen_cause
from twentyone_widget.checks.functions.causes.evidence import UNKNOWN, Evidence, ExecutedLine
from twentyone_widget.student_code.reading import (
    TOP_LEVEL,
    Function,
    called_name,
    changed_names,
    code_text,
    globals_of,
    is_stored,
    read_names,
    root_name,
)
from twentyone_widget.student_code.running import Called, definition_line, student_repr


def kept_in_a_global(evidence: Evidence) -> Iterator[Cause]:
    """Find a global variable that the code changes, and reads without resetting it first."""
    now = globals_of(evidence.failure.function)
    changed: set[str] = set()
    for executed in evidence.first_executions:
        function = executed.statement.function
        changed |= function.assigned_globals | (
            changed_names(executed.statement.parts) - function.visible_locals
        )
    for executed, name, value in _globals_from_before(evidence):
        has_grown = isinstance(value, Hand) and value != now.get(name, value)
        if (name in changed or has_grown) and not isinstance(value, Deck):
            start = ""
            if evidence.failed_again:
                start = f" This call started with {student_repr(value)}."
            unused_remark = unused_variable_remark(evidence, executed)
            yield seen_cause(
                "global-changed", executed.line, name=name, start=start, unused=unused_remark
            )


def kept_in_a_default(evidence: Evidence) -> Iterator[Cause]:
    """Find a default argument, such as `cards=[]`, that the function changes."""
    for executed in evidence.first_executions:
        function = executed.statement.function
        arguments = function.node.args
        for argument, default in zip(arguments.args[::-1], arguments.defaults[::-1], strict=False):
            is_an_object = isinstance(default, ast.List | ast.Dict | ast.Set | ast.Call)
            grown = [node.target for node in function.nodes if isinstance(node, ast.AugAssign)]
            changed = changed_names(function.nodes) | set(map(root_name, grown))
            if is_an_object and argument.arg in changed:
                line = replace(executed.line, number=function.node.lineno)
                yield seen_cause(
                    "default-kept", line, name=argument.arg, default=code_text(default)
                )


def stale_global(evidence: Evidence) -> Iterator[Cause]:
    """Find a global that is read by mistake, in place of a parameter or a local variable.

    That is any global hand or deck, or a global of the same type as a local that is never used.
    """
    for executed, name, value in _globals_from_before(evidence):
        unused_values = [executed.before.get(local) for local in _unused(evidence, executed)]
        is_like_an_unused_local = type(value) in map(type, unused_values) and not name.isupper()
        if isinstance(value, Hand | Deck) or is_like_an_unused_local:
            unused_remark = unused_variable_remark(evidence, executed)
            yield seen_cause(
                "global-read",
                executed.line,
                name=name,
                value=student_repr(value),
                unused=unused_remark,
            )


def wrong_deck(evidence: Evidence) -> Iterator[Cause]:
    """Find a deck that should not have been made, or that was made from the wrong seed."""
    calls = [event for event in evidence.events if isinstance(event, Called)]
    made = [call for call in calls if call.code is Deck.__init__.__code__]
    given = dict(
        zip(evidence.exercise.parameters, evidence.failure.expected.case.args, strict=False)
    )
    if made and "deck" in given:
        yield seen_cause("own-deck", made[0].line)
    elif made and "seed" in given and made[0].arguments["seed"] != given["seed"]:
        used = made[0].arguments["seed"]
        description = "no seed" if used is None else f"the seed {student_repr(used)}"
        yield seen_cause("fixed-seed", made[0].line, used=description, seed=given["seed"])
    elif len(made) > 1:
        yield seen_cause("new-deck", made[1].line)


def parameter_order(evidence: Evidence) -> Iterator[Cause]:
    """Find an exercise that has the right parameters in the wrong order."""
    expected = evidence.exercise.parameters
    for outermost in evidence.recording.every(Called)[:1]:
        actual = list(outermost.arguments)
        if actual != expected and sorted(actual) == sorted(expected):
            signature = f"{evidence.exercise.name}({', '.join(expected)})"
            yield seen_cause(
                "parameter-order", definition_line(evidence.failure.function), signature=signature
            )


def parameter_replaced(evidence: Evidence) -> Iterator[Cause]:
    """Find a parameter that gets a new value before it is read."""
    for executed in evidence.first_executions:
        match executed.statement.node:
            case ast.Assign([ast.Name(name)], value) if name in executed.call.arguments:
                is_fresh = isinstance(value, ast.Constant) or code_text(value) == "Hand()"
                mentions = [node for node in executed.statement.function.names if node.id == name]
                if is_fresh and is_stored(mentions[0]):
                    yield seen_cause("parameter-replaced", executed.line, name=name)


def unused_variable_remark(evidence: Evidence, executed: ExecutedLine) -> str:
    """Return a sentence on a variable that is never read. It is often the one that was meant."""
    function = executed.statement.function
    unused = _unused(evidence, executed)
    if not unused:
        return ""
    kind = "parameter" if unused[0] in function.parameters else "variable"
    return f" `{function.name}` never uses its {kind} `{unused[0]}`."


def _unused(evidence: Evidence, executed: ExecutedLine) -> list[str]:
    """Return the local variables that this line's function should read and never does."""
    function = executed.statement.function
    if function.name == TOP_LEVEL:  # a script's functions may read its variables
        return []
    needless = {"self", "cls", "_"} | _unused_by_the_model(evidence) | _counters(function)
    return sorted(function.locals - read_names(function.node) - needless)


def _counters(function: Function) -> set[str]:
    """Return variables such as the `i` of `for i in range(2)`, which need not be used."""
    loops = [node for node in function.nodes if isinstance(node, ast.For | ast.comprehension)]
    return {code_text(loop.target) for loop in loops if called_name(loop.iter) == "range"}


def _unused_by_the_model(evidence: Evidence) -> set[str]:
    instructions = dis.get_instructions(evidence.exercise.model)
    return set(evidence.exercise.parameters) - {instruction.argval for instruction in instructions}


def _globals_from_before(evidence: Evidence) -> Iterator[tuple[ExecutedLine, str, object]]:
    """Yield each read of a global whose value is from before this run: its line, name and value."""
    fresh: set[str] = set()
    for executed in evidence.first_executions:
        names = [node for node in executed.statement.every(ast.Name) if node.id not in fresh]
        updated = _updated_by(executed.statement.node)
        for node in names:
            value = executed.call.global_variables.get(node.id, UNKNOWN)
            is_read = not is_stored(node) and node.id != updated
            if is_read and _is_data(value) and executed.is_global(node.id):
                yield executed, node.id, value
        fresh |= _reset_by(executed, names)


def _is_data(value: object) -> bool:
    return value is not UNKNOWN and not callable(value) and not isinstance(value, ModuleType)


def _reset_by(executed: ExecutedLine, names: list[ast.Name]) -> set[str]:
    """Return the globals that this line gives a value which does not depend on their old one."""
    match executed.statement.node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "clear"))):
            return {name}
        case ast.Assign() | ast.For():
            stored = {node.id for node in names if is_stored(node)}
            read = {node.id for node in names if not is_stored(node)}
            is_top_level = executed.call.name == "<module>"
            return {name for name in stored - read if is_top_level or executed.is_global(name)}
    return set()


def _updated_by(statement: ast.stmt) -> str | None:
    """Return the variable that this statement only updates, such as a count or a log.

    Reading a global only to update it cannot change an answer.
    """
    match statement:
        case ast.Assign([target]) | ast.AugAssign(target):
            return root_name(target)
        case ast.Expr(
            ast.Call(ast.Attribute(ast.Name(name), "append" | "add" | "extend" | "clear"))
        ):
            return name
    return None
