"""Telling a student's code from ours and a library's, and pointing at a line of it."""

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

GIVEN = "<given"  # starts the file name of a teacher's test, which is not the student's code
_LIBRARIES = (
    GIVEN,
    str(Path(__file__).parents[2]) + os.sep,
    os.path.dirname(os.__file__) + os.sep,
    "<frozen",
)
# These Pythons crash when we read certain variables. See bug 128396 of CPython.
_HAS_CLOSURE_BUG = (3, 13) <= sys.version_info < (3, 13, 3)


@cache
def is_students_file(filename: str) -> bool:
    """Whether code from this file is a student's, rather than ours or a library's."""
    is_installed = "site-packages" in filename or "dist-packages" in filename
    return not filename.startswith(_LIBRARIES) and not is_installed


def is_students_frame(frame: FrameType) -> bool:
    filename = frame.f_code.co_filename
    if filename == "<string>":  # also the methods that our dataclasses generate
        return not is_our_frame(frame)
    return is_students_file(filename)


def is_our_frame(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith("twentyone_widget.")


def students_frames(frame: FrameType | None, outermost: FrameType | None) -> Iterator[FrameType]:
    """The student's calls that are in progress, innermost first."""
    while frame is not None:
        if is_students_frame(frame):
            yield frame
        frame = None if frame is outermost else frame.f_back


def local_variables(frame: FrameType) -> dict[str, Any]:
    """Return the variables of a call that is in progress, by name."""
    code, variables = frame.f_code, frame.f_locals
    unsafe = _names_that_crash_python(code) if _HAS_CLOSURE_BUG else None
    if not unsafe:
        return dict(variables)
    found = {}
    for name in code.co_varnames + code.co_cellvars + code.co_freevars:
        if name not in unsafe:
            with suppress(KeyError):  # it has no value yet
                found[name] = variables[name]
    return found


@cache
def _names_that_crash_python(code: CodeType) -> set[str]:
    """Return each comprehension's variable that has the same name as a closure's variable."""
    steps = dis.get_instructions(code)
    in_comprehensions = {step.argval for step in steps if step.opname == "LOAD_FAST_AND_CLEAR"}
    return in_comprehensions & {*code.co_cellvars, *code.co_freevars}


@dataclass(frozen=True)
class Line:
    """A line of a student's code. In a notebook, `number` counts from the top of the cell."""

    filename: str
    number: int
    function: str

    @classmethod
    def of(cls, frame: FrameType, number: int | None = None) -> "Line":
        names = frame.f_code.co_qualname.split(".")
        function = next((name for name in reversed(names) if not name.startswith("<")), "")
        return cls(frame.f_code.co_filename, number or frame.f_lineno, function)

    @property
    def text(self) -> str:
        return linecache.getline(self.filename, self.number).strip()[:120]

    def __str__(self) -> str:
        """Such as "line 3, in main:", and below that the line itself."""
        within = f", in {self.function}" if self.function else ""
        return f"line {self.number}{within}" + (f":\n    {self.text}" if self.text else ".")


class Span(NamedTuple):
    """A part of the code, from one line and column to another."""

    start: tuple[int, int]
    end: tuple[int, int]

    @classmethod
    def of(cls, frame: FrameType) -> "Span":
        """The part that is running."""
        places = getframeinfo(frame, context=0).positions or (0, 0, 0, 0)
        first, last, start, end = (place or 0 for place in places)
        return cls((first, start), (last, end))
