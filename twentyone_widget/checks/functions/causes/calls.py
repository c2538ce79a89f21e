"""Causes in a call, or in what becomes of its result."""

import ast
from collections.abc import Iterator
from types import BuiltinMethodType, FunctionType, MethodType

from twentyone_widget import supplied
from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.checks.functions.causes.cause import Cause, seen
from twentyone_widget.checks.functions.causes.evidence import UNKNOWN, Evidence, ExecutedLine
from twentyone_widget.checks.functions.causes.state import never_used
from twentyone_widget.student_code.reading import (
    called_method,
    called_name,
    changed_names,
    code_text,
    is_stored,
    statement_at,
)
from twentyone_widget.student_code.running import (
    Asked,
    Called,
    Drew,
    Printed,
    Shuffled,
    student_repr,
)

_KINDS = {Card: "a card", Hand: "a hand", Deck: "a deck", int: "a number", str: "text"}
_GIVE_NOTHING = {"print", "append", "sort", "remove"}
_ONLY_GIVE = {"int", "str", "lower", "strip", "max", "sum", "len", "sorted"}
_RETURN_NOTHING = {"dealer_turn", "player_turn", "main"}
_USE_A_VALUE = (ast.Expr, ast.Compare, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.If, ast.While)
_PASS_A_VALUE_ON = (ast.IfExp, ast.Return, ast.FormattedValue, ast.AugAssign, ast.Attribute)


def not_called(evidence: Evidence) -> Iterator[Cause]:
    """A function that is named where its result is needed."""
    for moment in evidence.firsts:
        for node in moment.statement.parts:
            if isinstance(node, ast.Name | ast.Attribute) and _stands_for_its_result(
                evidence, moment, node
            ):
                spare = never_used(evidence, moment)
                is_compared = isinstance(moment.statement.user_of(node), ast.Compare)
                slip = "function-for-variable" if spare and is_compared else "not-called"
                slip = "class-not-called" if isinstance(moment.value_of(node), type) else slip
                yield seen(slip, moment.line, name=code_text(node), spare=spare)


def none_used(evidence: Evidence) -> Iterator[Cause]:
    """A call that gave None, where that None went on to do harm."""
    for moment in evidence.moments:
        for node in moment.statement.every(ast.Call):
            if _gave_none(moment, node) and _is_needed(evidence, moment, node):
                yield _why_none(evidence, moment, node)


def wrong_kinds(evidence: Evidence) -> Iterator[Cause]:
    """Only where the lesson fixes a function's parameters: a student's own may take anything."""
    for moment, call in _fixed_calls(evidence):
        hints = getattr(supplied, call.name).__annotations__
        kinds = [kind for name, kind in hints.items() if kind in _KINDS and name != "return"]
        values = list(call.arguments.values())
        for kind, value in zip(kinds, values, strict=False):
            if _fits(value, kind):
                continue
            if all(any(_fits(other, each) for other in values) for each in kinds):
                yield seen("argument-order", moment.line, wanted=_first_line(call))
            facts = {"name": call.name, "kind": _KINDS[kind], "value": student_repr(value)}
            yield seen("argument-kind", moment.line, **facts)


def dropped(evidence: Evidence) -> Iterator[Cause]:
    """A statement that only works something out."""
    for moment in evidence.firsts:
        match moment.statement.node:
            case ast.Expr(ast.Compare(ops=[ast.Eq()])):
                yield seen("compared-not-assigned", moment.line)
            case ast.Expr(ast.BinOp() | ast.Compare()):
                yield seen("value-dropped", moment.line)
            case ast.Expr(ast.Call(ast.Attribute(attr="draw")) as call) if moment.calls_at(call):
                yield seen("card-dropped", moment.line, code=code_text(call))
            case ast.Expr(ast.Call() as call) if _is_for_its_result(evidence, moment, call):
                yield seen("result-dropped", moment.line, code=code_text(call))


def crossed(evidence: Evidence) -> Iterator[Cause]:
    """A call that the model makes too, with the same arguments in another order."""
    right = [(call.name, _given(call)) for call in evidence.of_the_model.every(Called)]
    in_any_order = [(name, sorted(given)) for name, given in right]
    for moment, call in _fixed_calls(evidence):
        is_right = (call.name, _given(call)) in right
        if not is_right and (call.name, sorted(_given(call))) in in_any_order:
            given = " and ".join(
                f"{name} = {student_repr(v)}" for name, v in call.arguments.items()
            )
            yield seen("values-crossed", moment.line, name=call.name, given=given)


