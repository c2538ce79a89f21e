"""`record`: one run of a student's code, as a list of events."""

import inspect
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from types import CodeType, FrameType
from typing import Any, TypeVar

from twentyone_widget.cards import Deck
from twentyone_widget.student_code.reading import (
    Line,
    Span,
    is_students_frame,
    local_variables,
    names_mentioned,
    students_frames,
)
from twentyone_widget.student_code.running import events as ev
from twentyone_widget.student_code.running.guard import MAX_SECONDS, MAX_STEPS, Guard, Observer, Run
from twentyone_widget.student_code.running.terminal import Answers
from twentyone_widget.student_code.running.values import snapshot

MOST_EVENTS = 20_000
_DRAW, _SHUFFLE = Deck.draw.__code__, Deck.shuffle.__code__
_GAMES = ("twentyone_widget.cards", "twentyone_widget.classic", "twentyone_widget.table")

Kind = TypeVar("Kind", bound=ev.Event)


@dataclass(frozen=True)
class Recording:
    events: Sequence[ev.Event]
    run: Run  # how it ended: its result or its error, and all that it printed

    def every(self, kind: type[Kind]) -> list[Kind]:
        return [event for event in self.events if isinstance(event, kind)]

    @cached_property
    def ends(self) -> dict[ev.Called | None, ev.Returned]:
        """How each call ended."""
        return {event.within: event for event in self.every(ev.Returned)}

    @property
    def is_cut_short(self) -> bool:
        """Past its limit, a recording keeps only the ends of the calls that are waiting."""
        return len(self.events) >= MOST_EVENTS


def record(
    function: Callable[..., Any],
    *args: object,
    keywords: Mapping[str, object] = {},
    answers: Answers = (),
    also: Collection[CodeType] = (),
    lines: bool = True,
    steps: int = MAX_STEPS,
    seconds: float = MAX_SECONDS,
    from_answer: int = 0,
    most_repeats: int = MOST_EVENTS,
    also_tell: Observer | None = None,
) -> Recording:
    """Call a function under guard. Calls to the code in `also` are kept whoever makes them.

    With `from_answer`, a player's game is only recorded from that answer on, which is quicker.
    A line or a call is left out after `most_repeats` times, so that a long loop leaves room.
    `also_tell` is shown all that the recording sees.
    """
    recorder, asked = _Recorder(frozenset(also), lines, most_repeats, also_tell), count(1)
    guard = Guard(function, None if from_answer else recorder.see, steps, seconds)

    def begin_in_time(printed: str) -> str:
        assert callable(answers)
        if next(asked) == from_answer:
            recorder.join(guard.waiting_frames())
            guard.report_to(recorder.see)
        return answers(printed)

    with guard:
        run = guard.run(*args, answers=begin_in_time if from_answer else answers, keywords=keywords)
    return Recording(recorder.events, run)


class _Recorder:
    def __init__(
        self, also: frozenset[CodeType], lines: bool, most_repeats: int, also_tell: Observer | None
    ) -> None:
        self._also_tell = also_tell
        self._most_repeats, self._repeats = most_repeats, Counter[tuple[CodeType, int]]()
        self.events: list[ev.Event] = []
        self._also, self._lines = also, lines
        self._waiting: dict[FrameType, ev.Called] = {}
        self._raising: FrameType | None = None

    def see(self, frame: FrameType, event: str, value: Any) -> None:
        if self._also_tell:
            self._also_tell(frame, event, value)
        if event == "return":
            self._see_return(frame, value)
        elif event == "exception":
            self._see_error(frame, value[1])
        elif len(self.events) >= MOST_EVENTS or self._is_seen_enough(frame, event):
            self._raising = None
        elif event == "call":
            self._see_call(frame)
        elif event == "line":
            self._see_line(frame)
        elif event == "print":
            self._add(ev.Printed, frame, *value)
        elif event == "read":
            self._add(ev.Asked, frame, value)

    def _is_seen_enough(self, frame: FrameType, event: str) -> bool:
        place = frame.f_code, frame.f_lineno
        self._repeats[place] += 1
        return event in ("call", "line") and self._repeats[place] > self._most_repeats

    def join(self, frames: Sequence[FrameType]) -> None:
        """Take in the calls that are already waiting, given innermost first."""
        for frame in reversed(frames):
            if not is_students_frame(frame):
                frame.f_trace, frame.f_trace_lines = self.see, False
            self._see_call(frame, is_older=True)

    def _add(self, kind: Callable[..., Kind], frame: FrameType | None, *facts: object) -> Kind:
        theirs = next(students_frames(frame, None), None) if self._waiting else None
        within = next(reversed(self._waiting.values()), None)
        event = kind(theirs and Line.of(theirs), within, *facts)
        self.events.append(event)
        return event

    def _see_call(self, frame: FrameType, is_older: bool = False) -> None:
        code, is_students = frame.f_code, is_students_frame(frame)
        if (is_students and _is_a_call(code)) or code in self._also or _is_a_move(frame):
            names, rest, keywords, values = inspect.getargvalues(frame)
            given = {n: snapshot(values[n]) for n in [*names, rest, keywords] if n and n in values}
            outside = _outside(frame) if is_students and self._lines else {}
            call = self._add(ev.Called, frame.f_back, code, is_students, given, outside, is_older)
            self._waiting[frame] = call
        if code is _SHUFFLE:
            self._add(ev.Shuffled, frame)

    def _see_line(self, frame: FrameType) -> None:
        self._raising = None
        if self._lines and frame in self._waiting:
            self._add(ev.Stepped, frame, _variables(frame), _outside(frame))

    def _see_error(self, frame: FrameType, error: BaseException) -> None:
        if isinstance(error, StopIteration):  # which is how a loop ends
            return
        self._raising = frame
        if self._lines and is_students_frame(frame) and len(self.events) < MOST_EVENTS:
            self._add(ev.Raised, frame, error, Span.of(frame), _variables(frame))

    def _see_return(self, frame: FrameType, value: object) -> None:
        finished = frame is not self._raising or value is not None
        if frame.f_code is _DRAW and finished and len(self.events) < MOST_EVENTS:
            self._add(ev.Drew, frame, value)
        if frame in self._waiting:
            self._add(ev.Returned, frame, finished, snapshot(value), _variables(frame))
            del self._waiting[frame]


def _is_a_call(code: CodeType) -> bool:
    """Python also makes a frame for a comprehension, and for each round of a generator."""
    return not code.co_flags & inspect.CO_GENERATOR and not code.co_name.endswith("comp>")


def _is_a_move(frame: FrameType) -> bool:
    """Whether the student's code is calling on our cards or games by name."""
    name, caller = frame.f_code.co_name, frame.f_back
    is_named = name == "__init__" or not name.startswith(("_", "<"))
    is_ours = str(frame.f_globals.get("__name__")).startswith(_GAMES)
    return is_named and is_ours and caller is not None and is_students_frame(caller)


def _variables(frame: FrameType) -> ev.Variables:
    if not is_students_frame(frame):
        return {}
    named = local_variables(frame).items()
    return {name: snapshot(value) for name, value in named if not name.startswith(("__", "."))}


def _outside(frame: FrameType) -> ev.Variables:
    names = frame.f_globals
    return {name: snapshot(names[name]) for name in names_mentioned(frame.f_code) if name in names}
