"""Finders for causes in a call, or in what is done with its result."""

import ast
from collections.abc import Iterator
from types import BuiltinMethodType, FunctionType, MethodType

from twentyone_widget import supplied
from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.checks.functions.causes.cause import Cause, seen_cause
from twentyone_widget.checks.functions.causes.evidence import UNKNOWN, Evidence, ExecutedLine
from twentyone_widget.checks.functions.causes.state import unused_variable_remark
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

_TYPE_NAMES = {Card: "a card", Hand: "a hand", Deck: "a deck", int: "a number", str: "text"}
_BUILTINS_WITHOUT_A_RESULT = {"print", "append", "sort", "remove"}
_BUILTINS_WITH_ONLY_A_RESULT = {"int", "str", "lower", "strip", "max", "sum", "len", "sorted"}
_EXERCISES_WITHOUT_A_RESULT = {"dealer_turn", "player_turn", "main"}
_NEVER_TAKE_A_FUNCTION = {*_BUILTINS_WITHOUT_A_RESULT, "add", "int", "str", *supplied.__all__}
# A function's name inside one of these nodes was surely meant to be a call.
_USE_A_VALUE = (ast.Expr, ast.Compare, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.If, ast.While)
_PASS_A_VALUE_ON = (ast.IfExp, ast.Return, ast.FormattedValue, ast.AugAssign, ast.Attribute)


def not_called(evidence: Evidence) -> Iterator[Cause]:
    """Find a function that is only named where its result is needed."""
    for executed in evidence.first_executions:
        for node in executed.statement.parts:
            if not isinstance(node, ast.Name | ast.Attribute):
                continue
            if not _is_used_as_a_value(evidence, executed, node):
                continue
            unused = unused_variable_remark(evidence, executed)
            if isinstance(executed.value_of(node), type):
                entry = "class-not-called"
            elif unused and isinstance(executed.statement.parent_of(node), ast.Compare):
                entry = "function-for-variable"
            else:
                entry = "not-called"
            yield seen_cause(entry, executed.line, name=code_text(node), unused=unused)


def none_used(evidence: Evidence) -> Iterator[Cause]:
    """Find a call that gave None, where that None was then used as a value."""
    for executed in evidence.executed_lines:
        for node in executed.statement.every(ast.Call):
            if _gave_none(executed, node) and _is_needed(evidence, executed, node):
                yield from _why_none(evidence, executed, node)


def wrong_kinds(evidence: Evidence) -> Iterator[Cause]:
    """Find an argument of the wrong type for a lesson's function. A helper may take any type."""
    for executed, call in _calls_from_a_lesson(evidence):
        hints = getattr(supplied, call.name).__annotations__
        kinds = [kind for name, kind in hints.items() if kind in _TYPE_NAMES and name != "return"]
        values = list(call.arguments.values())
        has_every_kind = all(any(_fits(value, kind) for value in values) for kind in kinds)
        for kind, value in zip(kinds, values, strict=False):
            if _fits(value, kind):
                continue
            if has_every_kind:
                signature = f"{call.name}({', '.join(call.arguments)})"
                yield seen_cause("argument-order", executed.line, signature=signature)
            facts = {"name": call.name, "kind": _TYPE_NAMES[kind], "value": student_repr(value)}
            yield seen_cause("argument-kind", executed.line, **facts)


def dropped_result(evidence: Evidence) -> Iterator[Cause]:
    """Find a statement that calculates a value and does not keep it."""
    for executed in evidence.first_executions:
        match executed.statement.node:
            case ast.Expr(ast.Compare(ops=[ast.Eq()])):
                yield seen_cause("compared-not-assigned", executed.line)
            case ast.Expr(ast.BinOp() | ast.Compare()):
                yield seen_cause("value-dropped", executed.line)
            case ast.Expr(ast.Call(ast.Attribute(attr="draw")) as call) if executed.calls_at(call):
                yield seen_cause("card-dropped", executed.line, code=code_text(call))
            case ast.Expr(ast.Call() as call) if _is_for_its_result(evidence, executed, call):
                yield seen_cause("result-dropped", executed.line, code=code_text(call))


def swapped_arguments(evidence: Evidence) -> Iterator[Cause]:
    """Find a call that the model makes too, but with the arguments in another order."""
    model_calls = evidence.model_recording.every(Called)
    expected = [(call.name, _argument_texts(call)) for call in model_calls]
    in_any_order = [(name, sorted(texts)) for name, texts in expected]
    for executed, call in _calls_from_a_lesson(evidence):
        texts = _argument_texts(call)
        if (call.name, texts) not in expected and (call.name, sorted(texts)) in in_any_order:
            pairs = zip(call.arguments, texts, strict=True)
            arguments = " and ".join(f"`{name}` = {text}" for name, text in pairs)
            yield seen_cause("values-crossed", executed.line, name=call.name, arguments=arguments)


