"""Slips that the code and the failed call show between them. Each finder yields only what is so."""

import ast
import re
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

from twentyone_widget import supplied
from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.cards.card import RANKS
from twentyone_widget.checks.evidence import (
    UNKNOWN,
    Call,
    Evidence,
    called,
    names_in,
    parameters_of,
)
from twentyone_widget.checks.messages import written
from twentyone_widget.checks.wording import Cause, say
from twentyone_widget.classic.transcript import RESULTS

_METHODS = {"shuffle", "draw", "show_one", "value_ace1", "value_ace11", "lower", "strip", "pop"}
_GIVE_NOTHING = {"print", "append", "sort", "remove", "add", "shuffle"}
_ONLY_GIVE = {"input", "int", "str", "lower", "strip", "max", "sum", "len", "Hand"}
_CHANGE = {"add", "draw", "append", "extend", "pop", "remove"}
_KINDS = {Card: "a card", Hand: "a hand", Deck: "a deck", int: "a number", str: "text"}
_USES = (ast.Expr, ast.Compare, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.If, ast.While)
_MORE_USES = (ast.Return, ast.FormattedValue, ast.AugAssign, ast.Attribute)


def not_called(seen: Evidence) -> Iterator[Cause]:
    stored = {n.attr for n in seen.written if isinstance(n, ast.Attribute) and _is_stored(n)}
    named: list[ast.Name | ast.Attribute] = [*seen.ran(ast.Name), *seen.ran(ast.Attribute)]
    for node in named:
        value, use = seen.global_value(node), seen.parent(node)
        is_class = value is Hand or value is Deck
        if isinstance(node, ast.Attribute):
            is_function = node.attr in _METHODS - stored
        else:
            is_input = node.id == "input" and not list(seen.values(node))
            is_function = is_input or isinstance(value, FunctionType)
        if _is_stored(node) or not (is_function or (is_class and isinstance(use, ast.Assign))):
            continue
        if isinstance(use, ast.Assign):  # it may be another name for the function
            is_used = ast.unparse(use.targets[0]).split(".")[-1] not in map(called, seen.written)
        elif isinstance(use, ast.Call):
            is_used = node in use.args and called(use) in {*_GIVE_NOTHING, "int", *supplied.__all__}
        else:
            is_used = isinstance(use, _USES + _MORE_USES)
        if is_used:
            spare = _spare(seen.around(node, ast.FunctionDef))
            yield say("not-called", name=ast.unparse(node), spare=spare, line=seen.line(node))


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


def decks(seen: Evidence) -> Iterator[Cause]:
    made = [call for call in seen.calls if call.code is Deck.__init__.__code__]
    if made and "deck" in seen.exercise.parameters:
        yield say("own-deck", line=made[0].site)
    elif made and made[0].arguments["seed"] != seen.case.args[0]:
        used = made[0].arguments["seed"]
        words = "no seed" if used is None else f"the seed {written(used)}"
        yield say("fixed-seed", used=words, seed=seen.case.args[0], line=made[0].site)
    elif len(made) > 1:
        yield say("new-deck", line=made[1].site)


def parameters(seen: Evidence) -> Iterator[Cause]:
    """A parameter that is replaced before it is read."""
    for function in seen.definitions:
        read: set[str] = set()
        for statement in function.body:
            read |= {*names_in(statement, ast.Load)}
            if isinstance(statement, ast.Assign):
                name = ast.unparse(statement.targets[0])
                is_fresh = (
                    isinstance(statement.value, ast.Constant) or called(statement.value) == "Hand"
                )
                if name in parameters_of(function) and name not in read and is_fresh:
                    yield say("parameter-replaced", name=name, line=seen.line(statement))


