"""Data that gets from one function to another by some other way than parameters and results."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterator

from twentyone_widget.checks.design.finding import Finding
from twentyone_widget.student_code.reading.function import Function, defs_among
from twentyone_widget.student_code.reading.program import Program
from twentyone_widget.student_code.reading.syntax import changed_names, code_text, is_stored, walk

_SIGNS_OF_STATE = {"input", "random", "randint", "choice", "randrange", "sample"}


def global_variables(program: Program, functions: list[Function]) -> Iterator[Finding]:
    """Yield one finding for each global variable, at its first use."""
    uses = _uses_of_globals(program, functions)
    for variable, first_uses in uses.items():
        first, *others = first_uses
        words = (
            f"reaches outside itself for {variable}{_as_others_do(others)}. "
            "Pass it in as a parameter, and return its new value if it changes."
        )
        yield Finding.at("global-state", first, first_uses[first], words)


def _uses_of_globals(
    program: Program, functions: list[Function]
) -> dict[str, dict[Function, ast.Name]]:
    """For each variable, the functions that reach out for it, and where each first does."""
    variables = _variables(program)
    uses: dict[str, dict[Function, ast.Name]] = defaultdict(dict)
    for function in defs_among(functions):
        pythons_own = function.calls & vars(builtins).keys()  # whatever a variable has done to them
        of_the_module = (variables | function.shared) - function.own - pythons_own
        of_an_outer_def = changed_names(function.nodes) & (function.own - function.locals)
        for name in function.names:
            if name.id in of_the_module or name.id in of_an_outer_def:
                uses[name.id].setdefault(function, name)
    return uses


def _as_others_do(others: list[Function]) -> str:
    if not others:
        return ""
    verb = "does" if len(others) == 1 else "do"
    return f", as {', '.join(each.name for each in others[:4])} {verb}"


def _variables(program: Program) -> set[str]:
    """The globals that are not constants."""
    variables = set(program.stateful)
    values: dict[tuple[str, str], set[str]] = defaultdict(set)  # by module and name
    for module, name, statement in _global_assignments(program):
        value = statement.value if isinstance(statement, ast.Assign | ast.AnnAssign) else None
        if value:
            values[module, name].add(code_text(value, 999))
        if not value or len(values[module, name]) > 1 or _holds_state(program, value):
            variables.add(name)
    defined = {name for _, name in values}.union(program.bases)
    return (variables | _changed_globals(program, defined)).difference(program.functions)


def _global_assignments(program: Program) -> Iterator[tuple[str, str, ast.stmt]]:
    """Each module, a name that it sets, and the outermost statement that sets it."""
    for top in program.top_levels:
        module = "notebook" if program.is_notebook else top.file
        for statement in top.node.body:
            for node in walk([statement]):
                if isinstance(node, ast.Name) and is_stored(node):
                    yield module, node.id, statement


def _holds_state(program: Program, value: ast.expr) -> bool:
    """Whether the value is typed in, drawn by chance, or an object that is there to change."""
    signs = _SIGNS_OF_STATE | program.library.stateful
    for node in walk([value]):
        match node:
            case ast.Name("argv") | ast.Attribute(_, "argv"):
                return True
            case ast.Call(called) if signs.intersection(code_text(called).split(".")):
                return True
    return False


def _changed_globals(program: Program, defined: set[str]) -> set[str]:
    methods = program.changing_methods
    changed: set[str] = set()
    for function in program.functions.values():
        in_place = changed_names(function.nodes, methods) - function.own
        changed |= function.shared | (in_place & defined)
    for top in program.top_levels:
        # Filling a table once, at the top, leaves it a constant.
        loops = [each for each in top.node.body if isinstance(each, ast.While)]
        changed |= top.shared | (changed_names(walk(loops), methods) & defined)
    return changed
