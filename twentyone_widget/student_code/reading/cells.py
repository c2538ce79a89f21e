"""A notebook's cell or a script, as the Python that it stands for."""

import ast
import re
import sys
import warnings
from dataclasses import dataclass, replace
from threading import RLock
from typing import Any

_RUN_THEIR_CODE = ("time", "capture", "prun")
_TITLE_ABOVE_A_MAGIC = re.compile(r"\A(?:#.*\n)+(?=%%)")  # Colab allows this
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.M)
# What a line looks like, the Python that first read it, and what to call it.
_NEWER_SYNTAX = [
    (
        r"""\b[rR]?[fF][rR]?(["'])(?:(?!\1).)*\{[^{}]*(?:\1[^{}]*\1|\\)[^{}]*\}""",
        (3, 12),
        "an f-string with its own quotes or a backslash inside the braces",
    ),
    (r"^\s*type \w+(?:\[.*\])? *=", (3, 12), "a type statement"),
    (r"^\s*(?:async )?(?:def|class) \w+\[.+\] *[(:]", (3, 12), "a list of type parameters"),
    (r"^\s*except [\w.]+(?:, *[\w.]+)+:", (3, 14), "a list of exceptions with no brackets"),
]
# Signs that a word processor or a web page puts in place of Python's.
_PASTED = {
    **dict.fromkeys("\u2013\u2014\u2212", "a long dash in place of the minus sign -"),
    **dict.fromkeys("\u2018\u2019", "curly quotes in place of straight quotes '"),
    **dict.fromkeys("\u201c\u201d", 'curly quotes in place of straight quotes "'),
    "\xa0": "a no-break space in place of an ordinary space",
}
_PARSING = RLock()  # neither `ast` nor `warnings` is safe in two threads at once


@dataclass(frozen=True)
class Cell:
    text: str
    tree: ast.Module
    error: str = ""  # why the tree is empty, if the text is not Python
    writes: str = ""  # for %%writefile, the file's text
    writes_to: str = ""  # and its name
    error_line: int = 0

    def defines(self, name: str) -> bool:
        """Whether it defines this name. It goes by the text, which need not be valid Python."""
        return bool(re.search(rf"^ ?(?:def|class)\s+{name}\b|^{name}\s*=", self.text, re.M))


def python_cell(text: str) -> Cell:
    try:
        with _PARSING, warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
            # Some errors, such as a return outside a function, show only in compiling.
            compile(tree, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
            return Cell(text, tree)
    except SyntaxError as error:
        reason, line = git_conflict(text) or _explained(error, text), error.lineno or 0
    except (ValueError, RecursionError, MemoryError):
        reason, line = "Python cannot read this as code.", 0
    return Cell(text, ast.Module([], []), reason, error_line=line)


def git_conflict(text: str) -> str:
    """What to say if a merge was left unfinished in this text."""
    marker = _CONFLICT.search(text)
    if not marker:
        return ""
    line = text.count("\n", 0, marker.start()) + 1
    return (
        f"Line {line} is a git conflict marker. Keep one of the two versions, "
        "and delete the <<<<<<<, ======= and >>>>>>> lines."
    )


def _explained(error: SyntaxError, text: str) -> str:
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
    for sign, words in _PASTED.items():
        if f"U+{ord(sign):04X}" in error.msg:
            message += f"\nIt has {words}, as pasted text often does. Type it again."
    return message


def notebook_cell(text: str) -> Cell:
    """A cell as it was typed, or as an export has already translated it."""
    cell = python_cell(text)
    if cell.error:
        cell = _through_ipython(cell)
    match list(map(_magic, cell.tree.body)):
        case [("run_cell_magic", name, _, str(code))] if name in _RUN_THEIR_CODE:
            return notebook_cell(code)
        case [("run_cell_magic", "writefile" | "file", str(line), str(content))]:
            return replace(cell, writes=content, writes_to=line.rpartition(" ")[2].strip("\"'"))
    return cell


def _through_ipython(cell: Cell) -> Cell:
    """IPython turns magics, `!` lines and pasted prompts into Python. It is slow to import."""
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        with _PARSING, warnings.catch_warnings(action="ignore"):
            text = _TITLE_ABOVE_A_MAGIC.sub("", cell.text)
            return python_cell(TransformerManager().transform_cell(text))
    except (SyntaxError, RuntimeError):
        return cell


def _magic(statement: ast.stmt) -> tuple[Any, ...]:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), args)):
            return method, *(getattr(each, "value", None) for each in args)
    return ()
