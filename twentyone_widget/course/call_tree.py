"""`trace`: the calls that really happened, as a tree."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from twentyone_widget.checks.functions import SUPPLIED
from twentyone_widget.student_code.running import (
    Called,
    Recording,
    Returned,
    Run,
    answers_left,
    name_of,
    record,
    student_repr,
)
from twentyone_widget.support.display import Branch, Feedback, Shown

MOST_CALLS = 500
MOST_PRINTED_LINES = 100
NO_ONE_TO_ASK = 'Give it answers by putting {}(...) inside: with answers("10", "y"):'
TITLE = "Calls: arguments go in, and → shows what comes back"


@dataclass(repr=False)
class Trace(Shown):
    _calls: list[Branch]
    _notes: list[str]

    def feedback(self) -> Feedback:
        return Feedback([*self._calls, "\n".join(self._notes).rstrip()], label=TITLE)


def trace(function: Callable[..., Any], *args: object, **keywords: object) -> Trace:
    """Call a function, and draw every call that it leads to. Answers come from `answers`."""
    if not callable(function):
        advice = 'Give the function and then its arguments, as in trace(is_bust, Hand("K 5")).'
        return Trace([], [advice]).show()
    left = answers_left()
    recording = record(
        function, *args, keywords=keywords, answers=list(left), also=SUPPLIED, lines=False
    )
    for _ in recording.run.reads:
        left.popleft()
    calls = [call for call in recording.every(Called) if call.is_students or call.code in SUPPLIED]
    notes = _notes(name_of(function), recording.run)
    if len(calls) > MOST_CALLS or recording.is_cut_short:
        notes.insert(0, f"Only the first {len(calls[:MOST_CALLS])} calls are shown.")
    return Trace(_tree(calls[:MOST_CALLS], recording), notes).show()


def _tree(calls: list[Called], recording: Recording) -> list[Branch]:
    """Each call goes under the nearest one around it that is shown."""
    branches: dict[Called | None, list[Branch]] = {None: []}
    for call in calls:
        outer = next((each for each in reversed(call.stack) if each in branches), None)
        branches[call] = []
        branches[outer].append(_branch(call, recording.ends.get(call), branches[call]))
    return branches[None]


def _branch(call: Called, end: Returned | None, inner: list[Branch]) -> Branch:
    given = ", ".join(f"{name}={student_repr(value)}" for name, value in call.arguments.items())
    result = student_repr(end.value) if end and end.finished else "did not finish"
    not_its_own = {*call.arguments, *call.code.co_freevars, "_"}
    variables = end.variables if end else {}
    own = [
        f"{name} = {student_repr(variables[name])}" for name in variables if name not in not_its_own
    ]
    remark = f"[its own variables: {', '.join(own)}]" if own else ""
    return Branch(f"{call.name}({given})", result, remark, inner)


def _notes(name: str, run: Run) -> list[str]:
    lines = run.printed.splitlines()
    notes = [f"    {line[:200]}" for line in lines[:MOST_PRINTED_LINES]]
    if lines:
        notes.insert(0, "It printed:")
    if len(lines) > MOST_PRINTED_LINES:
        notes.append("    ...")
    if run.error:
        notes.append(str(run.error.about(name)))
    if run.error and run.error.lacks_answers:
        notes.append(NO_ONE_TO_ASK.format("trace"))
    return notes
