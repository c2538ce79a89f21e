"""Finding the faulty line by trial: if one small edit makes every case pass, the fault is there.

An edit is tried on a copy of the function's code and undone at once. The student is told where it
was and what kind of slip it mends, and makes the change themselves.
"""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from itertools import combinations, pairwise
from types import CodeType
from typing import Any

from twentyone_widget.checks.evidence import Evidence, called, names_in, variables_of
from twentyone_widget.checks.wording import Cause, say
from twentyone_widget.reading import functions_reached

_OTHER_OPERATORS: dict[type, list[Any]] = {
    ast.Lt: [ast.LtE, ast.Gt, ast.GtE],
    ast.LtE: [ast.Lt, ast.Gt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt, ast.LtE, ast.Eq],
    ast.GtE: [ast.Gt, ast.Lt, ast.LtE, ast.Eq],
    ast.Eq: [ast.NotEq, ast.GtE, ast.LtE, ast.Gt],
    ast.NotEq: [ast.Eq],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
}


@dataclass
class Repair:
    """Put the nodes in `new` where each of the old ones stands."""

    changes: dict[ast.AST, list[ast.AST]]
    cause: Cause

    @contextmanager
    def applied(self, seen: Evidence) -> Iterator[bool]:
        """Whether the edit could be made: it needs a live function, and must be Python."""
        definition = seen.around(next(iter(self.changes)), ast.FunctionDef)
        assert definition
        line = min([definition.lineno, *(each.lineno for each in definition.decorator_list)])
        place = seen.line(definition).filename, line
        live = [f for f in functions_reached(seen.function) if _place(f.__code__) == place]
        before = live[0].__code__ if live else None
        try:
            module = ast.fix_missing_locations(ast.Module(_edited(definition, self.changes), []))
            codes = compile(module, place[0], "exec").co_consts
            live[0].__code__ = [each for each in codes if isinstance(each, CodeType)][-1]
        except (SyntaxError, ValueError, IndexError, TypeError):
            yield False
            return
        try:
            yield True
        finally:
            assert before
            live[0].__code__ = before


def _edited(node: Any, changes: dict[ast.AST, list[ast.AST]]) -> list[Any]:
    """What stands for a node in an edited copy of it."""
    if node in changes or not isinstance(node, ast.AST):
        return changes.get(node, [node])
    node = copy(node)
    for name, value in ast.iter_fields(node):
        if isinstance(value, list):
            setattr(node, name, [new for old in value for new in _edited(old, changes)])
        elif isinstance(value, ast.AST):
            setattr(node, name, _edited(value, changes)[0])
    return [node]


def _place(code: CodeType) -> tuple[str, int]:
    return code.co_filename, code.co_firstlineno


def between_functions(seen: Evidence) -> Iterator[Repair]:
    """Edits to what goes into a call and what comes out of it."""
    gave_none = seen.exercise.returns and seen.run.value is None and not seen.run.problem
    for call in _inside(seen, ast.Call):
        made, line, name = seen.calls_at(call), seen.line(call), called(call)
        for one, other in combinations(call.args if made else [], 2):
            wanted = f"{name}({', '.join(made[0].arguments)})"
            cause = say("argument-order", wanted=wanted, line=line)
            yield Repair({one: [other], other: [one]}, cause)
        use = seen.parent(call)
        match call, use:
            case ast.Call(args=[ast.Compare(left, operators, others)]), _:
                outside = ast.Compare(ast.Call(call.func, [left], []), operators, others)
                yield Repair({call: [outside]}, say("misplaced-bracket", name=name, line=line))
            case _, ast.Assign([ast.Name(caught) as kept]) if made:
                for given in {*names_in(call, ast.Load)} & {*_variables(seen, call)} - {caught}:
                    both = ast.Assign([kept, ast.Name(given, ast.Store())], call)
                    cause = say("stale-variable", name=caught, other=given, line=line)
                    yield Repair({use: [both]}, cause)
        if isinstance(use, ast.Expr) and any(each.result is not None for each in made):
            cause = say("result-dropped", name=name, line=line)
            if gave_none:
                yield Repair({use: [ast.Return(call)]}, cause)
            for item in (each for each in call.args if isinstance(each, ast.Subscript)):
                stored = ast.Subscript(item.value, item.slice, ast.Store())
                yield Repair({use: [ast.Assign([stored], call)]}, cause)
            for target in _variables(seen, call):
                yield Repair({use: [ast.Assign([ast.Name(target, ast.Store())], call)]}, cause)
                yield Repair(
                    {use: [ast.AugAssign(ast.Name(target, ast.Store()), ast.Add(), call)]}, cause
                )
        elif isinstance(use, ast.Expr) and gave_none and name == "print" and len(call.args) == 1:
            yield Repair({use: [ast.Return(call.args[0])]}, say("print-for-return", line=line))
    for pair in _inside(seen, ast.Tuple):
        if isinstance(seen.parent(pair), ast.Return | ast.Assign):
            for one, other in combinations(pair.elts, 2):
                yield Repair(
                    {one: [other], other: [one]}, say("result-order", line=seen.line(pair))
                )
    for function in seen.definitions:
        for first, second in combinations(function.args.args, 2):
            if function.name == seen.exercise.name:
                wanted = f"{function.name}({', '.join(seen.exercise.parameters)})"
                cause = say("parameter-order", wanted=wanted, line=seen.line(function))
                yield Repair({first: [second], second: [first]}, cause)


