"""Slips that lie within one line or one loop."""

import ast
import re
from collections.abc import Iterator

from twentyone_widget.cards import Card, Hand
from twentyone_widget.cards.card import RANKS
from twentyone_widget.checks.evidence import Evidence, called, names_in
from twentyone_widget.checks.messages import written
from twentyone_widget.checks.wording import Cause, say
from twentyone_widget.classic.transcript import RESULTS


def conditions(seen: Evidence) -> Iterator[Cause]:
    for node in seen.ran(ast.BoolOp):
        first, last = node.values[0], node.values[-1]
        follows_a_test = isinstance(node.op, ast.Or) and isinstance(first, ast.Compare)
        if follows_a_test and isinstance(last, ast.Constant) and last.value:
            yield say("or-is-always-true", value=written(last.value), line=seen.line(node))
    for test in seen.ran(ast.Compare):
        if isinstance(test.ops[0], ast.Eq | ast.NotEq | ast.In | ast.NotIn):
            yield from _never_equal(seen, test)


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
        elif isinstance(node.value, ast.UnaryOp) and re.search(r"=[-+] ", str(seen.line(node))):
            yield say("sign-after-equals", line=seen.line(node))
    for end in seen.ran(ast.Return):
        block = getattr(seen.parent(end), "body", [])
        if end in block[:-1] and isinstance(block[block.index(end) + 1], ast.Return | ast.Expr):
            after = block[block.index(end) + 1]
            if isinstance(after, ast.Return):
                cure = "To return two things, write return a, b."
                yield say("after-return", cure=cure, line=seen.line(after))
            elif ast.unparse(after) != "...":
                yield say("after-return", cure="Move it above the return.", line=seen.line(after))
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
