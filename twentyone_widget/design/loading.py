"""Getting a program from a file, or from a live function and the helpers that it reaches."""

import ast
import inspect
from collections import defaultdict
from collections.abc import Iterator
from types import FunctionType

from twentyone_widget.design.program import Library, Program, changed_names, walk
from twentyone_widget.guard import is_students
from twentyone_widget.source import Source


def from_source(source: Source, library: Library) -> Program:
    program = Program(library)
    statements = [statement for cell in source.cells for statement in cell.tree.body]
    for statement in statements:
        program.add(statement)
    loose = [each for each in statements if not isinstance(each, ast.FunctionDef | ast.ClassDef)]
    classes = {each.name for each in statements if isinstance(each, ast.ClassDef)}
    values = _assignments(loose)
    program.variables = {name for name, each in values.items() if not _is_constant(each, library)}
    program.variables |= _changed_by_functions(program, {*values, *classes})
    if not source.is_notebook:  # where loose statements are how one tries things out
        program.top_level = loose
    return program


def from_function(root: FunctionType, library: Library) -> Program:
    program, waiting, outside = Program(library), [root], {}
    for function in waiting:
        tree = _parse(function)
        owner = function.__qualname__.split(".")[-2:-1]
        program.add(tree, f"{owner[0]}." if owner and owner != ["<locals>"] else "")
        visible = {**function.__globals__, **inspect.getclosurevars(function).nonlocals}
        for node in ast.walk(tree):
            if isinstance(node, ast.Name) and node.id in visible:
                value = outside[node.id] = visible[node.id]
                waiting += [each for each in _helpers(value, root) if each not in waiting]
    data = {name: value for name, value in outside.items() if not inspect.ismodule(value)}
    program.variables = _changed_by_functions(program, set(data))
    program.variables |= {name for name, value in data.items() if _holds_state(value, library)}
    return program


def _parse(function: FunctionType) -> ast.stmt:
    try:
        lines, first = inspect.getsourcelines(function)
        indented = lines[0][0].isspace()
        tree = ast.parse("if True:\n" * indented + "".join(lines))
    except (OSError, SyntaxError):
        raise ValueError(
            f"The source of {function.__name__} cannot be found. Define it in a cell or a file."
        ) from None
    return ast.increment_lineno(tree, first - 1 - indented).body[0]


def _helpers(value: object, root: FunctionType) -> Iterator[FunctionType]:
    for member in vars(value).values() if isinstance(value, type) else [value]:
        function = inspect.unwrap(member) if callable(member) else member
        if isinstance(function, FunctionType):
            file = function.__code__.co_filename
            written = file != "<string>" and function.__name__ != "<lambda>"
            if written and (is_students(file) or file == root.__code__.co_filename):
                yield function


def _holds_state(value: object, library: Library) -> bool:
    is_empty = isinstance(value, list | dict | set) and not value
    return is_empty or type(value).__name__ in library.stateful


def _assignments(statements: list[ast.stmt]) -> dict[str, list[ast.AST | None]]:
    """What each global is set to. None stands for a value that comes from a branch or a loop."""
    values: dict[str, list[ast.AST | None]] = defaultdict(list)
    for statement in statements:
        value = statement.value if isinstance(statement, ast.Assign | ast.AnnAssign) else None
        for node in walk([statement]):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                values[node.id].append(value)
    return values


def _is_constant(values: list[ast.AST | None], library: Library) -> bool:
    texts = {ast.unparse(value) if value else "" for value in values}
    if len(texts) > 1 or values[0] is None or texts & {"[]", "{}", "None"}:
        return False
    words = {getattr(node, "id", getattr(node, "attr", "")) for node in ast.walk(values[0])}
    return not words & {"input", "argv", *library.stateful}


def _changed_by_functions(program: Program, defined: set[str]) -> set[str]:
    changed: set[str] = set()
    for function in program.functions.values():
        changed |= function.shared | ((changed_names(function.nodes) - function.own) & defined)
    return changed
