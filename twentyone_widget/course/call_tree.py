"""`trace`: the calls that really happened, as a tree."""

import builtins
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from types import FrameType
from typing import Any

from twentyone_widget import supplied
from twentyone_widget.checks import written
from twentyone_widget.display import Shown, box, paragraphs
from twentyone_widget.reading import is_students_frame
from twentyone_widget.running import Guard, Run, Script, Trouble, name_of

MOST_CALLS = 500
MOST_PRINTED_LINES = 100
OPEN_LEVELS = 2
_SUPPLIED = {getattr(supplied, name).__code__ for name in supplied.__all__}


@dataclass
class Call:
    text: str
    result: str = "did not finish"
    variables: str = ""  # its own, as they were when it ended
    inner: list["Call"] = field(default_factory=list)


@dataclass(repr=False)
class Trace(Shown):
    _calls: list[Call]
    _notes: str

    def __repr__(self) -> str:
        return "\n".join([*_outline(self._calls), self._notes]).strip()

    def _repr_html_(self) -> str:
        title = "Calls: arguments go in, and → shows what comes back"
        return box("plain", title, _tree(self._calls) + paragraphs(self._notes))


def trace(function: Callable[..., Any], *args: object, **keywords: object) -> Trace:
    """Call a function, and draw every call that it leads to. Answers come from `answers`."""
    if not callable(function):
        advice = 'Give the function and then its arguments, as in trace(is_bust, Hand("K 5")).'
        return Trace([], advice).show()
    script = builtins.input if isinstance(builtins.input, Script) else None
    recorder = _Recorder()
    with Guard(function, recorder.see) as guard:
        run = guard.run(*args, answers=list(script.left) if script else (), keywords=keywords)
    for _ in run.reads:
        assert script
        script.left.popleft()
    return Trace(recorder.top.inner, _notes(name_of(function), run, recorder.count)).show()


class _Recorder:
    """Writes values down as they pass, because a hand may change afterwards."""

    def __init__(self) -> None:
        self.top, self.count = Call(""), 0
        self._open: list[tuple[FrameType, Call]] = []
        self._raising: FrameType | None = None

    def see(self, frame: FrameType, event: str, value: object) -> None:
        if event == "call" and _is_worth_showing(frame):
            self.count += 1
            if self.count <= MOST_CALLS:
                call = Call(_call_text(frame))
                (self._open[-1][1] if self._open else self.top).inner.append(call)
                self._open.append((frame, call))
        elif event not in ("print", "read") and self._open and frame is self._open[-1][0]:
            if event == "return":
                _, call = self._open.pop()
                call.variables = _own_variables(frame)
                if frame is not self._raising:
                    call.result = written(value)
            self._raising = frame if event == "exception" and not _ends_a_loop(value) else None


def _ends_a_loop(exception: Any) -> bool:
    return exception[0] is StopIteration


def _is_worth_showing(frame: FrameType) -> bool:
    code = frame.f_code
    is_plain = not code.co_flags & inspect.CO_GENERATOR and not code.co_name.endswith("comp>")
    return code in _SUPPLIED or (is_plain and is_students_frame(frame))


def _call_text(frame: FrameType) -> str:
    names, rest, keywords, values = inspect.getargvalues(frame)
    given = [f"{name}={written(values[name])}" for name in [*names, rest, keywords] if name]
    return f"{frame.f_code.co_name}({', '.join(given)})"


def _own_variables(frame: FrameType) -> str:
    parameters, rest, keywords, values = inspect.getargvalues(frame)
    outside = {*parameters, rest, keywords, "_", *frame.f_code.co_freevars}
    own = [name for name in values if name not in outside]
    words = ", ".join(f"{name} = {written(values[name])}" for name in own)
    return f"  [its own variables: {words}]" if own and is_students_frame(frame) else ""


def _notes(name: str, run: Run, count: int) -> str:
    notes = []
    if count > MOST_CALLS:
        notes.append(f"Only the first {MOST_CALLS} calls are shown.")
    if run.printed:
        lines = run.printed.splitlines()
        notes += ["It printed:", *(f"    {line[:200]}" for line in lines[:MOST_PRINTED_LINES])]
        notes += ["    ..."] if len(lines) > MOST_PRINTED_LINES else []
    if run.problem:
        notes.append(str(run.problem.about(name)))
        if run.problem.kind in (Trouble.STRAY_INPUT, Trouble.EXTRA_INPUT):
            notes.append('Give it answers by putting trace(...) inside: with answers("10", "y"):')
    return "\n".join(notes)


def _outline(calls: list[Call], depth: int = 0) -> list[str]:
    lines = []
    for call in calls:
        lines += [
            f"{'  ' * depth}{call.text} → {call.result}{call.variables}",
            *_outline(call.inner, depth + 1),
        ]
    return lines


def _tree(calls: list[Call], depth: int = 0) -> str:
    items = []
    for call in calls:
        line = f"<code>{escape(call.text)} → <b>{escape(call.result)}</b></code>"
        line += f" <small>{escape(call.variables)}</small>" if call.variables else ""
        if call.inner:
            state = " open" if depth < OPEN_LEVELS else ""
            inner = _tree(call.inner, depth + 1)
            line = f"<details{state}><summary>{line}</summary>{inner}</details>"
        items.append(f"<li>{line}</li>")
    return f"<ul>{''.join(items)}</ul>"
