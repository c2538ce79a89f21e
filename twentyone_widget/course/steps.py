"""A recording as the moments that `step_through` shows, one for each line, call and return."""

import linecache
from collections.abc import Iterator
from dataclasses import dataclass, replace

from twentyone_widget.student_code.running import (
    Called,
    Printed,
    Raised,
    Recording,
    Returned,
    Stepped,
    written,
)

MOST_STEPS = 1000
LINES_AROUND = 14  # of a long function, on each side of the line that runs


@dataclass(frozen=True)
class Frame:
    """A call that has begun and not ended."""

    call: Called
    variables: dict[str, str]
    line: int
    outside: dict[str, str]  # the global variables that it mentions
    result: str = ""


@dataclass(frozen=True)
class Step:
    words: str
    frames: tuple[Frame, ...]  # outermost first
    printed: int  # how many characters by now

    def listing(self) -> list[tuple[int, str]]:
        """The lines of the function that is running, with their numbers."""
        if not self.frames:
            return []
        code, at = self.frames[-1].call.code, self.frames[-1].line
        last = max(number or 0 for *_, number in code.co_lines())
        first = max(code.co_firstlineno, at - LINES_AROUND)
        numbers = range(first, min(max(last, at), at + LINES_AROUND) + 1)
        return [(n, linecache.getline(code.co_filename, n).rstrip()[:200]) for n in numbers]


def steps_of(recording: Recording, name: str) -> list[Step]:
    """The last tells how it ended."""
    steps = [step for step, _ in zip(_each(recording), range(MOST_STEPS), strict=False)]
    run, is_cut_short = recording.run, len(steps) == MOST_STEPS or recording.is_cut_short
    words = str(run.error.about(name)) if run.error else f"{name} gave back {written(run.value)}."
    if is_cut_short:
        words = f"Only the first {len(steps)} steps are shown. In the end, {words}"
    frames = steps[-1].frames if steps and run.error and not is_cut_short else ()
    return [*steps, Step(words, frames, len(run.printed))]


def _each(recording: Recording) -> Iterator[Step]:
    frames: list[Frame] = []
    printed = 0
    for event in recording.events:
        is_in_theirs = bool(frames) and event.within is frames[-1].call
        match event:
            case Printed():
                printed = event.start + len(event.text)
                continue
            case Called(is_theirs=True):
                given = _shown(event.arguments)
                frames.append(Frame(event, given, event.code.co_firstlineno, _data(event.outside)))
                values = ", ".join(f"{name} = {value}" for name, value in given.items())
                words = f"{event.name} is called. In goes {values or 'nothing'}."
            case Stepped() if is_in_theirs and event.line:
                variables, outside = _shown(event.variables), _data(event.outside)
                frames[-1] = Frame(frames[-1].call, variables, event.line.number, outside)
                words = f"In {frames[-1].call.name}, the marked line runs next."
            case Returned(finished=True) if is_in_theirs:
                result = written(event.value)
                frames[-1] = replace(frames[-1], variables=_shown(event.variables), result=result)
                words = (
                    f"{frames[-1].call.name} returns. Back comes {result}, and its variables go."
                )
            case Raised() if is_in_theirs:
                words = f"The marked line fails, with {type(event.error).__name__}."
            case Returned() if is_in_theirs:
                frames.pop()
                continue
            case _:
                continue
        yield Step(words, tuple(frames), printed)
        if isinstance(event, Returned):
            frames.pop()


def _shown(variables: dict[str, object]) -> dict[str, str]:
    return {name: written(value) for name, value in variables.items()}


def _data(variables: dict[str, object]) -> dict[str, str]:
    is_data = {
        name: not callable(v) and not hasattr(v, "__spec__") for name, v in variables.items()
    }
    return _shown({name: value for name, value in variables.items() if is_data[name]})