def lost_assignments(seen: Evidence) -> Iterator[Cause]:
    """A helper's new value for its parameter, which its caller never sees."""
    for node in filter(_is_stored, seen.ran(ast.Name)):
        helper, statement = seen.around(node, ast.FunctionDef), seen.around(node, ast.stmt)
        if (
            helper
            and node.id in parameters_of(helper)
            and isinstance(statement, ast.Assign | ast.AugAssign)
        ):
            returns = [
                each for each in ast.walk(helper) if isinstance(each, ast.Return) and each.value
            ]
            was = [
                c.arguments[node.id]
                for c in seen.calls
                if c.site and seen.definition_of(c) is helper
            ]
            is_sum = isinstance(statement, ast.AugAssign) or isinstance(statement.value, ast.BinOp)
            in_loop = seen.around(node, ast.While)
            if (
                not returns
                and was
                and type(was[0]) in (int, bool)
                and not in_loop
                and (is_sum or type(was[0]) is bool)
            ):
                yield say("assignment-lost", name=node.id, line=seen.line(node))


def global_variables(seen: Evidence) -> Iterator[Cause]:
    for node in seen.ran(ast.Name):
        value, function = seen.global_value(node), seen.around(node, ast.FunctionDef)
        if not function or value is UNKNOWN or callable(value) or isinstance(value, ModuleType):
            continue
        uses = [n for n in seen.written if isinstance(n, ast.Name) and n.id == node.id]
        uses = [each for each in uses if seen.global_value(each) is not UNKNOWN]
        if seen.exercise.is_script or any(_resets(seen, use) for use in uses):
            continue
        spare = _spare(function)
        is_lookalike = spare and isinstance(value, int | str) and not node.id.isupper()
        facts = {"name": node.id, "line": seen.line(node)}
        if any(_changes(seen, use) for use in uses) and not isinstance(value, Deck):
            if not all(_changes(seen, use) for use in uses):
                yield say("global-changed", **facts)
        elif isinstance(value, Card | Hand | Deck) or is_lookalike:
            yield say("global-read", value=written(value), spare=spare, **facts)


def conditions(seen: Evidence) -> Iterator[Cause]:
    for node in seen.ran(ast.BoolOp):
        first, last = node.values[0], node.values[-1]
        follows_a_test = isinstance(node.op, ast.Or) and isinstance(first, ast.Compare)
        if follows_a_test and isinstance(last, ast.Constant) and last.value:
            yield say("or-is-always-true", value=written(last.value), line=seen.line(node))
    for test in seen.ran(ast.Compare):
        if isinstance(test.ops[0], ast.Eq | ast.NotEq | ast.In | ast.NotIn):
            yield from _never_equal(seen, test)


def _never_equal(seen: Evidence, test: ast.Compare) -> Iterator[Cause]:
    held, other = list(seen.values(test.left)), test.comparators[0]
    if isinstance(test.ops[0], ast.In | ast.NotIn) and isinstance(other, ast.Constant):
        return
    options = [
        each.value for each in getattr(other, "elts", [other]) if isinstance(each, ast.Constant)
    ]
    texts = [n.value for n in seen.written if isinstance(n, ast.Constant)]
    facts = {"code": ast.unparse(test.left), "line": seen.line(test)}
    if not held or not options or None in held or None in options:
        return
    if not any(
        isinstance(a, str) == isinstance(b, str) and type(a) in (str, int, bool, float)
        for a in held
        for b in options
    ):
        if type(held[0]) in (str, int, bool, Card, Hand) and len(set(map(type, held))) == 1:
            shown = "text" if held[0] == "" else written(held[0])
            yield say("never-equal", value=shown, other=written(options[0]), **facts)
        return
    is_rank = "rank" in ast.dump(seen.around(test, ast.FunctionDef) or test) and held[0] in RANKS
    is_result = held[0] in tuple(RESULTS) and seen.exercise.lesson <= "06"
    words = RANKS if is_rank else tuple(RESULTS) if is_result else ()
    for option in options:
        meant = [word for word in words if word[0].lower() == str(option)[:1].lower()]
        if words and option not in words and texts.count(option) == 1 and not {*meant} & {*texts}:
            yield say(
                "no-such-word", other=written(option), words=", ".join(map(written, words)), **facts
            )


