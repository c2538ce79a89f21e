"""Tells a student's running code from ours and a library's, and points at a line of it."""

import dis
import linecache
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from inspect import getframeinfo
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, NamedTuple

TEACHER_TEST_PREFIX = (
    "<given"  # starts the file name of a teacher's test, which is not the student's code
)
_NOT_STUDENT_PREFIXES = (
    TEACHER_TEST_PREFIX,
    str(Path(__file__).parents[2]) + os.sep,
    os.path.dirname(os.__file__) + os.sep,
    "<frozen",
)
# These Pythons crash when we read certain variables. See bug 128396 of CPython.
_HAS_CLOSURE_BUG = (3, 13) <= sys.version_info < (3, 13, 3)


@cache
def is_students_file(filename: str) -> bool:
    """Check whether code from this file is a student's, rather than ours or a library's."""
    is_installed = "site-packages" in filename or "dist-packages" in filename
    return not filename.startswith(_NOT_STUDENT_PREFIXES) and not is_installed


def is_students_frame(frame: FrameType) -> bool:
    filename = frame.f_code.co_filename
    if filename == "<string>":  # a method that `dataclass` wrote belongs to its class's module
        filename = frame.f_globals.get("__file__") or filename
    return is_students_file(filename)


def is_our_frame(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith("twentyone_widget.")


def students_frames(frame: FrameType | None, outermost: FrameType | None) -> Iterator[FrameType]:
    """Yield the student's calls that are in progress, from `frame` out to `outermost`."""
    while frame is not None:
        if is_students_frame(frame):
            yield frame
        frame = None if frame is outermost else frame.f_back


def local_variables(frame: FrameType) -> dict[str, Any]:
    """Return the variables of a call that is in progress, by name."""
    code = frame.f_code
    variables = frame.f_locals
    unsafe = _names_that_crash_python(code) if _HAS_CLOSURE_BUG else None
    if not unsafe:
        return dict(variables)
    safe_variables = {}
    for name in code.co_varnames + code.co_cellvars + code.co_freevars:
        if name not in unsafe:
            with suppress(KeyError):  # it has no value yet
                safe_variables[name] = variables[name]
    return safe_variables


@cache
def _names_that_crash_python(code: CodeType) -> set[str]:
    """Return each comprehension's variable that has the same name as a closure's variable."""
    instructions = dis.get_instructions(code)
    in_comprehensions = {
        instruction.argval
        for instruction in instructions
        if instruction.opname == "LOAD_FAST_AND_CLEAR"
    }
    return in_comprehensions & {*code.co_cellvars, *code.co_freevars}


@dataclass(frozen=True)
class Line:
    """A line of a student's code. In a notebook, `number` counts from the top of the cell."""

    filename: str
    number: int
    function: str  # "" outside any function

    @classmethod
    def of(cls, frame: FrameType, number: int | None = None) -> "Line":
        names = frame.f_code.co_qualname.split(".")
        function = next((name for name in reversed(names) if not name.startswith("<")), "")
        return cls(frame.f_code.co_filename, number or frame.f_lineno, function)

    @property
    def text(self) -> str:
        return linecache.getline(self.filename, self.number).strip()[:120]

    @property
    def is_in_a_cell(self) -> bool:
        """Return whether the line is in a notebook's cell, and not in a script or a module.

        A cell's file name is one that no module can have, such as "code cell 3" or "/tmp/12.py".
        """
        path = Path(self.filename)
        return path.suffix != ".py" or (path.is_absolute() and not path.stem.isidentifier())

    @property
    def of_file(self) -> str:
        """Return the words that name this line's file, as in "line 3 of scoring.py".

        Return "" for a line in a cell or in the main program, where the student looks first.
        We give the main program a name with no folder, such as "game.py".
        """
        path = Path(self.filename)
        return f" of {path.name}" if path.is_absolute() and not self.is_in_a_cell else ""

    def __str__(self) -> str:
        """Return words such as "line 3, in `main`:", and below them the line itself."""
        place = f"line {self.number}{self.of_file}"
        if self.function:
            place += f", in `{self.function}`"
        return f"{place}:\n    {self.text}" if self.text else f"{place}."


class Span(NamedTuple):
    """A part of the code, from one line and column to another."""

    start: tuple[int, int]
    end: tuple[int, int]

    @classmethod
    def of(cls, frame: FrameType) -> "Span":
        """Return the part of the code that a frame is running."""
        positions = getframeinfo(frame, context=0).positions or (0, 0, 0, 0)
        first, last, start, end = (position or 0 for position in positions)
        return cls((first, start), (last, end))
