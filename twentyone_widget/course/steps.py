"""The moments that `step_through` shows: one for each line, call and return, with the memory."""

import dis
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import FrameType
from typing import Any

from twentyone_widget.cards import Deck, Hand, drawing
from twentyone_widget.course.call_tree import NO_ONE_TO_ASK
from twentyone_widget.student_code.reading import is_students_frame
from twentyone_widget.student_code.running import (
    Guard,
    Memory,
    MemoryReader,
    Pointer,
    answers_left,
    name_of,
    plain_text,
)

MOST_STEPS = 1000
MOST_VALUES = 300_000  # in all the steps together, so that huge lists keep no one waiting
LONGEST_IN_WORDS = 50  # characters. A longer value is only named, since the picture shows it whole
RESULT = "return"  # a result is kept under this name, which no variable can have
_BRACKETS = {"list": ("[", "]"), "tuple": ("(", ")"), "dict": ("{", "}")}
# Python makes a call of these, but a student sees them as part of a line.
_NO_CALLS = ("<listcomp>", "<dictcomp>", "<setcomp>", "<genexpr>", "<module>")


@dataclass(frozen=True)
class Moment:
    words: str
    memory: Memory
    printed: int  # how many characters by now


@dataclass(frozen=True)
class Film:
    moments: list[Moment]  # the last tells how the call ended
    printed: str


def film(function: Callable[..., Any], args: Sequence[object], keywords: Mapping[str, Any]) -> Film:
    """Call the function under guard, and return every moment of the call."""
    camera, name, answers = _Camera(), name_of(function), answers_left()
    with Guard(function, camera.see, seconds=2) as guard:
        camera.guard = guard
        run = guard.run(*args, answers=list(answers), keywords=keywords)
    for _ in run.reads:
        answers.popleft()

    moments, memory = camera.moments, camera.reader.read([], **{RESULT: run.value})
    words = f"{name} gave back {in_words(memory.scopes[-1].variables[RESULT], memory)}."
    if run.error:
        words = str(run.error.about(name))
        words += f"\n{NO_ONE_TO_ASK.format('step_through')}" if run.error.lacks_answers else ""
        is_seen = moments and not camera.is_full
        memory = (camera.at_the_error or moments[-1].memory) if is_seen else camera.reader.read([])
    if camera.is_full:
        words = f"Only the first {len(moments)} steps are shown. In the end, {words}"
    return Film([*moments, Moment(words, memory, len(run.printed))], run.printed)


def in_words(value: object, memory: Memory, levels: int = 3) -> str:
    """Return a value on one line, or else say what kind of thing it is."""
    if not isinstance(value, Pointer):
        text = plain_text(value)
        return text if len(text) <= LONGEST_IN_WORDS else f"a long {type(value).__name__}"
    stored = memory.objects[value.number]
    text = ""
    if stored.base is Hand:
        text = f'Hand("{" ".join(drawing.corner(card.rank) for card in stored.cards)}")'
    elif stored.kind in ("list", "tuple", "dict") and levels and len(stored.items) < 20:
        parts = [in_words(item, memory, levels - 1) for item in stored.items.values()]
        if stored.base is dict:
            parts = [f"{key}: {part}" for key, part in zip(stored.items, parts, strict=True)]
        comma = "," if stored.base is tuple and len(parts) == 1 else ""
        left, right = _BRACKETS[stored.kind]
        text = f"{left}{', '.join(parts)}{comma}{right}"
    if 0 < len(text) <= LONGEST_IN_WORDS:
        return text
    return f"the {'deck' if stored.base is Deck else stored.kind} #{value.number}"


class _Camera:
    """Watches a run, and takes a picture at each step of the student's own code."""

    guard: Guard

    def __init__(self) -> None:
        self.reader = MemoryReader()
        self.moments: list[Moment] = []
        self.at_the_error: Memory | None = None  # where the latest error was first raised
        self._error: BaseException | None = None
        self._raising: FrameType | None = None
        self._begun: list[FrameType] = []  # the calls of generators
        self._printed = self._values = 0

    @property
    def is_full(self) -> bool:
        return len(self.moments) >= MOST_STEPS or self._values > MOST_VALUES

    def see(self, frame: FrameType, event: str, value: Any) -> None:
        if event == "print":
            self._printed = value[1] + len(value[0])  # where this text starts, and the text
        elif self.is_full or not _is_a_call(frame):
            return
        elif event == "call":
            self._see_call(frame)
        elif event == "line":
            self._raising = None
            self._add(
                f"In `{frame.f_code.co_name}`, line {frame.f_lineno} runs next.", self._read()
            )
        elif event == "exception" and not self._ends_a_loop(frame, value[1]):
            memory, error = self._read(), value[1]
            self._add(f"Line {frame.f_lineno} fails, with {type(error).__name__}.", memory)
            if error is not self._error:
                self._error, self.at_the_error = error, memory
            self._raising = frame
        elif event == "return" and frame is not self._raising:
            self._see_return(frame, value)

    def _see_call(self, frame: FrameType) -> None:
        name, memory = frame.f_code.co_name, self._read()
        if frame in self._begun:
            self._add(f"`{name}` goes on from where it paused.", memory)
            return
        if frame.f_code.co_flags & inspect.CO_GENERATOR:
            self._begun.append(frame)
        variables = memory.scopes[-1].variables
        given = [each for each in variables if each not in frame.f_code.co_freevars]
        values = ", ".join(f"`{each}` = {in_words(variables[each], memory)}" for each in given)
        self._add(f"`{name}` is called. In goes {values or 'nothing'}.", memory)

    def _see_return(self, frame: FrameType, value: object) -> None:
        name, memory = frame.f_code.co_name, self._read(**{RESULT: value})
        result = in_words(memory.scopes[-1].variables[RESULT], memory)
        if frame in self._begun and not _instruction(frame).startswith("RETURN"):
            self._add(f"`{name}` yields {result}, and pauses.", memory)
        else:
            self._add(f"`{name}` returns. Back comes {result}, and its variables go.", memory)

    def _ends_a_loop(self, frame: FrameType, error: BaseException) -> bool:
        """Python ends a `for` loop, and closes a generator, with errors that are no faults."""
        if isinstance(error, GeneratorExit):
            self._raising = frame
            return True
        return isinstance(error, StopIteration) and not _instruction(frame).startswith("CALL")

    def _read(self, **result: object) -> Memory:
        return self.reader.read(list(filter(_is_a_call, self.guard.waiting_frames())), **result)

    def _add(self, words: str, memory: Memory) -> None:
        self.moments.append(Moment(words, memory, self._printed))
        self._values += sum(len(each.items) + len(each.fields) for each in memory.objects.values())
        self._values += sum(len(scope.variables) + 1 for scope in memory.scopes)


def _is_a_call(frame: FrameType) -> bool:
    """The methods that `dataclass` writes are in "<string>", and have no lines to show."""
    code = frame.f_code
    is_written = code.co_filename != "<string>" and code.co_name not in _NO_CALLS
    return is_written and is_students_frame(frame)


def _instruction(frame: FrameType) -> str:
    return dis.opname[frame.f_code.co_code[frame.f_lasti]]
