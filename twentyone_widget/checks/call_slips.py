"""Slips in a call or with its result. Each finder yields only what the failed run bears out."""

import ast
from collections.abc import Iterator
from types import FunctionType

from twentyone_widget import supplied
from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.checks.evidence import (
    CHANGING,
    UNKNOWN,
    Call,
    Evidence,
    called,
    is_stored,
    unused_parameter,
)
from twentyone_widget.checks.messages import written
from twentyone_widget.checks.wording import Cause, say

_METHODS = {"shuffle", "draw", "show_one", "value_ace1", "value_ace11", "lower", "strip", "pop"}
_GIVE_NOTHING = {"print", "append", "sort", "remove", "add", "shuffle"}
_ONLY_GIVE = {"input", "int", "str", "lower", "strip", "max", "sum", "len", "Hand"}
_KINDS = {Card: "a card", Hand: "a hand", Deck: "a deck", int: "a number", str: "text"}
_USES = (ast.Expr, ast.Compare, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.If, ast.While)
_MORE_USES = (ast.Return, ast.FormattedValue, ast.AugAssign, ast.Attribute)


def not_called(seen: Evidence) -> Iterator[Cause]:
    stored = {n.attr for n in seen.written if isinstance(n, ast.Attribute) and is_stored(n)}
    named: list[ast.Name | ast.Attribute] = [*seen.ran(ast.Name), *seen.ran(ast.Attribute)]
    for node in named:
        value, use = seen.global_value(node), seen.parent(node)
        is_class = value is Hand or value is Deck
        if isinstance(node, ast.Attribute):
            is_function = node.attr in _METHODS - stored
        else:
            is_input = node.id == "input" and not list(seen.values(node))
            is_function = is_input or isinstance(value, FunctionType)
        if is_stored(node) or not (is_function or (is_class and isinstance(use, ast.Assign))):
            continue
        if isinstance(use, ast.Assign):  # it may be another name for the function
            is_used = ast.unparse(use.targets[0]).split(".")[-1] not in map(called, seen.written)
        elif isinstance(use, ast.Call):
            is_used = node in use.args and called(use) in {*_GIVE_NOTHING, "int", *supplied.__all__}
        else:
            is_used = isinstance(use, _USES + _MORE_USES)
        if is_used:
            spare = unused_parameter(seen.around(node, ast.FunctionDef))
            is_equality = isinstance(use, ast.Compare) and isinstance(use.ops[0], ast.Eq)
            slip = "function-for-variable" if spare and is_equality else "not-called"
            yield say(slip, name=ast.unparse(node), spare=spare, line=seen.line(node))


def none_used(seen: Evidence) -> Iterator[Cause]:
    for node in seen.ran(ast.Call):
        name, line = called(node), seen.line(node)
        calls = [call for call in seen.calls_at(node) if call.result is None]
        helper = seen.definition_of(calls[0]) if calls else None
        last = calls[0].end.number if calls and calls[0].end else 0
        if not (calls or (name in _GIVE_NOTHING and not seen.calls_at(node))):
            continue
        if not _is_needed(seen, node) or (helper and _says_none(helper, last)):
            continue
        exercise = next((each for each in seen.exercise.builds_on if each.name == name), None)
        if helper is None or (exercise and not exercise.returns):
            yield say("none-caught", name=name, line=line)
        elif not any(isinstance(each, ast.Return) and each.value for each in ast.walk(helper)):
            yield say("helper-no-return", name=name, line=line)
        elif not _expects_none(seen, node):
            given = f"{name}({', '.join(map(written, calls[0].arguments.values()))})"
            is_bare = any(isinstance(n, ast.Return) and n.lineno == last for n in ast.walk(helper))
            yield say(
                "bare-return" if is_bare else "path-no-return",
                call=given,
                name=name,
                last=last,
                line=line,
            )


def wrong_kinds(seen: Evidence) -> Iterator[Cause]:
    """Only where the lesson fixes the function's parameters: a student's own may take anything."""
    fixed = {each.name for each in seen.exercise.builds_on}
    for call in seen.calls:
        name = call.code.co_name
        if not call.site or name not in supplied.__all__ or (call.is_theirs and name not in fixed):
            continue
        wanted = [(n, k) for n, k in getattr(supplied, name).__annotations__.items() if k in _KINDS]
        pairs = list(zip(wanted[: len(call.arguments)], call.arguments.values(), strict=False))
        first_line = f"{name}({', '.join(call.arguments)})"
        for (_, kind), value in pairs:
            if not _fits(value, kind):
                if all(any(_fits(v, k) for _, v in pairs) for (_, k), _ in pairs):
                    yield say("argument-order", wanted=first_line, line=call.site)
                facts = {"name": name, "kind": _KINDS[kind], "value": written(value)}
                yield say("argument-kind", line=call.site, **facts)
                return


