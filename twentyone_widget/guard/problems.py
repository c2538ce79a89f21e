"""Saying what went wrong in a student's code, and where."""

import builtins
import difflib
import inspect
import linecache
import reprlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from numbers import Integral
from traceback import walk_tb
from types import CodeType

from twentyone_widget.guard.brake import is_students, is_students_frame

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
    place: str = ""
    error: BaseException | None = None  # what the code raised

    def __str__(self) -> str:
        return "\n".join(filter(None, [f"{self.summary} {self.detail}".strip(), self.place]))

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


def place(code: CodeType, line: int) -> str:
    within = "" if code.co_name.startswith("<") else f", in {code.co_name}"
    source = linecache.getline(code.co_filename, line).strip()[:120]
    return f"Look at line {line}{within}" + (f":\n    {source}" if source else ".")


def definition(function: object) -> str:
    """Where a student's function starts."""
    code = getattr(function, "__code__", None)
    return place(code, code.co_firstlineno) if code and is_students(code.co_filename) else ""


def describe(error: BaseException, function: Callable[..., object], count: int) -> Problem:
    """The problem that an exception stands for. `count` is the number of arguments passed."""
    steps = [step for step in walk_tb(error.__traceback__) if is_students_frame(step[0])]
    if not steps and isinstance(error, TypeError) and not _accepts(function, count):
        wanted = f"{count} argument{'' if count == 1 else 's'}"
        summary = f"is called with {wanted}, and its parameters do not fit that."
        return Problem(Trouble.WRONG_SIGNATURE, summary, place=definition(function))
    where = place(steps[-1][0].f_code, steps[-1][1]) if steps else ""
    if isinstance(error, SystemExit):
        return Problem(Trouble.EXIT, "tried to end the program.", "Use return instead.", where)
    detail = _message(error)
    if isinstance(error, UnboundLocalError) and steps:
        name = detail.partition("'")[2].partition("'")[0]
        if name in steps[-1][0].f_globals:
            advice = f"The {name} outside it is another variable. Pass it in, or start one inside."
            if callable(steps[-1][0].f_globals[name]):
                summary = f"has a variable with the same name as the function {name}."
                return Problem(Trouble.ERROR, summary, "Call the variable something else.", where)
            return Problem(
                Trouble.GLOBAL_STATE, f"used {name} before giving it a value.", advice, where
            )
    if isinstance(error, NameError) and error.name and steps:
        frame = steps[-1][0]
        known = [*frame.f_locals, *frame.f_globals, *vars(builtins)]
        detail += nearest(error.name, known, cutoff=0.75) or (
            " If it is text, it needs quotes. If it is another function's variable, pass it in."
        )
    elif isinstance(error, AttributeError) and error.name:
        detail += nearest(error.name, dir(error.obj))
    return Problem(Trouble.ERROR, f"raised {type(error).__name__}.", detail, where, error)


def _message(error: BaseException) -> str:
    try:
        words = str(error)[:300].rstrip(".")
    except Exception:
        words = ""
    return f"Python says: {words}." if words else ""


def _accepts(function: Callable[..., object], count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except (TypeError, ValueError):
        return False
    return True
