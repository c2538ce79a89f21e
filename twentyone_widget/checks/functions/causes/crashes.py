"""Python's commonest errors here, each turned into the next step."""

import ast
from collections.abc import Iterator
from types import FunctionType, ModuleType

from twentyone_widget import supplied
from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.checks.functions.causes.cause import Cause, seen
from twentyone_widget.checks.functions.causes.evidence import UNKNOWN, Crash, Evidence
from twentyone_widget.student_code.reading import (
    called_name,
    code_text,
    globals_of,
    is_students_object,
)
from twentyone_widget.student_code.running import student_repr


def bad_call(evidence: Evidence) -> Iterator[Cause]:
    """A call that could not be made as it is written."""
    crash = evidence.crash
    if crash and isinstance(crash.error, AttributeError):
        yield from _no_such_attribute(evidence, crash, crash.error)
    if crash and isinstance(crash.error, TypeError) and isinstance(crash.node, ast.Call):
        yield from _not_callable_so(crash, crash.node)


def misplaced_bracket(evidence: Evidence) -> Iterator[Cause]:
    crash = evidence.crash
    if crash and isinstance(crash.node, ast.Compare):
        name = called_name(crash.moment.statement.user_of(crash.node))
        if name in supplied.__all__:
            yield seen("misplaced-bracket", crash.moment.line, name=name)


def wrong_operands(evidence: Evidence) -> Iterator[Cause]:
    """A card, a hand or some text, where a number is needed."""
    crash = evidence.crash
    if crash is None or not isinstance(crash.error, TypeError | ValueError):
        return
    values = {code_text(each): crash.moment.value_of(each) for each in _operands(crash.node)}
    kinds = [type(value) for value in values.values()]
    for code, value in values.items():
        name = _misuse_of_text(crash, kinds) if type(value) is str else None
        if isinstance(value, Card | Hand):
            name = _misuse_of_cards(type(value), kinds, evidence.exercise.name)
        if name:
            yield seen(name, crash.moment.line, code=code, value=student_repr(value))


def missing_item(evidence: Evidence) -> Iterator[Cause]:
    crash = evidence.crash
    if crash and isinstance(crash.node, ast.Subscript):
        name, owner = code_text(crash.node.value), crash.moment.value_of(crash.node.value)
        if isinstance(crash.error, KeyError) and crash.error.args:
            yield seen(
                "no-entry", crash.moment.line, name=name, key=student_repr(crash.error.args[0])
            )
        elif isinstance(crash.error, IndexError) and isinstance(owner, Hand | list) and owner:
            yield seen("past-the-end", crash.moment.line, name=name, last=len(owner) - 1)


def _misuse_of_text(crash: Crash, kinds: list[type]) -> str | None:
    if isinstance(crash.error, ValueError):
        return "not-digits"
    return "text-and-number" if int in kinds else None


def _misuse_of_cards(kind: type, kinds: list[type], exercise: str) -> str:
    """The advice never names the function that the student is writing."""
    if kinds == [Hand, Card]:
        return "card-added-with-plus"
    if str in kinds:
        return "joined-to-text"
    if kind is Card:
        return "card-for-rank" if exercise == "card_value" else "card-for-number"
    return "hand-for-cards" if exercise in ("low_total", "hand_value") else "hand-for-number"


def _not_callable_so(crash: Crash, call: ast.Call) -> Iterator[Cause]:
    moment, name = crash.moment, code_text(call.func)
    function = moment.value_of(call.func)
    if function is not UNKNOWN and not callable(function):
        is_global = name.isidentifier() and moment.is_global(name)
        slip = "function-replaced" if is_global else "not-a-function"
        yield seen(slip, moment.line, name=name, value=student_repr(function))
    elif function is Hand:
        yield seen("hand-made-wrongly", moment.line)
    elif name.startswith(("Hand.", "Deck.")):
        yield seen("class-for-object", moment.line, kind=name[:4], own=name.lower())
    elif isinstance(function, FunctionType) and not moment.calls_at(call):
        yield from _wrong_number_of_arguments(crash, call, function)


def _no_such_attribute(evidence: Evidence, crash: Crash, error: AttributeError) -> Iterator[Cause]:
    outside = globals_of(evidence.failure.function)
    if not isinstance(crash.node, ast.Attribute) or crash.node.attr != error.name:
        return
    line, code, owner = crash.moment.line, code_text(crash.node.value), error.obj
    if isinstance(outside.get(error.name), FunctionType):
        yield seen("not-a-method", line, name=error.name)
    elif isinstance(owner, Card | Hand | Deck):
        facts = {"kind": type(owner).__name__.lower(), "offers": _offers(owner)}
        yield seen("no-method", line, code=code, name=error.name, **facts)
    elif is_students_object(owner) and not isinstance(owner, type | ModuleType):
        has = [name for name in [*vars(owner), *vars(type(owner))] if not name.startswith("_")]
        facts = {"kind": type(owner).__name__, "offers": ", ".join(has) or "nothing yet"}
        yield seen("no-method", line, code=code, name=error.name, **facts)
    elif owner is not None:
        yield seen("no-attribute", line, code=code, name=error.name, value=student_repr(owner))


def _offers(owner: Card | Hand | Deck) -> str:
    if isinstance(owner, Card):
        return "rank and suit"
    members = vars(type(owner)).items()
    methods = [name for name, value in members if isinstance(value, FunctionType)]
    return ", ".join(f"{name}()" for name in methods if not name.startswith("_"))


def _wrong_number_of_arguments(
    crash: Crash, call: ast.Call, function: FunctionType
) -> Iterator[Cause]:
    code, given = function.__code__, len(call.args) + len(call.keywords)
    names = code.co_varnames[: code.co_argcount]
    if isinstance(call.func, ast.Attribute):  # a method, whose first parameter is for its object
        names = names[1:]
    needed = len(names) - len(function.__defaults__ or ())
    is_plain = not any(isinstance(each, ast.Starred) for each in call.args)
    if is_plain and not needed <= given <= len(names):
        wanted = f"{function.__name__}({', '.join(names)})"
        yield seen("argument-count", crash.moment.line, wanted=wanted, given=given)


def _operands(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.BinOp(left, _, right) | ast.AugAssign(left, _, right):
            return [left, right]
        case ast.Compare(left, _, others):
            return [left, *others]
        case ast.Call(args=arguments) if called_name(node) in ("int", "float", "sum", "max"):
            return arguments
    return []
