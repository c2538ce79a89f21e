"""The events of a recording. Each value in an event is a copy of how it was at that moment."""

from dataclasses import dataclass
from types import CodeType
from typing import Any

from twentyone_widget.cards import Card
from twentyone_widget.student_code.reading import Line, Span

Variables = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Event:
    """Something that happened in a run, and where."""

    line: Line | None  # the student's line that was running
    within: "Called | None"  # the innermost call that was in progress

    @property
    def stack(self) -> tuple["Called", ...]:
        """Return the calls that were in progress, outermost first."""
        calls = []
        call = self.within
        while call:
            calls.append(call)
            call = call.within
        return tuple(reversed(calls))


@dataclass(frozen=True, eq=False)
class Called(Event):
    """A call began, of a student's function or of one of ours. `line` made the call."""

    code: CodeType
    is_students: bool
    arguments: Variables
    global_variables: Variables  # the global variables that it mentions
    # Whether the call began before the recording. If so, `arguments` has the values that the
    # parameters had when the recording began.
    began_earlier: bool = False

    @property
    def name(self) -> str:
        return self.code.co_name


@dataclass(frozen=True, eq=False)
class Returned(Event):
    """The call in `within` has ended, with a value or with an error."""

    finished: bool  # False if an error ended the call
    value: Any
    variables: Variables


@dataclass(frozen=True, eq=False)
class Stepped(Event):
    """The line is about to run."""

    variables: Variables
    global_variables: Variables


@dataclass(frozen=True, eq=False)
class Raised(Event):
    """An error has reached this line. Each call that the error passes through gets an event."""

    error: BaseException
    span: Span  # the part of the line that failed
    variables: Variables


@dataclass(frozen=True, eq=False)
class Printed(Event):
    """Some text was printed."""

    text: str
    start: int  # how many characters were printed before it
    is_prompt: bool  # whether `input` printed it


@dataclass(frozen=True, eq=False)
class Asked(Event):
    """The code read one line of input."""

    answer: str


@dataclass(frozen=True, eq=False)
class Drew(Event):
    """A card was drawn from a deck."""

    card: Card


@dataclass(frozen=True, eq=False)
class Shuffled(Event):
    """A deck was shuffled."""
