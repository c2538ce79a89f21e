"""The steps that `step_through` shows: one for each line, call and return, with the memory then.

Start with `record_steps`, which records them. `panel/stepper.py` draws them.
"""

import dis
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import FrameType
from typing import Any

from twentyone_widget.cards import Deck, Hand, drawing
from twentyone_widget.course.call_tree import HOW_TO_GIVE_ANSWERS
from twentyone_widget.student_code.reading import is_students_frame
from twentyone_widget.student_code.running import (
    Guard,
    Memory,
    MemoryReader,
    Pointer,
    answers_left,
    name_of,
    plain_text,
    set_clock_back,
    students_seconds,
)

SECONDS_TO_RECORD = 2  # of processor time. A call runs more slowly while we record it
SECONDS_TO_READ_MEMORY = 2  # for all the steps together. This time is ours, and not the student's
MAX_STEPS_SHOWN = 1000
MAX_VALUES = 300_000  # in all the steps together, so that huge lists keep no one waiting
MAX_VALUE_LENGTH = 50  # characters. A longer value is only named, since the picture shows it whole
RESULT = "return"  # a result is kept under this name, which no variable can have
_BRACKETS = {"list": ("[", "]"), "tuple": ("(", ")"), "dict": ("{", "}")}
# Python runs each of these as a call, but a student does not see a call there.
_HIDDEN_CALLS = ("<listcomp>", "<dictcomp>", "<setcomp>", "<genexpr>", "<module>")


@dataclass(frozen=True)
class CallStep:
    """One step: a sentence about what happens, and the program's memory at that time."""

    words: str
    memory: Memory
    printed: int  # how many characters have been printed so far


@dataclass(frozen=True)
class RecordedSteps:
    """Every step of one call, and all that the call printed."""

    moments: list[CallStep]  # the last one says how the call ended
    printed: str


def record_steps(
    function: Callable[..., Any], args: Sequence[object], keywords: Mapping[str, Any]
) -> RecordedSteps:
    """Call the function under guard, and return every step of the call."""
    recorder = _StepRecorder()
    answers = answers_left()
    with Guard(function, recorder.on_event, seconds=SECONDS_TO_RECORD) as guard:
        recorder.guard = guard
        run = guard.run(*args, answers=list(answers), keywords=keywords)
    for _ in run.reads:
        answers.popleft()

    name = f"`{name_of(function)}`"
    steps = recorder.steps
    if run.error:
        ending = str(run.error.about(name))
        if run.error.lacks_answers:
            ending += "\n" + HOW_TO_GIVE_ANSWERS.format(tool="step_through")
        if steps and not recorder.is_full:
            memory = recorder.memory_at_error or steps[-1].memory
        else:
            memory = recorder.reader.read([])
    else:
        memory = recorder.reader.read([], **{RESULT: run.value})
        ending = f"{name} returned {describe_value(memory.scopes[-1].variables[RESULT], memory)}."
    if recorder.is_full:
        ending = f"Only the first {len(steps)} steps are shown. In the end, {ending}"
    return RecordedSteps([*steps, CallStep(ending, memory, len(run.printed))], run.printed)


def describe_value(value: object, memory: Memory, levels: int = 3) -> str:
    """Return a value on one line. If it is too long, return a name such as "the list #2".

    `levels` is how deep to go into lists that hold other lists.
    """
    if not isinstance(value, Pointer):
        text = plain_text(value)
        return text if len(text) <= MAX_VALUE_LENGTH else f"a long {type(value).__name__}"
    stored = memory.objects[value.number]
    text = ""
    if stored.base is Hand:
        ranks = " ".join(drawing.corner(card.rank) for card in stored.cards)
        text = f'Hand("{ranks}")'
    elif stored.kind in _BRACKETS and levels and len(stored.items) < 20:
        parts = [describe_value(item, memory, levels - 1) for item in stored.items.values()]
        if stored.base is dict:
            parts = [f"{key}: {part}" for key, part in zip(stored.items, parts, strict=True)]
        comma = "," if stored.base is tuple and len(parts) == 1 else ""
        left, right = _BRACKETS[stored.kind]
        text = f"{left}{', '.join(parts)}{comma}{right}"
    if 0 < len(text) <= MAX_VALUE_LENGTH:
        return text
    return f"the {'deck' if stored.base is Deck else stored.kind} #{value.number}"


