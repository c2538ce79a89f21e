"""Why a name had no value."""

import ast
import builtins
from collections.abc import Iterator
from types import FunctionType

from twentyone_widget import cards, supplied
from twentyone_widget.cards.card import RANKS
from twentyone_widget.checks.functions.causes.cause import Cause, seen
from twentyone_widget.checks.functions.causes.evidence import Evidence, ExecutedLine
from twentyone_widget.classic.transcript import RESULTS
from twentyone_widget.student_code.reading import (
    Function,
    called_name,
    functions_beside,
    globals_of,
)
from twentyone_widget.student_code.running import did_you_mean

_WORDS = {*RANKS, *RESULTS, "y", "n", "Manny", "Moe"}
_IMPORTS = {
    **{name: f"import {name}" for name in ("sys", "random", "time", "math", "os", "re")},
    **{name: f"from {cards.__name__} import {name}" for name in cards.__all__},
}


def without_a_value(evidence: Evidence) -> Iterator[Cause]:
    crash = evidence.crash
    if crash and isinstance(crash.error, NameError):
        node = getattr(crash.node, "target", crash.node)  # of `total += 1`
        if isinstance(node, ast.Name) and isinstance(crash.error, UnboundLocalError):
            yield _not_set_yet(evidence, crash.moment, node.id)
        elif isinstance(node, ast.Name) and _is_called(crash.moment, node.id):
            yield _no_function(evidence, crash.moment, node.id)
        elif isinstance(node, ast.Name):
            yield _no_variable(evidence, crash.moment, node.id)


def _is_called(moment: ExecutedLine, name: str) -> bool:
    return name in map(called_name, ast.walk(moment.statement.node))


def _not_set_yet(evidence: Evidence, moment: ExecutedLine, name: str) -> Cause:
    """The function assigns to the name somewhere, which makes it one of its own variables."""
    outside = _outside(evidence)
    if _is_called(moment, name) and (name in outside or name in vars(builtins)):
        return seen("name-clash", moment.line, name=name)
    if name in outside and not callable(outside[name]):
        return seen("global-assigned", moment.line, name=name)
    return seen("no-value-yet", moment.line, name=name)


def _no_function(evidence: Evidence, moment: ExecutedLine, name: str) -> Cause:
    for function in functions_beside(moment.line):
        if function.name == name:
            is_nested = function.outer and function.outer is not moment.statement.function
            slip = "nested-def" if is_nested else "above-def"
            return seen(slip, moment.line, name=name, definition=function.node.lineno)
    for kind in (cards.Hand, cards.Deck):
        if isinstance(vars(kind).get(name), FunctionType):
            return seen("is-a-method", moment.line, name=name, kind=kind.__name__.lower())
    if name in [each.name for each in evidence.exercise.builds_on]:
        return seen("cell-not-run", moment.line, name=name)
    if name in supplied.__all__:
        statement = f"from {supplied.__name__} import {name}"
        return seen("missing-import", moment.line, name=name, statement=statement)
    return _unknown(evidence, moment, name)


def _no_variable(evidence: Evidence, moment: ExecutedLine, name: str) -> Cause:
    function = moment.statement.function
    ran = dict.fromkeys(each.statement.function for each in evidence.moments)
    owners = [each.name for each in [*ran, *functions_beside(moment.line)] if name in each.locals]
    if owners and name not in _IMPORTS:
        own = _own_variables(function)
        return seen("others-local", moment.line, name=name, owner=owners[0], own=own)
    if name in _WORDS:
        return seen("needs-quotes", moment.line, name=name)
    return _unknown(evidence, moment, name)


def _unknown(evidence: Evidence, moment: ExecutedLine, name: str) -> Cause:
    if name in _IMPORTS:
        return seen("missing-import", moment.line, name=name, statement=_IMPORTS[name])
    theirs = [each for each in _outside(evidence) if not each.startswith("_")]
    known = [*moment.before, *theirs, "True", "False", "None", "print", "input"]
    similar, own = did_you_mean(name, known, cutoff=0.75), _own_variables(moment.statement.function)
    return seen("unknown-name", moment.line, name=name, similar=similar, own=own)


def _outside(evidence: Evidence) -> dict[str, object]:
    """The names in the student's notebook. A script's are those of its top level."""
    top_level = [each for each in evidence.moments if each.call.name == "<module>"]
    return top_level[-1].before if top_level else globals_of(evidence.failure.function)


def _own_variables(function: Function) -> str:
    names = dict.fromkeys([*function.parameters, *(each.id for each in function.names)])
    own = [name for name in names if name in function.locals]
    return f" {function.name} has only these variables: {', '.join(own)}." if own else ""
