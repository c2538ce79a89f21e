"""Finds blank functions, and gives the tips, which are the findings that cost nothing."""

import ast
from collections.abc import Iterator

from twentyone_widget.checks.design.finding import Finding
from twentyone_widget.student_code.reading.function import Function, defs_among
from twentyone_widget.student_code.reading.program import Program
from twentyone_widget.student_code.reading.syntax import (
    called_name,
    code_text,
    is_stored,
    is_string,
    read_names,
)


def blank_functions(functions: list[Function]) -> Iterator[Finding]:
    """Yield a finding for each blank function. A blank method may be meant for a subclass."""
    for function in defs_among(functions):
        if function.is_blank and not function.class_name:
            problem = "has no body yet. Write it, or remove it."
            yield Finding.about("job-not-done", function, problem)


def tips(program: Program, functions: list[Function]) -> Iterator[Finding]:
    """Yield tips on unused results and parameters, and on mixing printing with calculating."""
    for function in functions:
        if not function.is_top_level:
            yield from _dropped_results(program, function)
            yield from _lost_assignments(program, function)
            yield from _unused_parameters(program, function)
            yield from _mixed_io(program, function)
        elif not program.is_notebook:  # a notebook shows the result, so it is not lost
            yield from _dropped_results(program, function)


def _dropped_results(program: Program, function: Function) -> Iterator[Finding]:
    """Yield a tip for each call that is useless because its result is ignored."""
    for node in function.nodes:
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            names = program.targets(function, node.value.func)
            if names and _is_only_for_its_result(program, function, names[0]):
                problem = (
                    f"calls `{names[0]}`, but does not use the result. "
                    "Catch the result in a variable, or return it."
                )
                yield Finding.at("ignored-result", function, node, problem)


def _is_only_for_its_result(program: Program, caller: Function, name: str) -> bool:
    """Check whether the result is the only reason to call the function with this name."""
    callee = program.functions.get(name)
    if callee is None:
        return name in program.library.pure
    if callee.class_name or not callee.results:
        return False
    return callee is caller or not program.has_effects(callee)


def _lost_assignments(program: Program, function: Function) -> Iterator[Finding]:
    """Yield a tip if all that the function does is assign to a parameter."""
    assigned = [
        name for name in function.names if is_stored(name) and name.id in function.parameters
    ]
    if assigned and not function.results and not program.has_effects(function):
        problem = (
            f"gives its parameter `{assigned[0].id}` a new value, but the caller never sees "
            "that value. Return the new value."
        )
        yield Finding.at("ignored-result", function, assigned[0], problem)


def _unused_parameters(program: Program, function: Function) -> Iterator[Finding]:
    if _has_fixed_parameters(program, function):
        return
    added_to = {
        code_text(node.target) for node in function.nodes if isinstance(node, ast.AugAssign)
    }
    used = read_names(function.node) | added_to
    for name in function.parameters:
        if name not in used and not name.startswith("_"):
            problem = f"never uses its parameter `{name}`. Use it, or remove it."
            yield Finding.about("unused-parameter", function, problem)


def _has_fixed_parameters(program: Program, function: Function) -> bool:
    """Check whether the parameters must match a callback's, or another method's of that name."""
    names = [other.node.name for other in program.functions.values()]
    return function.parameters in program.library.callbacks or names.count(function.node.name) > 1


def _mixed_io(program: Program, function: Function) -> Iterator[Finding]:
    """Yield a tip if the function calculates, and printing is its only other effect."""
    prints = [node for node in function.nodes if called_name(node) == "print"]
    if prints and _computes(function) and not program.has_effects(function, allowed=["print"]):
        problem = (
            "both works something out and prints. Return the answer, and let the caller print it."
        )
        yield Finding.at("mixed-io", function, prints[0], problem)


def _computes(function: Function) -> bool:
    """Check whether the function calculates and returns a result, or adds up its arguments."""
    arithmetic = [node for node in function.nodes if _is_arithmetic(node)]
    adds_up = any(isinstance(node, ast.AugAssign) for node in arithmetic)
    return bool((arithmetic and function.results) or (adds_up and function.parameters))


def _is_arithmetic(node: ast.AST) -> bool:
    """Check for an operation such as `a + b` or `a += b` that does not join text."""
    if not isinstance(node, ast.AugAssign | ast.BinOp):
        return False
    return not any(is_string(part) or isinstance(part, ast.JoinedStr) for part in ast.walk(node))
