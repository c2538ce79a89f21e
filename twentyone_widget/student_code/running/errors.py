"""What kept a student's code from giving an answer, and where."""

import difflib
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import FrozenInstanceError, dataclass, replace
from enum import StrEnum
from traceback import walk_tb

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


RUNAWAYS = (Ending.ENDLESS_LOOP, Ending.PRINT_FLOOD, Ending.RECURSION)
_IN_PLAIN_WORDS: dict[type[BaseException], tuple[Ending, str, str]] = {
    SystemExit: (Ending.EXIT, "tried to end the program.", "Use return instead."),
    RecursionError: (Ending.RECURSION, "kept calling itself.", ""),
    OutOfCards: (Ending.OUT_OF_CARDS, "drew cards until the deck was empty.", ""),
    FrozenInstanceError: (Ending.CHANGED_CARD, "tried to change a card.", "Only read it."),
}


@dataclass(eq=False)
class RunError(ValueError):
    """Reads on from a function's name. Only `detail` may quote the values that it was given."""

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
        return self.kind in RUNAWAYS

    @property
    def lacks_answers(self) -> bool:
        return self.kind in (Ending.STRAY_INPUT, Ending.EXTRA_INPUT)

    def __str__(self) -> str:
        return f"{self.words}\nLook at {self.line}" if self.line else self.words

    def about(self, subject: str) -> "RunError":
        """The same error, with what it happened to put in front."""
        return replace(self, summary=f"{subject} {self.summary}")


def did_you_mean(name: str, names: Iterable[str], cutoff: float = 0.6) -> str:
    """A question that offers the most similar name, if any is similar."""
    close = difflib.get_close_matches(name, list(map(str, names)), 1, cutoff)
    return f" Did you mean {close[0]}?" if close else ""


def definition(function: object) -> Line | None:
    """Where a student's function starts."""
    code = getattr(function, "__code__", None)
    if code is None or not is_students_file(code.co_filename):
        return None
    return Line(code.co_filename, code.co_firstlineno, code.co_name)


def describe(
    raised: BaseException,
    function: Callable[..., object],
    args: Sequence[object],
    keywords: Mapping[str, object],
) -> RunError:
    """What an exception from this call stands for."""
    steps = [step for step in walk_tb(raised.__traceback__) if is_students_frame(step[0])]
    if not steps and isinstance(raised, TypeError) and not _accepts(function, args, keywords):
        count = len(args) + len(keywords)
        wanted = "1 argument" if count == 1 else f"{count} arguments"
        summary = f"is called with {wanted}, and its parameters do not fit that."
        return RunError(Ending.WRONG_SIGNATURE, summary, line=definition(function))
    line = Line.of(*steps[-1]) if steps else None
    if type(raised) in _IN_PLAIN_WORDS:
        return RunError(*_IN_PLAIN_WORDS[type(raised)], line, raised)
    summary = f"raised {type(raised).__name__}."
    return RunError(Ending.ERROR, summary, _message(raised), line, raised)


def _message(raised: BaseException) -> str:
    try:
        words = str(raised)[:300].rstrip(".")
    except Exception:
        words = short_repr(raised.args)
    message = f"Python says: {words}." if words else ""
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
