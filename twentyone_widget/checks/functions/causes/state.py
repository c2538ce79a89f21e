"""Causes in where a value lives: a global, a default, a second deck, a parameter."""

import ast
import dis
from collections.abc import Iterator
from dataclasses import replace
from types import ModuleType

from twentyone_widget.cards import Deck, Hand
from twentyone_widget.checks.functions.causes.cause import Cause, seen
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
from twentyone_widget.student_code.running import Called, definition, student_repr


def kept_in_a_global(evidence: Evidence) -> Iterator[Cause]:
    """A global that the code changes, and reads before it has given it a fresh value."""
    now = globals_of(evidence.failure.function)
    changed: set[str] = set()
    for moment in evidence.firsts:
        function = moment.statement.function
        changed |= function.shared | (changed_names(moment.statement.parts) - function.own)
    for moment, name, value in _inherited(evidence):
        has_grown = isinstance(value, Hand) and value != now.get(name, value)
        if (name in changed or has_grown) and not isinstance(value, Deck):
            is_known = evidence.is_of_the_failure
            start = f" This one started with {student_repr(value)}." if is_known else ""
            spare = never_used(evidence, moment)
            yield seen("global-changed", moment.line, name=name, start=start, spare=spare)


def kept_in_a_default(evidence: Evidence) -> Iterator[Cause]:
    for moment in evidence.firsts:
        function = moment.statement.function
        arguments = function.node.args
        for argument, default in zip(arguments.args[::-1], arguments.defaults[::-1], strict=False):
            is_an_object = isinstance(default, ast.List | ast.Dict | ast.Set | ast.Call)
            grown = [node.target for node in function.nodes if isinstance(node, ast.AugAssign)]
            changed = changed_names(function.nodes) | set(map(root_name, grown))
            if is_an_object and argument.arg in changed:
                line = replace(moment.line, number=function.node.lineno)
                yield seen("default-kept", line, name=argument.arg, default=code_text(default))


def stale_global(evidence: Evidence) -> Iterator[Cause]:
    """A hand or a deck from another cell, or a global where a variable of its kind goes unused."""
    for moment, name, value in _inherited(evidence):
        unused = [moment.before.get(each) for each in _unused(evidence, moment)]
        has_a_twin = type(value) in map(type, unused) and not name.isupper()
        if isinstance(value, Hand | Deck) or has_a_twin:
            spare = never_used(evidence, moment)
            yield seen(
                "global-read", moment.line, name=name, value=student_repr(value), spare=spare
            )


def decks(evidence: Evidence) -> Iterator[Cause]:
    calls = [event for event in evidence.events if isinstance(event, Called)]
    made = [call for call in calls if call.code is Deck.__init__.__code__]
    given = dict(zip(evidence.exercise.parameters, evidence.failure.model.case.args, strict=False))
    if made and "deck" in given:
        yield seen("own-deck", made[0].line)
    elif made and "seed" in given and made[0].arguments["seed"] != given["seed"]:
        used = made[0].arguments["seed"]
        words = "no seed" if used is None else f"the seed {student_repr(used)}"
        yield seen("fixed-seed", made[0].line, used=words, seed=given["seed"])
    elif len(made) > 1:
        yield seen("new-deck", made[1].line)


def parameter_order(evidence: Evidence) -> Iterator[Cause]:
    wanted = evidence.exercise.parameters
    for outermost in evidence.recording.every(Called)[:1]:
        theirs = list(outermost.arguments)
        if theirs != wanted and sorted(theirs) == sorted(wanted):
            first_line = f"{evidence.exercise.name}({', '.join(wanted)})"
            yield seen("parameter-order", definition(evidence.failure.function), wanted=first_line)


def parameter_replaced(evidence: Evidence) -> Iterator[Cause]:
    """A parameter that gets a fresh value before it is read."""
    for moment in evidence.firsts:
        match moment.statement.node:
            case ast.Assign([ast.Name(name)], value) if name in moment.call.arguments:
                is_fresh = isinstance(value, ast.Constant) or code_text(value) == "Hand()"
                mentions = [each for each in moment.statement.function.names if each.id == name]
                if is_fresh and is_stored(mentions[0]):
                    yield seen("parameter-replaced", moment.line, name=name)


def never_used(evidence: Evidence, moment: ExecutedLine) -> str:
    """A remark on a variable that is never read, which is often the one that was meant."""
    function = moment.statement.function
    for name in _unused(evidence, moment):
        kind = "parameter" if name in function.parameters else "variable"
        return f" {function.name} never uses its {kind} {name}."
    return ""


def _unused(evidence: Evidence, moment: ExecutedLine) -> list[str]:
    function = moment.statement.function
    if function.name == TOP_LEVEL:  # whose variables are there for its functions
        return []
    needless = {"self", "cls", "_"} | _not_needed(evidence) | _counters(function)
    return sorted(function.locals - read_names(function.node) - needless)


def _counters(function: Function) -> set[str]:
    """The `i` of `for i in range(2)` need not be used."""
    loops = [node for node in function.nodes if isinstance(node, ast.For | ast.comprehension)]
    return {code_text(loop.target) for loop in loops if called_name(loop.iter) == "range"}


def _not_needed(evidence: Evidence) -> set[str]:
    """The parameters that the model does not use either."""
    steps = dis.get_instructions(evidence.exercise.model)
    return set(evidence.exercise.parameters) - {step.argval for step in steps}


def _inherited(evidence: Evidence) -> Iterator[tuple[ExecutedLine, str, object]]:
    """Each use of a global's value that this run did not itself put there."""
    fresh: set[str] = set()
    for moment in evidence.firsts:
        names = [node for node in moment.statement.every(ast.Name) if node.id not in fresh]
        updated = _updated_by(moment.statement.node)
        for node in names:
            value = moment.call.outside.get(node.id, UNKNOWN)
            is_read = not is_stored(node) and node.id != updated
            if is_read and _is_data(value) and moment.is_global(node.id):
                yield moment, node.id, value
        fresh |= _started_afresh(moment, names)


def _is_data(value: object) -> bool:
    return value is not UNKNOWN and not callable(value) and not isinstance(value, ModuleType)


def _started_afresh(moment: ExecutedLine, names: list[ast.Name]) -> set[str]:
    match moment.statement.node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "clear"))):
            return {name}
        case ast.Assign() | ast.For():
            stored = {node.id for node in names if is_stored(node)}
            read = {node.id for node in names if not is_stored(node)}
            is_top_level = moment.call.name == "<module>"
            return {name for name in stored - read if is_top_level or moment.is_global(name)}
    return set()


def _updated_by(statement: ast.stmt) -> str | None:
    """A count or a log that is only ever added to changes no answer."""
    match statement:
        case ast.Assign([target]) | ast.AugAssign(target):
            return root_name(target)
        case ast.Expr(
            ast.Call(ast.Attribute(ast.Name(name), "append" | "add" | "extend" | "clear"))
        ):
            return name
    return None