def _is_used_as_a_value(evidence: Evidence, executed: ExecutedLine, node: ast.expr) -> bool:
    """Return whether the node names a function, in a place where its result is needed."""
    value = executed.value_of(node)
    if isinstance(node, ast.Attribute) and node.attr in ("lower", "upper", "strip"):
        value = getattr("", node.attr)  # take it for a method of text, even if its owner is unknown
    is_function = isinstance(value, FunctionType | MethodType | BuiltinMethodType)
    if is_stored(node) or not (is_function or value is Hand or value is Deck):
        return False
    parent = executed.statement.parent_of(node)
    if isinstance(parent, ast.Assign):  # it may be another name for the function
        is_inside = executed.call.name != "<module>" and isinstance(parent.targets[0], ast.Name)
        return is_inside and code_text(parent.targets[0]) not in executed.statement.function.calls
    if isinstance(parent, ast.Call):
        takes_a_value = _callee_name(parent) in _NEVER_TAKE_A_FUNCTION
        callee = executed.value_of(parent.func)
        if isinstance(node, ast.Attribute) and isinstance(callee, FunctionType):
            # A method may be passed on to be called later. If it then ran, this line is right.
            ran = [call.code for call in evidence.recording.every(Called)]
            is_at_fault = bool(evidence.crash and evidence.crash.executed.line == executed.line)
            takes_a_value |= is_at_fault or getattr(value, "__code__", None) not in ran
        return node in parent.args and takes_a_value
    return is_function and isinstance(parent, _USE_A_VALUE + _PASS_A_VALUE_ON)


def _gave_none(executed: ExecutedLine, node: ast.Call) -> bool:
    if executed.calls_at(node):
        return executed.value_of(node) is None
    is_builtin = isinstance(executed.value_of(node.func), BuiltinMethodType)
    return is_builtin and _callee_name(node) in _BUILTINS_WITHOUT_A_RESULT


def _is_needed(evidence: Evidence, executed: ExecutedLine, node: ast.Call) -> bool:
    """Return whether a call's None is the exercise's result, or is used as a value."""
    parent = executed.statement.parent_of(node)
    if isinstance(parent, ast.Return):
        is_outermost = executed.call.within is None
        return is_outermost and evidence.exercise.returns is not None
    if isinstance(parent, ast.Assign):
        target = parent.targets[0]
        if code_text(node.func).startswith(f"{code_text(target)}."):
            return True  # `hand = hand.add(card)` loses the hand
        if isinstance(target, ast.Name):
            return _is_used_later(executed, target.id)
    return _needs_a_value(parent)


def _is_used_later(executed: ExecutedLine, name: str) -> bool:
    """Return whether a later line uses this variable as a value while it still holds None."""
    later = executed.next
    while later and later.before.get(name, UNKNOWN) is None:
        reads = [node for node in later.statement.every(ast.Name) if node.id == name]
        parents = [later.statement.parent_of(node) for node in reads if not is_stored(node)]
        if any(_needs_a_value(parent) or isinstance(parent, ast.Return) for parent in parents):
            return True
        later = later.next
    return False


def _needs_a_value(parent: ast.AST) -> bool:
    """Return whether None is wrong inside this node. It is fine in `if winner:`, for example."""
    if isinstance(parent, ast.Compare):
        sides = [code_text(side) for side in [parent.left, *parent.comparators]]
        return "None" not in sides
    harmless = (ast.Expr, ast.If, ast.While, ast.IfExp, ast.BoolOp, ast.UnaryOp, ast.Return)
    return not isinstance(parent, (*harmless, ast.ListComp, ast.Lambda))


def _why_none(evidence: Evidence, executed: ExecutedLine, node: ast.Call) -> Iterator[Cause]:
    """Yield why a call gave None. Yield nothing if a line such as `return None` chose that."""
    calls = executed.calls_at(node)
    end = executed.calls_made[calls[0]] if calls else None
    last = statement_at(end.line) if end and calls[0].is_students else None
    name = _callee_name(node)
    if last is None or calls[0].code in evidence.ready:
        entry = "print-returned" if name == "print" else "none-caught"
        yield seen_cause(entry, executed.line, name=name)
    elif not last.function.results:
        yield seen_cause("helper-no-return", executed.line, name=name)
    elif not (isinstance(last.node, ast.Return) and last.node.value):
        call = f"{calls[0].name}({', '.join(_argument_texts(calls[0]))})"
        yield seen_cause(
            "path-no-return", executed.line, call=call, name=name, last=last.line.number
        )


def _is_for_its_result(evidence: Evidence, executed: ExecutedLine, node: ast.Call) -> bool:
    """Return whether a lesson says that the result matters, or the call did nothing else."""
    calls = executed.calls_at(node)
    result = executed.value_of(node)
    if not calls:
        owner = executed.value_of(node.func.value) if isinstance(node.func, ast.Attribute) else None
        return isinstance(owner, str) or _callee_name(node) in _BUILTINS_WITH_ONLY_A_RESULT
    end = executed.calls_made[calls[0]]
    if end is None or result is None or result is UNKNOWN:
        return False
    if evidence.is_from_a_lesson(calls[0]):
        return calls[0].name not in _EXERCISES_WITHOUT_A_RESULT
    last = statement_at(end.line) if calls[0].is_students else None
    changes_things = last and (last.function.assigned_globals or changed_names(last.function.nodes))
    return not changes_things and _only_calculates_or_asks(executed)


def _only_calculates_or_asks(executed: ExecutedLine) -> bool:
    kinds = {type(event) for event in executed.events}
    return not kinds & {Drew, Shuffled} and (Asked in kinds or Printed not in kinds)


def _calls_from_a_lesson(evidence: Evidence) -> Iterator[tuple[ExecutedLine, Called]]:
    for executed in evidence.executed_lines:
        for call in executed.calls_made:
            if evidence.is_from_a_lesson(call) and call.name in supplied.__all__:
                yield executed, call


def _fits(value: object, kind: type) -> bool:
    if kind is Hand and isinstance(value, list | tuple):
        return all(isinstance(item, Card) for item in value)
    return isinstance(value, int | float if kind is int else kind)


def _argument_texts(call: Called) -> list[str]:
    return [student_repr(value) for value in call.arguments.values()]


def _callee_name(node: ast.Call) -> str:
    """Return the name of the function or method that is called."""
    return called_name(node) or called_method(node) or ""
