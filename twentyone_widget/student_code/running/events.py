"""What can happen in a run. Each value in an event is as it was at that moment."""

from dataclasses import dataclass
from types import CodeType
from typing import Any

from twentyone_widget.cards import Card
from twentyone_widget.student_code.reading import Line, Span

Variables = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Event:
    line: Line | None  # the student's line that was running
    within: "Called | None"

    @property
    def stack(self) -> tuple["Called", ...]:
        """The calls that were waiting, outermost first."""
        calls, call = [], self.within
        while call:
            calls.append(call)
            call = call.within
        return tuple(reversed(calls))


@dataclass(frozen=True, eq=False)
class Called(Event):
    """A function of the student's, or one of ours that they called. `line` made the call."""

    code: CodeType
    is_students: bool
    arguments: Variables
    outside: Variables  # the global variables that it mentions
    is_older: bool = False  # than the recording, which then has its variables as they were by then

    @property
    def name(self) -> str:
        return self.code.co_name


@dataclass(frozen=True, eq=False)
class Returned(Event):
    """The call that it is `within` has ended, with a value or else through an error."""

    finished: bool
    value: Any
    variables: Variables


@dataclass(frozen=True, eq=False)
class Stepped(Event):
    """The line is about to run."""

    variables: Variables
    outside: Variables


@dataclass(frozen=True, eq=False)
class Raised(Event):
    """An error has reached this line. There is one for each call that the error passes through."""

    error: BaseException
    span: Span  # the part of the line that failed
    variables: Variables


@dataclass(frozen=True, eq=False)
class Printed(Event):
    text: str
    start: int  # how many characters were printed before it
    is_prompt: bool  # whether `input` printed it


@dataclass(frozen=True, eq=False)
class Asked(Event):
    answer: str


@dataclass(frozen=True, eq=False)
class Drew(Event):
    card: Card


@dataclass(frozen=True, eq=False)
class Shuffled(Event):
    pass
