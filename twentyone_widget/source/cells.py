"""A notebook's cell or a script, as the Python that it stands for."""

import ast
import warnings
from dataclasses import dataclass, replace
from typing import Any

_RUN_THEIR_CODE = ("time", "capture", "prun")


@dataclass(frozen=True)
class Cell:
    text: str
    tree: ast.Module
    error: str = ""  # why the tree is empty, if the text is not Python
    writes: str = ""  # for %%writefile, the file's text


def python_cell(text: str) -> Cell:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
            # Some errors, such as a return outside a function, show only in compiling.
            compile(tree, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
            return Cell(text, tree)
    except SyntaxError as error:
        line = f":\n    {error.text.strip()[:120]}" if error.text else "."
        reason = f"Python cannot read line {error.lineno or 1} ({error.msg}){line}"
    except (ValueError, RecursionError, MemoryError):
        reason = "Python cannot read this as code."
    return Cell(text, ast.Module([], []), reason)


def notebook_cell(text: str) -> Cell:
    """IPython turns magics, `!` lines and pasted prompts into Python. It is slow to import."""
    cell = python_cell(text)
    if not cell.error:
        return cell
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        with warnings.catch_warnings(action="ignore"):
            cell = python_cell(TransformerManager().transform_cell(text))
    except (SyntaxError, RuntimeError):
        return cell
    match list(map(_magic, cell.tree.body)):
        case [("run_cell_magic", name, _, code)] if name in _RUN_THEIR_CODE:
            return notebook_cell(code)
        case [("run_cell_magic", "writefile" | "file", _, content)]:
            return replace(cell, writes=content)
    return cell


def _magic(statement: ast.stmt) -> tuple[Any, ...]:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), args)):
            return method, *(getattr(each, "value", None) for each in args)
    return ()
