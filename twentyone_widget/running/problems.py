"""Saying what went wrong in a student's code, and where."""

import difflib
import inspect
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from numbers import Integral
from traceback import walk_tb

from twentyone_widget.reading.frames import Line, is_students, is_students_frame

_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 160
_SHORT.maxlist = _SHORT.maxtuple = 16


class Trouble(StrEnum):
    """What can keep a call from giving an answer."""

    ERROR = "error"
    EXIT = "exit"
    ENDLESS_LOOP = "endless-loop"
    PRINT_FLOOD = "print-flood"
    RECURSION = "recursion"
    STRAY_INPUT = "stray-input"
    EXTRA_INPUT = "extra-input"
    WRONG_SIGNATURE = "wrong-signature"
    GLOBAL_STATE = "global-state"
    WRONG_TYPE = "wrong-type"

    @property
    def is_runaway(self) -> bool:
        return self in (Trouble.ENDLESS_LOOP, Trouble.PRINT_FLOOD, Trouble.RECURSION)


@dataclass(eq=False)
class Problem(ValueError):
    """Reads on from a function's name. Only `detail` may quote the values that it was given."""

    kind: Trouble
    summary: str
    detail: str = ""
    line: Line | None = None
    error: BaseException | None = None  # what the code raised

    def __str__(self) -> str:
        place = f"\nLook at {self.line}" if self.line else ""
        return f"{self.summary} {self.detail}".strip() + place

    def about(self, subject: str) -> "Problem":
        """The same problem, with what it happened to put in front."""
        return replace(self, summary=f"{subject} {self.summary}")


def brief(value: object) -> str:
    """A repr that is short and does not fail."""
    try:
        return _SHORT.repr(value)
    except Exception:
        return f"<a huge {type(value).__name__}>"


def name_of(function: object) -> str:
    return str(getattr(function, "__name__", type(function).__name__))


def truth(value: object) -> bool | None:
    """What True, False, 1, 0 or NumPy's own booleans mean. Anything else gives None."""
    if isinstance(value, Integral) or type(value).__name__ in ("bool", "bool_"):
        return bool(value) if value in (0, 1) else None
    return None


def nearest(name: str, names: Iterable[str], cutoff: float = 0.6) -> str:
    """A question that offers the most similar name, if any is similar."""
    close = difflib.get_close_matches(name, list(map(str, names)), 1, cutoff)
    return f" Did you mean {close[0]}?" if close else ""


def definition(function: object) -> Line | None:
    """Where a student's function starts."""
    code = getattr(function, "__code__", None)
    if code is None or not is_students(code.co_filename):
        return None
    return Line(code.co_filename, code.co_firstlineno, code.co_name)


def describe(
    error: BaseException,
    function: Callable[..., object],
    args: Sequence[object],
    keywords: Mapping[str, object],
) -> Problem:
    """The problem that an exception stands for."""
    steps = [step for step in walk_tb(error.__traceback__) if is_students_frame(step[0])]
    if not steps and isinstance(error, TypeError) and not _accepts(function, args, keywords):
        count = len(args) + len(keywords)
        wanted = f"{count} argument{'' if count == 1 else 's'}"
        summary = f"is called with {wanted}, and its parameters do not fit that."
        return Problem(Trouble.WRONG_SIGNATURE, summary, line=definition(function))
    line = Line.of(*steps[-1]) if steps else None
    if isinstance(error, SystemExit):
        return Problem(Trouble.EXIT, "tried to end the program.", "Use return instead.", line)
    if isinstance(error, RecursionError):
        return Problem(Trouble.RECURSION, "kept calling itself.", line=line)
    detail = _message(error)
    if isinstance(error, AttributeError) and error.name:
        detail += nearest(error.name, dir(error.obj), cutoff=0.75)
    return Problem(Trouble.ERROR, f"raised {type(error).__name__}.", detail, line, error)


def _message(error: BaseException) -> str:
    try:
        words = str(error)[:300].rstrip(".")
    except Exception:
        words = ""
    return f"Python says: {words}." if words else ""


def _accepts(
    function: Callable[..., object], args: Sequence[object], keywords: Mapping[str, object]
) -> bool:
    try:
        inspect.signature(function).bind(*args, **keywords)
    except (TypeError, ValueError):
        return False
    return True
