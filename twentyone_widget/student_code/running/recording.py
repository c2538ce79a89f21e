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
from twentyone_widget.student_code.running.guard import (
    SECONDS_PER_CALL,
    STEPS_PER_CALL,
    Guard,
    Observer,
    Run,
)
from twentyone_widget.student_code.running.terminal import Answers
from twentyone_widget.student_code.running.values import snapshot

MAX_EVENTS = 20_000
_DRAW = Deck.draw.__code__
_SHUFFLE = Deck.shuffle.__code__
_GAME_MODULES = ("twentyone_widget.cards", "twentyone_widget.classic", "twentyone_widget.table")

Kind = TypeVar("Kind", bound=ev.Event)


@dataclass(frozen=True)
class Recording:
    """The events of one run, in order."""

    events: Sequence[ev.Event]
    run: Run  # how it ended: its result or its error, and all that it printed

    def every(self, kind: type[Kind]) -> list[Kind]:
        return [event for event in self.events if isinstance(event, kind)]

    @cached_property
    def ends(self) -> dict[ev.Called | None, ev.Returned]:
        """Return the `Returned` event of each call."""
        return {event.within: event for event in self.every(ev.Returned)}

    @property
    def is_cut_short(self) -> bool:
        """Return whether the recording is full. After that, it keeps only the ends of calls."""
        return len(self.events) >= MAX_EVENTS


def record(
    function: Callable[..., Any],
    *args: object,
    keywords: Mapping[str, object] = {},
    answers: Answers = (),
    also: Collection[CodeType] = (),
    lines: bool = True,
    steps: int = STEPS_PER_CALL,
    seconds: float = SECONDS_PER_CALL,
    from_answer: int = 0,
    most_repeats: int = MAX_EVENTS,
    also_tell: Observer | None = None,
) -> Recording:
    """Call a function under guard, and return its recording.

    It has the student's calls, their calls to our cards and games, and every call to the code in
    `also`. With `lines=False`, it has no `Stepped` or `Raised` events. Two options keep it short:

    - `from_answer=3` starts it at the third answer. `answers` must then be a function.
    - `most_repeats` is how often one line or call is kept, so that a long loop leaves room.

    `also_tell` is a second observer, which is shown all that the recorder sees.
    """
    recorder = _Recorder(frozenset(also), lines, most_repeats, also_tell)
    answer_numbers = count(1)
    guard = Guard(function, None if from_answer else recorder.see, steps, seconds)

    def answer_and_start_recording(printed: str) -> str:
        assert callable(answers)
        if next(answer_numbers) == from_answer:
            recorder.add_open_calls(guard.waiting_frames())
            guard.report_to(recorder.see)
        return answers(printed)

    with guard:
        player = answer_and_start_recording if from_answer else answers
        run = guard.run(*args, answers=player, keywords=keywords)
    return Recording(recorder.events, run)