def within_a_function(seen: Evidence) -> Iterator[Repair]:
    """Several edits may mend a function. The likelier readings of the slip come first."""
    yield from _repeated_calls(seen)
    yield from _operators(seen)
    yield from _blocks(seen)
    for statement in _inside(seen, ast.stmt):
        yield Repair({statement: [ast.Pass()]}, say("extra-line", line=seen.line(statement)))
    yield from _orders(seen)
    for name in _inside(seen, ast.Name):
        function = seen.around(name, ast.FunctionDef) or name
        is_needed = isinstance(name.ctx, ast.Store) and name.id in names_in(function, ast.Load)
        if getattr(seen.parent(name), "func", 0) is not name and not is_needed:
            for other in _variables(seen, name):
                cause = say("wrong-variable", name=name.id, other=other, line=seen.line(name))
                yield from [Repair({name: [ast.Name(other, name.ctx)]}, cause)] * (other != name.id)


def _repeated_calls(seen: Evidence) -> Iterator[Repair]:
    """A call that takes an answer or a card, made twice where its one result should be kept."""
    calls = [each for each in _inside(seen, ast.Call) if called(each) != "print"]
    for first, second in combinations(calls, 2):
        is_near = seen.around(first, ast.FunctionDef) is seen.around(second, ast.FunctionDef)
        if is_near and ast.dump(first) == ast.dump(second):
            keeping = ast.NamedExpr(ast.Name("kept_", ast.Store()), first)
            cause = say(
                "called-twice", code=ast.unparse(first), other=first.lineno, line=seen.line(second)
            )
            yield Repair({first: [keeping], second: [ast.Name("kept_", ast.Load())]}, cause)


def _orders(seen: Evidence) -> Iterator[Repair]:
    for block in _blocks_in(seen):
        for one, other in pairwise(block):
            cause = say("line-order", other=one.lineno, line=seen.line(other))
            yield Repair({one: [other], other: [one]}, cause)
        for (place, early), (later, last) in combinations(enumerate(block), 2):
            if later > place + 1 and isinstance(early, ast.Assign | ast.Expr):
                cause = say("too-early", other=last.lineno, line=seen.line(early))
                yield Repair({early: [], last: [last, early]}, cause)


def _blocks_in(seen: Evidence) -> Iterator[list[ast.stmt]]:
    for parent in [*seen.definitions, *_inside(seen, ast.stmt)]:
        yield from (getattr(parent, "body", []), getattr(parent, "orelse", []))