def _stands_for_its_result(evidence: Evidence, moment: ExecutedLine, node: ast.expr) -> bool:
    value = moment.value_of(node)
    if isinstance(node, ast.Attribute) and node.attr in ("lower", "upper", "strip"):
        value = getattr("", node.attr)  # whatever text it belongs to
    is_function = isinstance(value, FunctionType | MethodType | BuiltinMethodType)
    if is_stored(node) or not (is_function or value is Hand or value is Deck):
        return False
    user = moment.statement.user_of(node)
    if isinstance(user, ast.Assign):  # it may be another name for the function
        is_inside = moment.call.name != "<module>" and isinstance(user.targets[0], ast.Name)
        return is_inside and code_text(user.targets[0]) not in moment.statement.function.calls
    if isinstance(user, ast.Call):
        takes_a_value = _name(user) in {*_GIVE_NOTHING, "add", "int", "str", *supplied.__all__}
        if isinstance(node, ast.Attribute) and isinstance(moment.value_of(user.func), FunctionType):
            # A method may be passed on to be called later. Then it runs, and this line is sound.
            ran = [call.code for call in evidence.recording.every(Called)]
            is_at_fault = bool(evidence.crash and evidence.crash.moment.line == moment.line)
            takes_a_value |= is_at_fault or getattr(value, "__code__", None) not in ran
        return node in user.args and takes_a_value
    return is_function and isinstance(user, _USE_A_VALUE + _PASS_A_VALUE_ON)


def _gave_none(moment: ExecutedLine, node: ast.Call) -> bool:
    if moment.calls_at(node):
        return moment.value_of(node) is None
    return _name(node) in _GIVE_NOTHING and isinstance(
        moment.value_of(node.func), BuiltinMethodType
    )


def _is_needed(evidence: Evidence, moment: ExecutedLine, node: ast.Call) -> bool:
    """Whether the None is the exercise's result, or is used as if it were a value."""
    user = moment.statement.user_of(node)
    if isinstance(user, ast.Return):
        is_outermost = moment.call.within is None
        return is_outermost and evidence.exercise.returns is not None
    if isinstance(user, ast.Assign) and code_text(node.func).startswith(
        f"{code_text(user.targets[0])}."
    ):
        return True  # `hand = hand.add(card)` loses the hand
    if isinstance(user, ast.Assign) and isinstance(user.targets[0], ast.Name):
        return _is_used_later(moment, user.targets[0].id)
    return _needs_a_value(user)


def _is_used_later(moment: ExecutedLine, name: str) -> bool:
    later = moment.next
    while later and later.before.get(name, UNKNOWN) is None:
        reads = [node for node in later.statement.every(ast.Name) if node.id == name]
        users = [later.statement.user_of(node) for node in reads if not is_stored(node)]
        if any(_needs_a_value(user) or isinstance(user, ast.Return) for user in users):
            return True
        later = later.next
    return False


def _needs_a_value(user: ast.AST) -> bool:
    """`if winner:` and `winner is None` take None for an answer, and so does a bare call."""
    if isinstance(user, ast.Compare):
        sides = [code_text(side) for side in [user.left, *user.comparators]]
        return "None" not in sides
    harmless = (ast.Expr, ast.If, ast.While, ast.IfExp, ast.BoolOp, ast.UnaryOp, ast.Return)
    return not isinstance(user, (*harmless, ast.ListComp, ast.Lambda))


def _why_none(evidence: Evidence, moment: ExecutedLine, node: ast.Call) -> Cause:
    calls = moment.calls_at(node)
    end = moment.made[calls[0]] if calls else None
    last = statement_at(end.line) if end and calls[0].is_students else None
    if last is None or calls[0].code in evidence.ready:
        slip = "print-returned" if _name(node) == "print" else "none-caught"
        return seen(slip, moment.line, name=_name(node))
    if not last.function.results:
        return seen("helper-no-return", moment.line, name=_name(node))
    call = f"{calls[0].name}({', '.join(_given(calls[0]))})"
    return seen("path-no-return", moment.line, call=call, name=_name(node), last=last.line.number)


def _is_for_its_result(evidence: Evidence, moment: ExecutedLine, node: ast.Call) -> bool:
    """Whether the lesson says that the result matters, or the call was seen to do nothing else."""
    calls, result = moment.calls_at(node), moment.value_of(node)
    if not calls:
        return _name(node) in _ONLY_GIVE
    end = moment.made[calls[0]]
    if end is None or result is None or result is UNKNOWN:
        return False
    if evidence.is_fixed(calls[0]):
        return calls[0].name not in _RETURN_NOTHING
    last = statement_at(end.line) if calls[0].is_students else None
    changes_things = last and (last.function.shared or changed_names(last.function.nodes))
    return not changes_things and _only_works_out_or_asks(moment)


def _only_works_out_or_asks(moment: ExecutedLine) -> bool:
    kinds = {type(event) for event in moment.events}
    return not kinds & {Drew, Shuffled} and (Asked in kinds or Printed not in kinds)


def _fixed_calls(evidence: Evidence) -> Iterator[tuple[ExecutedLine, Called]]:
    for moment in evidence.moments:
        for call in moment.made:
            if evidence.is_fixed(call) and call.name in supplied.__all__:
                yield moment, call


def _fits(value: object, kind: type) -> bool:
    if kind is Hand and isinstance(value, list | tuple):
        return all(isinstance(each, Card) for each in value)
    return isinstance(value, int | float if kind is int else kind)


def _given(call: Called) -> list[str]:
    return [student_repr(value) for value in call.arguments.values()]


def _first_line(call: Called) -> str:
    return f"{call.name}({', '.join(call.arguments)})"


def _name(node: ast.Call) -> str:
    """Of a function or of a method."""
    return called_name(node) or called_method(node) or ""
