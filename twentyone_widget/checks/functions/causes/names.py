"""The finder that explains a `NameError`: why a name had no value."""

import ast
import builtins
from collections.abc import Iterator
from types import FunctionType

from twentyone_widget import cards, supplied
from twentyone_widget.cards.card import RANKS
from twentyone_widget.checks.functions.causes.cause import Cause, seen_cause
from twentyone_widget.checks.functions.causes.evidence import Evidence, ExecutedLine
from twentyone_widget.classic.transcript import RESULTS
from twentyone_widget.student_code.reading import (
    Function,
    called_name,
    functions_in_same_file,
    globals_of,
)
from twentyone_widget.student_code.running import did_you_mean

_WORDS = {*RANKS, *RESULTS, "y", "n", "Manny", "Moe"}  # which students write without quotes
_IMPORTS = {
    **{name: f"import {name}" for name in ("sys", "random", "time", "math", "os", "re")},
    **{name: f"from {cards.__name__} import {name}" for name in cards.__all__},
}


def without_a_value(evidence: Evidence) -> Iterator[Cause]:
    """Find the reason for a `NameError`."""
    crash = evidence.crash
    if not crash or not isinstance(crash.error, NameError):
        return
    node = getattr(crash.node, "target", crash.node)  # in `total += 1`, the name is the target
    if not isinstance(node, ast.Name):
        return
    if isinstance(crash.error, UnboundLocalError):
        yield _not_set_yet(evidence, crash.executed, node.id)
    elif _is_called(crash.executed, node.id):
        yield _no_function(evidence, crash.executed, node.id)
    else:
        yield _no_variable(evidence, crash.executed, node.id)


def _is_called(executed: ExecutedLine, name: str) -> bool:
    return name in map(called_name, ast.walk(executed.statement.node))


def _not_set_yet(evidence: Evidence, executed: ExecutedLine, name: str) -> Cause:
    """Explain a name that is local, because its function assigns to it, but has no value yet."""
    global_names = _global_names(evidence)
    if _is_called(executed, name) and (name in global_names or name in vars(builtins)):
        return seen_cause("name-clash", executed.line, name=name)
    if name in global_names and not callable(global_names[name]):
        return seen_cause("global-assigned", executed.line, name=name)
    return seen_cause("no-value-yet", executed.line, name=name)


def _no_function(evidence: Evidence, executed: ExecutedLine, name: str) -> Cause:
    for function in functions_in_same_file(executed.line):
        if function.name == name:
            is_nested = function.outer and function.outer is not executed.statement.function
            entry = "nested-def" if is_nested else "above-def"
            return seen_cause(entry, executed.line, name=name, definition=function.node.lineno)
    for kind in (cards.Hand, cards.Deck):
        if isinstance(vars(kind).get(name), FunctionType):
            return seen_cause("is-a-method", executed.line, name=name, kind=kind.__name__.lower())
    earlier_exercises = [exercise.name for exercise in evidence.exercise.builds_on]
    if name in earlier_exercises and executed.line.is_in_a_cell:
        return seen_cause("cell-not-run", executed.line, name=name)
    if name in supplied.__all__:
        statement = f"from {supplied.__name__} import {name}"
        return seen_cause("missing-import", executed.line, name=name, statement=statement)
    return _unknown_name(evidence, executed, name)


def _no_variable(evidence: Evidence, executed: ExecutedLine, name: str) -> Cause:
    functions = [line.statement.function for line in evidence.executed_lines]
    functions += functions_in_same_file(executed.line)
    owner = next((function.name for function in functions if name in function.locals), None)
    if owner and name not in _IMPORTS:
        variables = _list_of_variables(executed.statement.function)
        return seen_cause(
            "others-local", executed.line, name=name, owner=owner, variables=variables
        )
    if name in _WORDS:
        return seen_cause("needs-quotes", executed.line, name=name)
    return _unknown_name(evidence, executed, name)


def _unknown_name(evidence: Evidence, executed: ExecutedLine, name: str) -> Cause:
    if name in _IMPORTS:
        return seen_cause("missing-import", executed.line, name=name, statement=_IMPORTS[name])
    public = [other for other in _global_names(evidence) if not other.startswith("_")]
    known = [*executed.before, *public, "True", "False", "None", "print", "input"]
    similar = did_you_mean(name, known, cutoff=0.75)
    variables = _list_of_variables(executed.statement.function)
    return seen_cause(
        "unknown-name", executed.line, name=name, similar=similar, variables=variables
    )


def _global_names(evidence: Evidence) -> dict[str, object]:
    """Return the global names of the student's notebook or script."""
    top_level = [line for line in evidence.executed_lines if line.call.name == "<module>"]
    return top_level[-1].before if top_level else globals_of(evidence.failure.function)


def _list_of_variables(function: Function) -> str:
    """Return a sentence that lists a function's local variables, if it has any."""
    names = dict.fromkeys([*function.parameters, *(node.id for node in function.names)])
    variables = ", ".join(f"`{name}`" for name in names if name in function.locals)
    return f" `{function.name}` has only these variables: {variables}." if variables else ""
