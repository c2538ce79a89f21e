"""`trace`, which calls a function and shows the calls that it made as a tree."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from twentyone_widget.checks.functions import SUPPLIED_NAMES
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

MAX_CALLS = 500
MAX_PRINTED_LINES = 100
HOW_TO_GIVE_ANSWERS = 'To give it answers, put `{tool}(...)` inside `with answers("10", "y"):`'
TITLE = "Calls: arguments go in, and → shows what comes back"


@dataclass(repr=False)
class Trace(Shown):
    """The result of `trace`: the tree of calls, and the notes that go under it."""

    _calls: list[Branch]
    _notes: list[str]

    def feedback(self) -> Feedback:
        return Feedback([*self._calls, "\n".join(self._notes).rstrip()], label=TITLE)


def trace(function: Callable[..., Any], *args: object, **keywords: object) -> Trace:
    """Call a function, and show every call that it leads to.

    If the function calls `input`, put `trace` inside `with answers(...)`.
    """
    if not callable(function):
        advice = 'Give the function and then its arguments, as in `trace(is_bust, Hand("K 5"))`.'
        return Trace([], [advice]).show()
    answers = answers_left()
    recording = record(
        function, *args, keywords=keywords, answers=list(answers), also=SUPPLIED_NAMES, lines=False
    )
    for _ in recording.run.reads:
        answers.popleft()

    calls = [
        call for call in recording.every(Called) if call.is_students or call.code in SUPPLIED_NAMES
    ]
    shown = calls[:MAX_CALLS]
    notes = _output_and_error(name_of(function), recording.run)
    if len(calls) > MAX_CALLS or recording.is_cut_short:
        notes.insert(0, f"Only the first {len(shown)} calls are shown.")
    return Trace(_tree(shown, recording), notes).show()


def _tree(calls: list[Called], recording: Recording) -> list[Branch]:
    """Return the outermost calls. Each other call goes under its nearest caller that is shown."""
    children: dict[Called | None, list[Branch]] = {None: []}
    for call in calls:
        parent = next((caller for caller in reversed(call.stack) if caller in children), None)
        children[call] = []
        children[parent].append(_branch(call, recording.ends.get(call), children[call]))
    return children[None]


def _branch(call: Called, end: Returned | None, children: list[Branch]) -> Branch:
    """Return one call with its arguments, its result and its local variables."""
    arguments = ", ".join(f"{name}={student_repr(value)}" for name, value in call.arguments.items())
    result = student_repr(end.value) if end and end.finished else "did not finish"
    left_out = {*call.arguments, *call.code.co_freevars, "_"}
    variables = end.variables if end else {}
    local = [
        f"{name} = {student_repr(variables[name])}" for name in variables if name not in left_out
    ]
    remark = f"[its own variables: {', '.join(local)}]" if local else ""
    return Branch(f"{call.name}({arguments})", result, remark, children)


def _output_and_error(name: str, run: Run) -> list[str]:
    """Return lines that show what the call printed, and the error that stopped it."""
    printed = run.printed.splitlines()
    notes = ["It printed:"] if printed else []
    notes += [f"    {line[:200]}" for line in printed[:MAX_PRINTED_LINES]]
    if len(printed) > MAX_PRINTED_LINES:
        notes.append("    ...")
    if run.error:
        notes.append(str(run.error.about(f"`{name}`")))
        if run.error.lacks_answers:
            notes.append(HOW_TO_GIVE_ANSWERS.format(tool="trace"))
    return notes