class _Recorder:
    """The guard's observer, which turns what Python's tracing reports into events."""

    def __init__(
        self, also: frozenset[CodeType], lines: bool, most_repeats: int, also_tell: Observer | None
    ) -> None:
        self._also = also
        self._lines = lines
        self._most_repeats = most_repeats
        self._also_tell = also_tell
        self.events: list[ev.Event] = []
        self._repeats: Counter[tuple[CodeType, int]] = Counter()  # by code and line number
        self._open_calls: dict[FrameType, ev.Called] = {}
        self._raising_frame: FrameType | None = None  # where an error is not yet handled

    def see(self, frame: FrameType, event: str, value: Any) -> None:
        if self._also_tell:
            self._also_tell(frame, event, value)
        if event == "return":
            self._see_return(frame, value)
        elif event == "exception":
            self._see_error(frame, value[1])
        elif len(self.events) >= MAX_EVENTS or self._is_repeated_too_often(frame, event):
            self._raising_frame = None
        elif event == "call":
            self._see_call(frame)
        elif event == "line":
            self._see_line(frame)
        elif event == "print":
            self._add(ev.Printed, frame, *value)
        elif event == "read":
            self._add(ev.Asked, frame, value)

    def _is_repeated_too_often(self, frame: FrameType, event: str) -> bool:
        """Count this event, and return whether it is a call or a line that is past its limit."""
        place = frame.f_code, frame.f_lineno
        self._repeats[place] += 1
        return event in ("call", "line") and self._repeats[place] > self._most_repeats

    def add_open_calls(self, frames: Sequence[FrameType]) -> None:
        """Record the calls that are already in progress, which are given innermost first."""
        for frame in reversed(frames):
            if not is_students_frame(frame):
                frame.f_trace = self.see
                frame.f_trace_lines = False
            self._see_call(frame, began_earlier=True)

    def _add(self, kind: Callable[..., Kind], frame: FrameType | None, *fields: object) -> Kind:
        """Append and return an event, at the student's innermost line and the innermost call."""
        students_frame = next(students_frames(frame, None), None) if self._open_calls else None
        within = next(reversed(self._open_calls.values()), None)
        line = Line.of(students_frame) if students_frame else None
        event = kind(line, within, *fields)
        self.events.append(event)
        return event

    def _see_call(self, frame: FrameType, began_earlier: bool = False) -> None:
        code = frame.f_code
        is_students = is_students_frame(frame)
        if (
            (is_students and _is_ordinary_function(code))
            or code in self._also
            or _is_call_to_our_games(frame)
        ):
            names, star_args, star_keywords, values = inspect.getargvalues(frame)
            parameters = [*names, star_args, star_keywords]
            arguments = {
                name: snapshot(values[name]) for name in parameters if name and name in values
            }
            outside = _global_variables(frame) if is_students and self._lines else {}
            call = self._add(
                ev.Called, frame.f_back, code, is_students, arguments, outside, began_earlier
            )
            self._open_calls[frame] = call
        if code is _SHUFFLE:
            self._add(ev.Shuffled, frame)

    def _see_line(self, frame: FrameType) -> None:
        self._raising_frame = None
        if self._lines and frame in self._open_calls:
            self._add(ev.Stepped, frame, _local_variables(frame), _global_variables(frame))

    def _see_error(self, frame: FrameType, error: BaseException) -> None:
        if isinstance(error, StopIteration):  # this is only how a loop ends
            return
        self._raising_frame = frame
        if self._lines and is_students_frame(frame) and len(self.events) < MAX_EVENTS:
            self._add(ev.Raised, frame, error, Span.of(frame), _local_variables(frame))

    def _see_return(self, frame: FrameType, value: object) -> None:
        # Python also reports a call that an error ends as a return of None.
        finished = frame is not self._raising_frame or value is not None
        if frame.f_code is _DRAW and finished and len(self.events) < MAX_EVENTS:
            self._add(ev.Drew, frame, value)
        if frame in self._open_calls:
            self._add(ev.Returned, frame, finished, snapshot(value), _local_variables(frame))
            del self._open_calls[frame]


def _is_ordinary_function(code: CodeType) -> bool:
    """Return False for a comprehension or a generator, which also get frames from Python."""
    return not code.co_flags & inspect.CO_GENERATOR and not code.co_name.endswith("comp>")


def _is_call_to_our_games(frame: FrameType) -> bool:
    """Return whether the student's code is calling a public function of our cards or games."""
    name = frame.f_code.co_name
    caller = frame.f_back
    is_public = name == "__init__" or not name.startswith(("_", "<"))
    is_ours = str(frame.f_globals.get("__name__")).startswith(_GAME_MODULES)
    return is_public and is_ours and caller is not None and is_students_frame(caller)


def _local_variables(frame: FrameType) -> ev.Variables:
    if not is_students_frame(frame):
        return {}
    variables = local_variables(frame).items()
    return {name: snapshot(value) for name, value in variables if not name.startswith(("__", "."))}


def _global_variables(frame: FrameType) -> ev.Variables:
    """Return a copy of each global variable that the frame's code mentions."""
    names = frame.f_globals
    return {name: snapshot(names[name]) for name in names_mentioned(frame.f_code) if name in names}
