"""`RunError`: what kept a student's code from giving an answer, and on which line."""

import difflib
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import FrozenInstanceError, dataclass, replace
from enum import StrEnum
from traceback import walk_tb
from types import TracebackType

from twentyone_widget.student_code.reading import Line, is_students_file, is_students_frame
from twentyone_widget.student_code.running.values import short_repr
from twentyone_widget.support.moves import OutOfCards


class Ending(StrEnum):
    """The ways in which a call can end without an answer."""

    ERROR = "error"
    EXIT = "exit"
    ENDLESS_LOOP = "endless-loop"
    PRINT_FLOOD = "print-flood"
    RECURSION = "recursion"
    STRAY_INPUT = "stray-input"
    EXTRA_INPUT = "extra-input"
    OUT_OF_CARDS = "out-of-cards"
    CHANGED_CARD = "changes-argument"
    WRONG_SIGNATURE = "wrong-signature"
    GLOBAL_STATE = "global-state"
    WRONG_TYPE = "wrong-type"


RUNAWAY_ENDINGS = (Ending.ENDLESS_LOOP, Ending.PRINT_FLOOD, Ending.RECURSION)
# The kind, summary and detail of each exception that we explain in our own words.
_KNOWN_EXCEPTIONS: dict[type[BaseException], tuple[Ending, str, str]] = {
    SystemExit: (Ending.EXIT, "tried to end the program.", "Use `return` instead."),
    RecursionError: (Ending.RECURSION, "kept calling itself.", ""),
    OutOfCards: (Ending.OUT_OF_CARDS, "drew cards until the deck was empty.", ""),
    FrozenInstanceError: (Ending.CHANGED_CARD, "tried to change a card.", "Cards cannot change."),
}


@dataclass(eq=False)
class RunError(ValueError):
    """Why a call gave no answer.

    `summary` is a sentence without its subject, such as "kept calling itself.", and `about` adds
    the subject. Only `detail` may quote the call's values, so a panel can keep a card hidden by
    leaving `detail` out.
    """

    kind: Ending
    summary: str
    detail: str = ""
    line: Line | None = None
    raised: BaseException | None = None

    @property
    def words(self) -> str:
        return f"{self.summary} {self.detail}".strip()

    @property
    def ran_away(self) -> bool:
        return self.kind in RUNAWAY_ENDINGS

    @property
    def lacks_answers(self) -> bool:
        """Return whether the call asked for input when there was no answer to give it."""
        return self.kind in (Ending.STRAY_INPUT, Ending.EXTRA_INPUT)

    def __str__(self) -> str:
        return f"{self.words}\nLook at {self.line}" if self.line else self.words

    def about(self, subject: str) -> "RunError":
        """Return the same error with a subject, such as "Your program", before its summary."""
        return replace(self, summary=f"{subject} {self.summary}")


def did_you_mean(name: str, names: Iterable[str], cutoff: float = 0.6) -> str:
    """Return a space and a question that offers the most similar name, or "" if none is similar."""
    matches = difflib.get_close_matches(name, list(map(str, names)), 1, cutoff)
    return f" Did you mean `{matches[0]}`?" if matches else ""


def definition_line(function: object) -> Line | None:
    """Return the first line of a student's function, or None for anything else."""
    code = getattr(function, "__code__", None)
    if code is None or not is_students_file(code.co_filename):
        return None
    return Line(code.co_filename, code.co_firstlineno, code.co_name)


def error_from_exception(
    raised: BaseException,
    function: Callable[..., object],
    args: Sequence[object],
    keywords: Mapping[str, object],
) -> RunError:
    """Return the RunError for an exception that this call of the function raised."""
    line = last_students_line(raised.__traceback__)
    if not line and isinstance(raised, TypeError) and not _accepts(function, args, keywords):
        count = len(args) + len(keywords)
        arguments = "1 argument" if count == 1 else f"{count} arguments"
        summary = f"is called with {arguments}, but its parameters do not match that call."
        return RunError(Ending.WRONG_SIGNATURE, summary, line=definition_line(function))
    if type(raised) in _KNOWN_EXCEPTIONS:
        return RunError(*_KNOWN_EXCEPTIONS[type(raised)], line, raised)
    summary = f"stopped with the error {type(raised).__name__}."
    return RunError(Ending.ERROR, summary, _pythons_message(raised), line, raised)


def last_students_line(traceback: TracebackType | None) -> Line | None:
    """Return the innermost line of the student's in a traceback, if it has one."""
    for frame, line_number in reversed(list(walk_tb(traceback))):
        if is_students_frame(frame):
            return Line.of(frame, line_number)
    return None


def _pythons_message(raised: BaseException) -> str:
    """Return the exception's own text as a sentence. For a wrong attribute, suggest a name."""
    try:
        text = str(raised)[:300].rstrip(".")
    except Exception:
        text = short_repr(raised.args)
    message = f"Python says: {text}." if text else ""
    if isinstance(raised, AttributeError) and raised.name:
        message += did_you_mean(raised.name, object.__dir__(raised.obj), cutoff=0.75)
    return message


def _accepts(
    function: Callable[..., object], args: Sequence[object], keywords: Mapping[str, object]
) -> bool:
    try:
        inspect.signature(function).bind(*args, **keywords)
    except (TypeError, ValueError):
        return False
    return True