def _operators(seen: Evidence) -> Iterator[Repair]:
    for node in _inside(seen, ast.AST):
        facts = {"code": ast.unparse(node).partition("\n")[0], "line": seen.line(node)}
        if isinstance(node, ast.Compare):
            for place, operator in enumerate(node.ops):
                for other in _OTHER_OPERATORS.get(type(operator), []):
                    operators = [*node.ops[:place], other(), *node.ops[place + 1 :]]
                    new = ast.Compare(node.left, operators, node.comparators)
                    yield Repair({node: [new]}, say("comparison", **facts))
        elif isinstance(node, ast.BoolOp | ast.BinOp | ast.AugAssign):
            for other in _OTHER_OPERATORS.get(type(node.op), []):
                changed = copy(node)
                changed.op = other()
                slip = "and-or" if isinstance(node, ast.BoolOp) else "plus-minus"
                yield Repair({node: [changed]}, say(slip, **facts))
            if isinstance(node, ast.BoolOp):
                turned = ast.BoolOp(node.op, node.values[::-1])
                yield Repair({node: [turned]}, say("test-order", **facts))
        elif isinstance(node, ast.UnaryOp):
            yield Repair({node: [node.operand]}, say("opposite", **facts))
        elif isinstance(node, ast.Constant) and isinstance(node.value, int):
            is_truth = isinstance(node.value, bool)
            for value in [not node.value] if is_truth else [node.value - 1, node.value + 1]:
                yield Repair({node: [ast.Constant(value)]}, say("wrong-value", **facts))
        elif isinstance(node, ast.Call) and called(node) == "pop":
            first = ast.Call(node.func, [ast.Constant(0)], [])
            yield Repair({node: [first]}, say("wrong-end", **facts))
        if isinstance(node, ast.If | ast.While):
            opposite = ast.UnaryOp(ast.Not(), node.test)
            cause = say("opposite", code=ast.unparse(node.test), line=seen.line(node))
            yield Repair({node.test: [opposite]}, cause)


def _blocks(seen: Evidence) -> Iterator[Repair]:
    """Statements in the wrong order, at the wrong depth or of the wrong kind."""
    for node in _inside(seen, ast.stmt):
        line = seen.line(node)
        if isinstance(node, ast.If):
            yield Repair(
                {node: [ast.While(node.test, node.body, node.orelse)]},
                say("if-for-while", line=line),
            )
        elif isinstance(node, ast.While):
            yield Repair({node: [ast.If(node.test, node.body, [])]}, say("while-for-if", line=line))
        elif isinstance(node, ast.Break):
            yield Repair({node: [ast.Return()]}, say("break-for-return", line=line))
        elif isinstance(node, ast.Return) and not node.value:
            for jump in (ast.Break(), ast.Continue()):
                yield Repair({node: [jump]}, say("return-for-break", line=line))
        elif (
            isinstance(node, ast.Assign)
            and isinstance(node.targets[0], ast.Name)
            and names_in(node.value, ast.Load)
        ):
            adding = ast.AugAssign(node.targets[0], ast.Add(), node.value)
            yield Repair({node: [adding]}, say("not-added", name=node.targets[0].id, line=line))
        if isinstance(node, ast.If | ast.While | ast.For):
            yield from _moved_out(seen, node)
    for one, other in (pair for block in _blocks_in(seen) for pair in pairwise(block)):
        line = seen.line(other)
        if (
            isinstance(one, ast.If)
            and isinstance(other, ast.If)
            and not (end := _last_branch(one)).orelse
        ):
            chained = ast.If(end.test, end.body, [other])
            yield Repair({end: [chained], other: []}, say("if-for-elif", line=line))
        if isinstance(one, ast.If | ast.While | ast.For):
            longer = copy(one)
            longer.body = [*one.body, other]
            cause = say("outside-block", other=one.lineno, line=line)
            yield Repair({one: [longer], other: []}, cause)


def _last_branch(node: Any) -> Any:
    while len(node.orelse) == 1 and isinstance(node.orelse[0], ast.If):
        node = node.orelse[0]
    return node


def _moved_out(seen: Evidence, outer: ast.If | ast.While | ast.For) -> Iterator[Repair]:
    """The last line of a block goes after it, or a loop's starting value goes before it."""
    end = _last_branch(outer)
    moves = [(last, True) for last in (end.orelse or end.body)[-1:]]
    if isinstance(outer, ast.If):
        moves.append((outer.body[0], False))
    else:
        moves += [(each, False) for each in outer.body if isinstance(each, ast.Assign)]
    for statement, goes_after in moves:
        (rest,) = _edited(outer, {statement: [ast.Pass()]})
        slip = (
            "inside-block"
            if goes_after
            else "inside-if"
            if isinstance(outer, ast.If)
            else "reset-in-loop"
        )
        name = ", ".join(names_in(statement, ast.Store))
        cause = say(slip, other=outer.lineno, name=name, line=seen.line(statement))
        yield Repair({outer: [rest, statement] if goes_after else [statement, rest]}, cause)


def _inside(seen: Evidence, kind: Any) -> list[Any]:
    return [node for node in seen.ran(kind) if seen.around(seen.parent(node), ast.FunctionDef)]


def _variables(seen: Evidence, node: ast.AST) -> list[str]:
    function = seen.around(node, ast.FunctionDef)
    return variables_of(function) if function else []
