"""Parses a script or a notebook's cell, and explains why if it is not valid Python.

Start at `python_cell` for a script, and at `notebook_cell` for text that may use IPython's magics.
"""

import ast
import re
import sys
import warnings
from dataclasses import dataclass, replace
from threading import RLock
from typing import Any

_MAGICS_THAT_RUN_CODE = ("time", "capture", "prun")
_TITLE_ABOVE_A_MAGIC = re.compile(r"\A(?:#.*\n)+(?=%%)")  # Colab allows this
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.M)
# What a line looks like, the Python that first read it, and its name in a message.
_NEWER_SYNTAX = [
    (
        r"""\b[rR]?[fF][rR]?(["'])(?:(?!\1).)*\{[^{}]*(?:\1[^{}]*\1|\\)[^{}]*\}""",
        (3, 12),
        "an f-string with its own quotes or a backslash inside the braces",
    ),
    (r"^\s*type \w+(?:\[.*\])? *=", (3, 12), "a `type` statement"),
    (r"^\s*(?:async )?(?:def|class) \w+\[.+\] *[(:]", (3, 12), "a list of type parameters"),
    (r"^\s*except [\w.]+(?:, *[\w.]+)+:", (3, 14), "a list of exceptions with no brackets"),
]
# Characters that a word processor or a web page puts in place of Python's.
_PASTED_CHARACTERS = {
    **dict.fromkeys("\u2013\u2014\u2212", "a long dash in place of the minus sign `-`"),
    **dict.fromkeys("\u2018\u2019", "curly quotes in place of straight quotes `'`"),
    **dict.fromkeys("\u201c\u201d", 'curly quotes in place of straight quotes `"`'),
    "\xa0": "a no-break space in place of an ordinary space",
}
_PARSING_LOCK = RLock()  # neither `ast` nor `warnings` is safe in two threads at once


@dataclass(frozen=True)
class Cell:
    """The text of a script or of a notebook's cell, with its syntax tree."""

    text: str
    tree: ast.Module
    error: str = ""  # why the tree is empty, if the text is not Python
    writes: str = ""  # for %%writefile, the file's text
    writes_to: str = ""  # and its name
    error_line: int = 0  # 0 if there is no error, or its line is unknown

    def defines(self, name: str) -> bool:
        """Check whether the cell defines this name. The text need not be valid Python."""
        return bool(re.search(rf"^ ?(?:def|class)\s+{name}\b|^{name}\s*=", self.text, re.M))


def python_cell(text: str) -> Cell:
    """Parse plain Python. If it is not valid, return a cell with an empty tree and an error."""
    try:
        with _PARSING_LOCK, warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
            # Some errors, such as a return outside a function, show only in compiling.
            compile(tree, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
            return Cell(text, tree)
    except SyntaxError as error:
        reason = git_conflict(text) or _syntax_error_message(error, text)
        return Cell(text, ast.Module([], []), reason, error_line=error.lineno or 0)
    except (ValueError, RecursionError, MemoryError):
        return Cell(text, ast.Module([], []), "Python cannot read this as code.")


def git_conflict(text: str) -> str:
    """Return a message if the text has an unfinished git merge, or else ""."""
    marker = _CONFLICT.search(text)
    if not marker:
        return ""
    line = text.count("\n", 0, marker.start()) + 1
    return (
        f"Line {line} is a git conflict marker. Keep one of the two versions, "
        "and delete the <<<<<<<, ======= and >>>>>>> lines."
    )


def _syntax_error_message(error: SyntaxError, text: str) -> str:
    """Return a message that quotes the line, and names the cause if we recognise it."""
    number = error.lineno or 1
    line = "".join(text.split("\n")[number - 1 : number]).strip()[:300]
    quoted = f":\n    {line[:120]}" if line else "."
    for pattern, (major, minor), name in _NEWER_SYNTAX:
        if sys.version_info < (major, minor) and re.search(pattern, line):
            return (
                f"Line {number} has {name}, which needs Python {major}.{minor}, "
                f"and this is Python {sys.version_info.major}.{sys.version_info.minor}{quoted}"
            )
    message = f"Python cannot read line {number} ({error.msg}){quoted}"
    for character, description in _PASTED_CHARACTERS.items():
        if f"U+{ord(character):04X}" in error.msg:
            message += (
                f"\nThat line has {description}. This often happens with pasted text. "
                "Type the line again."
            )
    return message


def notebook_cell(text: str) -> Cell:
    """Parse a notebook's cell, as it was typed or as an export has already translated it."""
    cell = python_cell(text)
    if cell.error:
        cell = _through_ipython(cell)
    match list(map(_magic_call, cell.tree.body)):
        case [("run_cell_magic", name, _, str(code))] if name in _MAGICS_THAT_RUN_CODE:
            return notebook_cell(code)
        case [("run_cell_magic", "writefile" | "file", str(line), str(content))]:
            return replace(cell, writes=content, writes_to=line.rpartition(" ")[2].strip("\"'"))
    return cell


def _through_ipython(cell: Cell) -> Cell:
    """Parse the cell again, after IPython turns magics, `!` lines and pasted prompts into Python.

    IPython is imported here because importing it is slow.
    """
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        with _PARSING_LOCK, warnings.catch_warnings(action="ignore"):
            text = _TITLE_ABOVE_A_MAGIC.sub("", cell.text)
            return python_cell(TransformerManager().transform_cell(text))
    except (SyntaxError, RuntimeError):
        return cell


def _magic_call(statement: ast.stmt) -> tuple[Any, ...]:
    """Return the method and arguments of `get_ipython().method(...)`, or () for other code."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), args)):
            return method, *(getattr(argument, "value", None) for argument in args)
    return ()