def unpacking(seen: Evidence) -> Iterator[Cause]:
    for node in seen.ran(ast.Assign):
        target = node.targets[0]
        if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Call):
            for value in seen.values(node.value):
                count = len(value) if isinstance(value, tuple | list) else 1
                if count != len(target.elts):
                    facts = {"name": called(node.value), "value": written(value), "count": count}
                    yield say("result-count", names=len(target.elts), line=seen.line(node), **facts)


def dropped(seen: Evidence) -> Iterator[Cause]:
    for node in seen.ran(ast.Expr):
        value, line = node.value, seen.line(node)
        if isinstance(value, ast.BinOp | ast.Compare):
            yield say("value-dropped", line=line)
        elif isinstance(value, ast.Call):
            calls = [
                c for c in seen.calls_at(value) if c.result is not None and c.result is not UNKNOWN
            ]
            if (calls and _is_for_its_result(seen, calls[0])) or (
                not seen.calls_at(value) and called(value) in _ONLY_GIVE
            ):
                yield say("result-dropped", name=called(value), line=line)


def uncaught(seen: Evidence, function: str) -> Iterator[Cause]:
    """Any result that a function lets go. With a name missing there, it is the likely source."""
    for node in seen.ran(ast.Expr):
        line = seen.line(node)
        gave = isinstance(node.value, ast.Call) and any(
            each is not None for each in seen.values(node.value)
        )
        if gave and line.function == function:
            yield say("result-dropped", name=called(node.value), line=line)


def _fits(value: object, kind: type) -> bool:
    if kind is Hand and isinstance(value, list | tuple):
        return all(isinstance(each, Card) for each in value)
    return isinstance(value, int | float if kind is int else kind)


def _is_needed(seen: Evidence, node: ast.Call) -> bool:
    """Whether anything reads this call's result."""
    use, function = seen.parent(node), seen.around(node, ast.FunctionDef)
    if isinstance(use, ast.Return) and function:
        callers = [each for each in seen.ran(ast.Call) if called(each) == function.name]
        is_exercise = function.name == seen.exercise.name and bool(seen.exercise.returns)
        return is_exercise or any(
            not isinstance(seen.parent(c), ast.Expr | ast.Return) for c in callers
        )
    if isinstance(use, ast.Assign) and isinstance(use.targets[0], ast.Name) and function:
        loop = seen.around(use, ast.While) or seen.around(use, ast.For)
        reads = [n for n in ast.walk(function) if isinstance(n, ast.Name) and not is_stored(n)]
        after = (loop or use).lineno - bool(loop)
        return any(name.id == use.targets[0].id and name.lineno > after for name in reads)
    return not isinstance(use, ast.Expr | ast.IfExp | ast.BoolOp | ast.ListComp | ast.Lambda)


def _says_none(helper: ast.FunctionDef, line: int) -> bool:
    """Whether it ended at a `return` with a value. If that is None, it was meant or passed on."""
    returns = (each for each in ast.walk(helper) if isinstance(each, ast.Return) and each.value)
    return any(each.lineno <= line <= (each.end_lineno or 0) for each in returns)


def _expects_none(seen: Evidence, node: ast.Call) -> bool:
    """Whether the caller takes None for an answer, as `if winner is None` or `if over():` does."""
    function = seen.around(node, ast.FunctionDef) or node
    tests = [getattr(each, "test", each) for each in ast.walk(function)]
    caught = ast.unparse(getattr(seen.parent(node), "targets", [node])[0])
    forms = {
        caught,
        f"not {caught}",
        *(f"{caught} {op} None" for op in ("is", "is not", "==", "!=")),
    }
    is_tested = any(
        ast.unparse(test) in forms
        for each, test in zip(ast.walk(function), tests, strict=True)
        if test is not each
    )
    return is_tested or isinstance(seen.parent(node), ast.UnaryOp)


def _is_for_its_result(seen: Evidence, call: Call) -> bool:
    helper = seen.definition_of(call)
    if helper is None:
        return call.code.co_name in {*supplied.__all__, *_METHODS}
    inner = {called(node) for node in ast.walk(helper)} - {""}
    stores = any(
        isinstance(n, ast.Subscript | ast.Attribute) and isinstance(n.ctx, ast.Store)
        for n in ast.walk(helper)
    )
    is_pure = inner <= _ONLY_GIVE | _METHODS - {"draw", "shuffle", "pop"} and not stores
    is_pure = is_pure and not any(isinstance(node, ast.Global) for node in ast.walk(helper))
    is_fixed = any(
        each.name == helper.name and each.returns
        for each in (seen.exercise, *seen.exercise.builds_on)
    )
    return (
        is_pure
        or is_fixed
        or ("input" in inner and isinstance(call.result, int | str) and not inner & CHANGING)
    )