class _StepRecorder:
    """An observer of one run, which saves the memory at each step of the student's own code."""

    guard: Guard

    def __init__(self) -> None:
        self.reader = MemoryReader()
        self.steps: list[CallStep] = []
        self.memory_at_error: Memory | None = None  # where the latest error was first raised
        self._latest_error: BaseException | None = None
        # Python also reports a "return" when an error leaves a call. That is not a step.
        self._failing_frame: FrameType | None = None
        self._started_generators: list[FrameType] = []
        self._characters_printed = 0
        self._values_saved = 0
        self._seconds_reading = 0.0

    @property
    def is_full(self) -> bool:
        return (
            len(self.steps) >= MAX_STEPS_SHOWN
            or self._values_saved > MAX_VALUES
            or self._seconds_reading > SECONDS_TO_READ_MEMORY
        )

    def on_event(self, frame: FrameType, event: str, value: Any) -> None:
        """Handle one of Python's trace events, or the guard's own event "print"."""
        if event == "print":
            text, start, _ = value
            self._characters_printed = start + len(text)
        elif self.is_full or not _is_shown(frame):
            return
        elif event == "call":
            self._on_call(frame)
        elif event == "line":
            self._failing_frame = None
            sentence = f"In `{frame.f_code.co_name}`, line {frame.f_lineno} runs next."
            self._add_step(sentence, self._read_memory())
        elif event == "exception":
            self._on_error(frame, value[1])
        elif event == "return" and frame is not self._failing_frame:
            self._on_return(frame, value)

    def _on_call(self, frame: FrameType) -> None:
        code = frame.f_code
        memory = self._read_memory()
        if frame in self._started_generators:
            self._add_step(f"`{code.co_name}` goes on from where it paused.", memory)
            return
        if code.co_flags & inspect.CO_GENERATOR:
            self._started_generators.append(frame)
        arguments = ", ".join(
            f"`{name}` = {describe_value(value, memory)}"
            for name, value in memory.scopes[-1].variables.items()
            if name not in code.co_freevars
        )
        self._add_step(f"`{code.co_name}` is called with {arguments or 'no arguments'}.", memory)

    def _on_return(self, frame: FrameType, value: object) -> None:
        name = frame.f_code.co_name
        memory = self._read_memory(**{RESULT: value})
        result = describe_value(memory.scopes[-1].variables[RESULT], memory)
        if frame in self._started_generators and not _instruction(frame).startswith("RETURN"):
            self._add_step(f"`{name}` yields {result}, and pauses.", memory)
        else:
            self._add_step(f"`{name}` returns {result}. Its local variables go away.", memory)

    def _on_error(self, frame: FrameType, error: BaseException) -> None:
        """Add a step for an error, unless Python raised it to end a `for` loop or a generator."""
        if isinstance(error, StopIteration) and not _instruction(frame).startswith("CALL"):
            return
        self._failing_frame = frame
        if isinstance(error, GeneratorExit):
            return
        memory = self._read_memory()
        self._add_step(f"Line {frame.f_lineno} fails with `{type(error).__name__}`.", memory)
        if error is not self._latest_error:
            self._latest_error = error
            self.memory_at_error = memory

    def _read_memory(self, **result: object) -> Memory:
        start = students_seconds()
        memory = self.reader.read(list(filter(_is_shown, self.guard.waiting_frames())), **result)
        self._seconds_reading += students_seconds() - start
        set_clock_back(start)
        return memory

    def _add_step(self, sentence: str, memory: Memory) -> None:
        self.steps.append(CallStep(sentence, memory, self._characters_printed))
        for stored in memory.objects.values():
            self._values_saved += len(stored.items) + len(stored.fields)
        for scope in memory.scopes:
            self._values_saved += len(scope.variables) + 1


def _is_shown(frame: FrameType) -> bool:
    """Check whether the frame is a call of a function that the student wrote."""
    code = frame.f_code
    # The methods that `dataclass` writes are in "<string>", and have no lines to show.
    is_generated = code.co_filename == "<string>"
    return not is_generated and code.co_name not in _HIDDEN_CALLS and is_students_frame(frame)


def _instruction(frame: FrameType) -> str:
    """Return the name of the bytecode instruction that the frame is running."""
    return dis.opname[frame.f_code.co_code[frame.f_lasti]]
