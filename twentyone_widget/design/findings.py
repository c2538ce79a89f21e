"""One function for each kind of finding. docs/review.md states the same rules for teachers."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from twentyone_widget.design.duplicates import pasted_blocks
from twentyone_widget.design.program import (
    Function,
    Program,
    called_name,
    changed_names,
    size,
    walk,
)

LONGEST_FUNCTION = 25  # statements
LONGEST_START_UP = 8


@dataclass(frozen=True)
class Finding:
    kind: str
    function: str | None
    line: int
    message: str


def find_all(program: Program, functions: list[Function]) -> list[Finding]:
    checks = {
        "global-state": _global_state,
        "long-function": _long_function,
        "unused-parameter": _unused_parameter,
        "ignored-result": _ignored_result,
        "mixed-io": _mixed_io,
        "recursion-as-loop": _recursion_as_loop,
    }
    found = [
        Finding(kind, function.name, line, f"{function.name} {message}")
        for function in functions
        if not function.is_blank
        for kind, look in checks.items()
        for line, message in look(program, function)
    ]
    return [*found, *_duplicate_code(functions), *_top_level_code(program)]


Remarks = Iterator[tuple[int, str]]


def _global_state(program: Program, function: Function) -> Remarks:
    outside = (program.variables | function.shared) - function.own
    outside |= changed_names(function.nodes) & (function.own - function.locals)
    if uses := [name for name in function.names if name.id in outside]:
        names = ", ".join(dict.fromkeys(name.id for name in uses))
        advice = "Pass in what it needs, and return what it works out."
        yield uses[0].lineno, f"reaches outside itself for {names}. {advice}"


def _long_function(program: Program, function: Function) -> Remarks:
    if (length := size(function.node.body)) > LONGEST_FUNCTION:
        advice = "Find a run of lines that you can name, and make it a function."
        yield function.node.lineno, f"has {length} statements, too many for one job. {advice}"


def _unused_parameter(program: Program, function: Function) -> Remarks:
    read = {
        node.id
        for node in ast.walk(function.node)
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store)
    }
    read |= {ast.unparse(node.target) for node in function.nodes if isinstance(node, ast.AugAssign)}
    if function.parameters not in program.library.callbacks:
        for name in function.parameters:
            if name not in {*read, "self", "cls"} and not name.startswith("_"):
                yield (
                    function.node.lineno,
                    f"never uses its parameter {name}. Use it, or remove it.",
                )


def _ignored_result(program: Program, function: Function) -> Remarks:
    for node in function.nodes:
        if isinstance(node, ast.Expr) and (name := called_name(node.value)):
            callee = program.functions.get(name)
            if callee is None:
                wasted = name in program.library.pure
            else:
                only_a_result = callee is function or not program.has_effects(callee)
                wasted = bool(callee.results) and only_a_result
            if wasted:
                yield node.lineno, f"calls {name} and drops the result. Assign it, or return it."
    yield from _lost_assignment(program, function)


def _lost_assignment(program: Program, function: Function) -> Remarks:
    """A new value for a parameter, in a function that then has no way to pass it on."""
    if not function.results and not program.has_effects(function):
        for name in function.names:
            if isinstance(name.ctx, ast.Store) and name.id in function.parameters:
                yield name.lineno, f"assigns to {name.id}, which its caller never sees. Return it."
                return


def _mixed_io(program: Program, function: Function) -> Remarks:
    """A rule that also talks. A prompt, a display and a step of the game are all fine."""
    talk = [node for node in function.nodes if called_name(node) in ("print", "input")]
    if not talk or size(function.node.body) <= len(talk) + 1:  # as a stub does: print, and return
        return
    own_result = any(ast.unparse(value) not in function.parameters for value in function.results)
    only_prints = not program.has_effects(function, but_for_printing=True)
    adds_up = _adds_up_a_parameter(function)
    if (only_prints and (own_result or adds_up)) or (
        own_result and adds_up and "input" in function.calls
    ):
        advice = "Return the answer, and leave print and input to the caller."
        yield (
            getattr(talk[0], "lineno", 0),
            f"both works something out and talks to the player. {advice}",
        )


def _adds_up_a_parameter(function: Function) -> bool:
    zeros = [
        node
        for node in function.nodes
        if isinstance(node, ast.Assign) and ast.unparse(node.value) == "0"
    ]
    counters = {ast.unparse(node.targets[0]) for node in zeros}
    loops = [node for node in function.nodes if isinstance(node, ast.For)]
    return any(
        isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id in counters
        for loop in loops
        if ast.unparse(loop.iter) in function.parameters
        for node in walk(loop.body)
    )


def _recursion_as_loop(program: Program, function: Function) -> Remarks:
    """Recursion that works out a value is fine. Recursion that repeats an action is a loop."""
    for node in function.nodes:
        name = called_name(node)
        if name and function in program.reached([name]) and program.has_effects(function):
            how = "calling itself" if name == function.name else f"way of {name}"
            advice = "Each call stays open until the last one ends. Use a while loop."
            yield getattr(node, "lineno", 0), f"repeats by {how}. {advice}"
            return


def _duplicate_code(functions: list[Function]) -> Iterator[Finding]:
    for (first, original), *copies in pasted_blocks(functions):
        function, run = copies[0]
        message = (
            f"{function.name} repeats the block at line {original[0].lineno} of {first.name} "
            f"({len(copies) + 1} copies in all). Write it once, with a parameter for what differs."
        )
        yield Finding("duplicate-code", function.name, run[0].lineno, message)


def _top_level_code(program: Program) -> Iterator[Finding]:
    """Constants, and a few lines that start the program, belong at the top level."""
    for statement in program.top_level:
        is_guard = isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test)
        talk = ("input",) if is_guard else ("input", "print")
        nodes = list(walk([statement]))
        plays = any(isinstance(node, ast.While) or called_name(node) in talk for node in nodes)
        if plays or size([statement]) > LONGEST_START_UP:
            message = "This code is outside every function. Move it into one, such as main."
            yield Finding("top-level-code", None, statement.lineno, message)
            return