def statements(seen: Evidence) -> Iterator[Cause]:
    for node in seen.ran(ast.Assign):
        if len(node.targets) > 1 and (
            isinstance(node.value, ast.List) or called(node.value) == "Hand"
        ):
            yield say("one-object", line=seen.line(node))
        elif isinstance(node.value, ast.Name) and isinstance(node.targets[0], ast.Name):
            filled = {ast.unparse(call.func) for call in seen.ran(ast.Call)}
            if {f"{node.value.id}.add", f"{node.targets[0].id}.add"} <= filled:
                yield say("one-object", line=seen.line(node))
    for end in seen.ran(ast.Return):
        block = getattr(seen.parent(end), "body", [])
        if end in block[:-1] and isinstance(block[block.index(end) + 1], ast.Return | ast.Expr):
            if ast.unparse(block[block.index(end) + 1]) != "...":
                yield say("after-return", line=seen.line(block[block.index(end) + 1]))
        elif end in block and isinstance(seen.parent(end), ast.For | ast.While):
            inside = list(ast.walk(seen.parent(end)))
            if not any(isinstance(each, ast.Continue) for each in inside):
                yield say("returns-in-loop", line=seen.line(end))
    for call in seen.ran(ast.Call):
        loop = seen.around(call, ast.For)
        if loop and ast.unparse(call.func) == f"{ast.unparse(loop.iter)}.remove":
            yield say("shrinking-list", name=ast.unparse(loop.iter), line=seen.line(call))
    for text in seen.ran(ast.Constant):
        gap = re.search(r"\{\w[^{}]*\}", text.value) if isinstance(text.value, str) else None
        if gap and gap[0] in seen.run.printed:
            yield say("missing-f", gap=gap[0], line=seen.line(text))


def stale_conditions(seen: Evidence) -> Iterator[Cause]:
    """A loop that only its condition can end, with nothing inside that changes the condition."""
    for loop in seen.ran(ast.While):
        inside, tested = list(ast.walk(loop)), names_in(loop.test, ast.Load)
        can_leave = any(isinstance(each, ast.Break | ast.Return) for each in inside)
        values = [v for n in ast.walk(loop.test) if isinstance(n, ast.Name) for v in seen.values(n)]
        is_plain = values and all(isinstance(value, int | str) for value in values)
        has_call = any(isinstance(each, ast.Call) for each in ast.walk(loop.test))
        is_shared = any(isinstance(each, ast.Global) for each in seen.written)
        went_round = bool(loop.body[0] in seen.ran(ast.stmt))
        is_set = {*tested} & {*names_in(loop, ast.Store)}
        if is_plain and went_round and not (can_leave or has_call or is_shared or is_set):
            yield say("stale-condition", names=" or ".join(tested), line=seen.line(loop))


def _spare(function: ast.FunctionDef | None) -> str:
    """A remark on a parameter that is never read, which is often what was meant."""
    if function is None:
        return ""
    unused = {*parameters_of(function)} - {*names_in(function, ast.Load), "self", "soft", "upcard"}
    return f" {function.name} never uses its parameter {min(unused)}." if unused else ""


def _is_stored(node: ast.Name | ast.Attribute) -> bool:
    return isinstance(node.ctx, ast.Store)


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
        reads = [n for n in ast.walk(function) if isinstance(n, ast.Name) and not _is_stored(n)]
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
        or ("input" in inner and isinstance(call.result, int | str) and not inner & _CHANGE)
    )


def _resets(seen: Evidence, use: ast.Name) -> bool:
    parent: Any = seen.parent(use)
    is_fresh = isinstance(parent, ast.Assign) and use.id not in names_in(parent, ast.Load)
    is_fresh = is_fresh or isinstance(parent, ast.Tuple)
    return (_is_stored(use) and is_fresh) or getattr(parent, "attr", "") == "clear"


def _changes(seen: Evidence, use: ast.Name) -> bool:
    parent: Any = seen.parent(use)
    is_part_stored = isinstance(getattr(parent, "ctx", None), ast.Store)
    return _is_stored(use) or is_part_stored or getattr(parent, "attr", "") in _CHANGE
