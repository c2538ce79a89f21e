"""Blank functions, and tips on results and parameters that are not used."""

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


def blanks(functions: list[Function]) -> Iterator[Finding]:
    """A blank method may be there to be overridden."""
    defs = defs_among(functions)
    for function in defs:
        if function.is_blank and not function.owner:
            words = "has no body yet. Write it, or remove it."
            yield Finding.about("job-not-done", function, words)


def tips(program: Program, functions: list[Function]) -> Iterator[Finding]:
    for function in functions:
        if not function.is_top_level:
            yield from _dropped_results(program, function)
            yield from _lost_assignments(program, function)
            yield from _unused_parameters(program, function)
            yield from _mixed_io(program, function)
        elif not program.is_notebook:  # where a cell shows a result that it does not catch
            yield from _dropped_results(program, function)


def _dropped_results(program: Program, function: Function) -> Iterator[Finding]:
    for node in function.nodes:
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            names = program.targets(function, node.value.func)
            if names and _is_only_for_its_result(program, function, names[0]):
                words = f"calls {names[0]} and drops the result. Assign it, or return it."
                yield Finding.at("ignored-result", function, node, words)


def _is_only_for_its_result(program: Program, caller: Function, name: str) -> bool:
    callee = program.functions.get(name)
    if callee is None:
        return name in program.library.pure
    if callee.owner or not callee.results:
        return False
    return callee is caller or not program.has_effects(callee)


def _lost_assignments(program: Program, function: Function) -> Iterator[Finding]:
    lost = [name for name in function.names if is_stored(name) and name.id in function.parameters]
    if lost and not function.results and not program.has_effects(function):
        words = f"assigns to {lost[0].id}, which its caller never sees. Return it."
        yield Finding.at("ignored-result", function, lost[0], words)


def _unused_parameters(program: Program, function: Function) -> Iterator[Finding]:
    if _has_fixed_parameters(program, function):
        return
    added_to = {
        code_text(node.target) for node in function.nodes if isinstance(node, ast.AugAssign)
    }
    used = read_names(function.node) | added_to
    for name in function.parameters:
        if name not in used and not name.startswith("_"):
            words = f"never uses its parameter {name}. Use it, or remove it."
            yield Finding.about("unused-parameter", function, words)


def _has_fixed_parameters(program: Program, function: Function) -> bool:
    """A callback's are fixed by its caller, and a method's by the others of its name."""
    names = [each.node.name for each in program.functions.values()]
    return function.parameters in program.library.callbacks or names.count(function.node.name) > 1


def _mixed_io(program: Program, function: Function) -> Iterator[Finding]:
    prints = [node for node in function.nodes if called_name(node) == "print"]
    if prints and _computes(function) and not program.has_effects(function, allowed=["print"]):
        words = (
            "both works something out and prints. "
            "Return the answer, and leave the printing to the caller."
        )
        yield Finding.at("mixed-io", function, prints[0], words)


def _computes(function: Function) -> bool:
    """Whether it does a sum and returns something, or adds up what it is given."""
    sums = [node for node in function.nodes if _is_a_sum(node)]
    adds_up = any(isinstance(each, ast.AugAssign) for each in sums)
    return bool((sums and function.results) or (adds_up and function.parameters))


def _is_a_sum(node: ast.AST) -> bool:
    """Joining text is no sum."""
    if not isinstance(node, ast.AugAssign | ast.BinOp):
        return False
    return not any(is_string(part) or isinstance(part, ast.JoinedStr) for part in ast.walk(node))
