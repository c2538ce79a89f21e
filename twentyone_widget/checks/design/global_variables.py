"""Finds global variables that functions use in place of parameters and results."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterator

from twentyone_widget.checks.design.finding import Finding, listed_as_code
from twentyone_widget.student_code.reading.function import Function, defs_among
from twentyone_widget.student_code.reading.program import Program
from twentyone_widget.student_code.reading.syntax import changed_names, code_text, is_stored, walk

# A global that gets its value from one of these is not a constant.
_UNPREDICTABLE_CALLS = {"input", "random", "randint", "choice", "randrange", "sample"}


def global_variables(program: Program, functions: list[Function]) -> Iterator[Finding]:
    """Yield one finding for each global variable, at its first use."""
    for variable, first_uses in _first_uses(program, functions).items():
        function, *other_users = first_uses
        problem = f"uses the variable `{variable}` from outside the function. "
        if other_users:
            names = listed_as_code(user.name for user in other_users[:4])
            problem += f"It is also used in {names}. "
        problem += "Pass it in as a parameter, and return its new value if it changes."
        yield Finding.at("global-state", function, first_uses[function], problem)


def _first_uses(program: Program, functions: list[Function]) -> dict[str, dict[Function, ast.Name]]:
    """Return each global variable, the functions that use it, and where each first uses it.

    A variable of an outer function counts too, if the inner function changes it in place.
    """
    variables = _non_constant_globals(program)
    uses: dict[str, dict[Function, ast.Name]] = defaultdict(dict)
    for function in defs_among(functions):
        # A call of `sum` means Python's function, even if a global variable now hides it.
        called_builtins = function.calls & vars(builtins).keys()
        from_module = (
            (variables | function.assigned_globals) - function.visible_locals - called_builtins
        )
        from_outer_def = changed_names(function.nodes) & (function.visible_locals - function.locals)
        for name in function.names:
            if name.id in from_module or name.id in from_outer_def:
                uses[name.id].setdefault(function, name)
    return uses


def _non_constant_globals(program: Program) -> set[str]:
    """Return the globals that get several values, get an unpredictable one, or are changed."""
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
    """Yield each module, a name that it sets, and the outermost statement that sets the name."""
    for top_level in program.top_levels:
        module = "notebook" if program.is_notebook else top_level.file
        for statement in top_level.node.body:
            for node in walk([statement]):
                if isinstance(node, ast.Name) and is_stored(node):
                    yield module, node.id, statement


def _holds_state(program: Program, value: ast.expr) -> bool:
    """Check whether the value is typed in, is random, or is an object that changes, like a deck."""
    sources = _UNPREDICTABLE_CALLS | program.library.stateful
    for node in walk([value]):
        match node:
            case ast.Name("argv") | ast.Attribute(_, "argv"):
                return True
            case ast.Call(called) if sources.intersection(code_text(called).split(".")):
                return True
    return False


def _changed_globals(program: Program, defined: set[str]) -> set[str]:
    """Return the globals that a function or a top-level `while` loop changes."""
    methods = program.changing_methods
    changed: set[str] = set()
    for function in program.functions.values():
        in_place = changed_names(function.nodes, methods) - function.visible_locals
        changed |= function.assigned_globals | (in_place & defined)
    for top_level in program.top_levels:
        # Other top-level code may just fill a table once, and that table is still a constant.
        loops = [node for node in top_level.node.body if isinstance(node, ast.While)]
        changed |= top_level.assigned_globals | (changed_names(walk(loops), methods) & defined)
    return changed
