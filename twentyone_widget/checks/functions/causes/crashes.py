"""Finders that turn beginners' most common errors into advice on what to do next."""

import ast
from collections.abc import Iterator
from types import FunctionType, ModuleType

from twentyone_widget import supplied
from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.checks.functions.causes.cause import Cause, seen_cause
from twentyone_widget.checks.functions.causes.evidence import UNKNOWN, Crash, Evidence
from twentyone_widget.student_code.reading import (
    called_name,
    code_text,
    globals_of,
    is_students_object,
)
from twentyone_widget.student_code.running import student_repr


def bad_call(evidence: Evidence) -> Iterator[Cause]:
    """Find a call or an attribute that cannot work as it is written."""
    crash = evidence.crash
    if crash and isinstance(crash.error, AttributeError):
        yield from _no_such_attribute(evidence, crash, crash.error)
    if crash and isinstance(crash.error, TypeError) and isinstance(crash.node, ast.Call):
        yield from _impossible_call(crash, crash.node)


def misplaced_bracket(evidence: Evidence) -> Iterator[Cause]:
    """Find `hand_value(hand < 17)` written for `hand_value(hand) < 17`."""
    crash = evidence.crash
    if crash and isinstance(crash.node, ast.Compare):
        name = called_name(crash.executed.statement.parent_of(crash.node))
        if name in supplied.__all__:
            yield seen_cause("misplaced-bracket", crash.executed.line, name=name)


def wrong_operands(evidence: Evidence) -> Iterator[Cause]:
    """Find a card, a hand or text that is used where a number is needed."""
    crash = evidence.crash
    if crash is None or not isinstance(crash.error, TypeError | ValueError):
        return
    values = {
        code_text(operand): crash.executed.value_of(operand) for operand in _operands(crash.node)
    }
    kinds = [type(value) for value in values.values()]
    for code, value in values.items():
        entry = _misuse_of_text(crash, kinds) if type(value) is str else None
        if isinstance(value, Card | Hand):
            entry = _misuse_of_cards(type(value), kinds, evidence.exercise.name)
        if entry:
            yield seen_cause(entry, crash.executed.line, code=code, value=student_repr(value))


def missing_item(evidence: Evidence) -> Iterator[Cause]:
    """Find a key that is not in its dict, or an index outside its list."""
    crash = evidence.crash
    if crash and isinstance(crash.node, ast.Subscript):
        name = code_text(crash.node.value)
        owner = crash.executed.value_of(crash.node.value)
        if isinstance(crash.error, KeyError) and crash.error.args:
            key = student_repr(crash.error.args[0])
            yield seen_cause("no-entry", crash.executed.line, name=name, key=key)
        elif isinstance(crash.error, IndexError) and isinstance(owner, Hand | list) and owner:
            yield seen_cause("past-the-end", crash.executed.line, name=name, last=len(owner) - 1)


def _misuse_of_text(crash: Crash, kinds: list[type]) -> str | None:
    if isinstance(crash.error, ValueError):
        return "not-digits" if called_name(crash.node) == "int" else None
    return "text-and-number" if int in kinds else None


def _misuse_of_cards(kind: type, kinds: list[type], exercise: str) -> str:
    """Return the entry in seen.toml. It never tells a student to call their own exercise."""
    if kinds == [Hand, Card]:
        return "card-added-with-plus"
    if str in kinds:
        return "joined-to-text"
    if kind is Card:
        return "card-for-rank" if exercise == "card_value" else "card-for-number"
    return "hand-for-cards" if exercise in ("low_total", "hand_value") else "hand-for-number"


def _impossible_call(crash: Crash, call: ast.Call) -> Iterator[Cause]:
    executed = crash.executed
    name = code_text(call.func)
    function = executed.value_of(call.func)
    if function is not UNKNOWN and not callable(function):
        is_global = name.isidentifier() and executed.is_global(name)
        entry = "function-replaced" if is_global else "not-a-function"
        yield seen_cause(entry, executed.line, name=name, value=student_repr(function))
    elif function is Hand:
        yield seen_cause("hand-made-wrongly", executed.line)
    elif name.startswith(("Hand.", "Deck.")):
        yield seen_cause("class-for-object", executed.line, kind=name[:4], call=name.lower())
    elif isinstance(function, FunctionType) and not executed.calls_at(call):
        yield from _wrong_number_of_arguments(crash, call, function)


def _no_such_attribute(evidence: Evidence, crash: Crash, error: AttributeError) -> Iterator[Cause]:
    student_globals = globals_of(evidence.failure.function)
    if not isinstance(crash.node, ast.Attribute) or crash.node.attr != error.name:
        return
    line = crash.executed.line
    code = code_text(crash.node.value)
    owner = error.obj
    if isinstance(student_globals.get(error.name), FunctionType):
        yield seen_cause("not-a-method", line, name=error.name)
    elif isinstance(owner, Card | Hand | Deck):
        facts = {"kind": type(owner).__name__.lower(), "members": _members_of(owner)}
        yield seen_cause("no-method", line, code=code, name=error.name, **facts)
    elif is_students_object(owner) and not isinstance(owner, type | ModuleType):
        names = [*vars(owner), *vars(type(owner))]
        members = ", ".join(f"`{name}`" for name in names if not name.startswith("_"))
        facts = {"kind": f"`{type(owner).__name__}`", "members": members or "nothing yet"}
        yield seen_cause("no-method", line, code=code, name=error.name, **facts)
    elif owner is not None:
        yield seen_cause(
            "no-attribute", line, code=code, name=error.name, value=student_repr(owner)
        )


def _members_of(owner: Card | Hand | Deck) -> str:
    if isinstance(owner, Card):
        return "`rank` and `suit`"
    members = vars(type(owner)).items()
    methods = [name for name, value in members if isinstance(value, FunctionType)]
    return ", ".join(f"`{name}()`" for name in methods if not name.startswith("_"))


def _wrong_number_of_arguments(
    crash: Crash, call: ast.Call, function: FunctionType
) -> Iterator[Cause]:
    code = function.__code__
    count = len(call.args) + len(call.keywords)
    names = code.co_varnames[: code.co_argcount]
    if isinstance(call.func, ast.Attribute):  # a method, whose first parameter is for its object
        names = names[1:]
    needed = len(names) - len(function.__defaults__ or ())
    is_plain = not any(isinstance(argument, ast.Starred) for argument in call.args)
    if is_plain and not needed <= count <= len(names):
        signature = f"{function.__name__}({', '.join(names)})"
        yield seen_cause("argument-count", crash.executed.line, signature=signature, count=count)


def _operands(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.BinOp(left, _, right) | ast.AugAssign(left, _, right):
            return [left, right]
        case ast.Compare(left, _, others):
            return [left, *others]
        case ast.Call(args=arguments) if called_name(node) in ("int", "float", "sum", "max"):
            return arguments
    return []
