"""The evidence on a failed case: each statement that ran, with its syntax and its values.

A recording says what happened, and a reading says what the code is. `Evidence` joins the two into a
list of `ExecutedLine`, which the finders search for a cause.
"""

import ast
import builtins
import inspect
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import CodeType
from typing import TYPE_CHECKING, Any

from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.checks.functions.difference import Attempt, Failure
from twentyone_widget.checks.functions.mismatch import length_in_common
from twentyone_widget.checks.functions.transcripts import start_of
from twentyone_widget.checks.functions.variants import SUPPLIED_NAMES, ask_bet
from twentyone_widget.student_code.reading import (
    Line,
    Statement,
    code_text,
    is_students_object,
    statement_at,
)
from twentyone_widget.student_code.running import (
    Asked,
    Called,
    Event,
    InstanceSnapshot,
    Printed,
    Raised,
    Recording,
    Returned,
    Stepped,
    record,
)

if TYPE_CHECKING:
    from twentyone_widget.checks.functions.exercise import ComparedExercise

UNKNOWN: Any = object()  # stands for a value that the recording does not show
# Reading an attribute of these types cannot run a student's code.
_SAFE_TO_TOUCH = (Card, Hand, Deck, str, list, tuple, dict)


@dataclass(eq=False)
class ExecutedLine:
    """One execution of one statement. A statement in a loop has one for each round."""

    statement: Statement
    call: Called  # the call that the statement ran in
    before: dict[str, Any]  # the local variables before it ran
    globals: dict[str, Any]
    after: dict[str, Any] | None = None  # the local variables afterwards, if it finished
    calls_made: dict[Called, Returned | None] = field(default_factory=dict)  # each with its end
    events: list[Event] = field(default_factory=list)  # prints, draws and so on, in helpers too
    next: "ExecutedLine | None" = None  # the statement that ran next in the same call

    @property
    def line(self) -> Line:
        return self.statement.line

    def calls_at(self, node: ast.Call) -> list[Called]:
        """Return the recorded calls that this part of the statement made."""
        code = getattr(self.value_of(node.func), "__code__", None)
        calls = [call for call in self.calls_made if call.code is code]
        names = [code_text(other.func) for other in self.statement.every(ast.Call)]
        if names.count(code_text(node.func)) == 1:
            return calls
        # The statement calls this function in several places, so go by the arguments.
        given = [self.value_of(argument) for argument in node.args]
        return [call for call in calls if given and list(call.arguments.values()) == given][:1]

    def result_of(self, call: Called) -> Any:
        end = self.calls_made[call]
        return end.value if end and end.finished else UNKNOWN

    def value_of(self, node: ast.AST) -> Any:
        """Return the recorded value of a part of the statement, or `UNKNOWN`. No code is run."""
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name) if name in self.before:
                return self.before[name]
            case ast.Name(name) if self.is_global(name):
                return self.globals.get(name, vars(builtins).get(name, UNKNOWN))
            case ast.Attribute(owner, name):
                return _attribute(self.value_of(owner), name)
            case ast.Subscript(owner, place):
                return _item(self.value_of(owner), self.value_of(place))
            case ast.Call(ast.Name("input")):
                answers = (event.answer for event in self.events if isinstance(event, Asked))
                return next(answers, UNKNOWN)
            case ast.Call(ast.Name() as maker) if _is_students_class(self.value_of(maker)):
                return InstanceSnapshot(self.value_of(maker), {})
            case ast.Call() if len(self.calls_at(node)) == 1:
                return self.result_of(self.calls_at(node)[0])
            case ast.Call(ast.Name("len"), [sized]) if type(self.value_of(sized)) in (Hand, list):
                return len(self.value_of(sized))
        return UNKNOWN

    def is_global(self, name: str) -> bool:
        return name not in self.statement.function.visible_locals


@dataclass
class Evidence:
    """All that we know about one failed case."""

    exercise: "ComparedExercise"
    failure: Failure
    rerun: Attempt  # a second attempt on the same case, which is the one that was recorded
    recording: Recording
    ready: Collection[CodeType]  # the student's helpers that pass their own checks

    @cached_property
    def wrong_print(self) -> Printed | None:
        """Return the print that wrote the first wrong character, if there is one."""
        difference = self.failure.difference
        if not difference.line or not difference.actual or not self.failed_again:
            return None
        position = start_of(self.recording.run.printed, difference.line)
        position += length_in_common(difference.actual, difference.expected or "")
        prints = [event for event in self.recording.every(Printed) if event.start <= position]
        return prints[-1] if prints and not self.recording.is_cut_short else None

    @cached_property
    def events(self) -> Sequence[Event]:
        """Return the events up to the first wrong print. Nothing after it can be its cause."""
        events = self.recording.events
        return events[: events.index(self.wrong_print) + 1] if self.wrong_print else events

    @cached_property
    def executed_lines(self) -> list[ExecutedLine]:
        """Return the lines that can be blamed, in the order in which they ran.

        That leaves out helpers that pass their own checks, and code that the lesson gave.
        """
        lines = self.executed_with_given
        functions = {executed.statement.function for executed in lines}
        given = self.exercise.given()
        ours = {function for function in functions if given and ast.dump(function.node) in given}
        return [executed for executed in lines if executed.statement.function not in ours]

    @cached_property
    def executed_with_given(self) -> list[ExecutedLine]:
        """Return the same as `executed_lines`, but with the code that the lesson gave."""
        executed_lines: list[ExecutedLine] = []
        latest: dict[Called | None, ExecutedLine] = {}  # for each call that has not ended
        for event in self.events:
            if isinstance(event, Stepped) and self._can_be_blamed(event):
                executed_lines += self._begin(event, latest)
            elif isinstance(event, Returned):
                _end(event, latest)
            elif isinstance(event, Called) and event.within in latest:
                latest[event.within].calls_made[event] = None
            else:
                for executed in latest.values():
                    executed.events.append(event)
        return executed_lines

    @cached_property
    def first_executions(self) -> list[ExecutedLine]:
        """Return the first execution of each statement in `executed_lines`."""
        firsts: dict[Statement, ExecutedLine] = {}
        for executed in self.executed_lines:
            firsts.setdefault(executed.statement, executed)
        return list(firsts.values())

    @cached_property
    def crash(self) -> "Crash | None":
        """Return the innermost line that can be blamed for the error that ended the run."""
        error = self.recording.run.error
        if error is None or self.failure.difference.kind != error.kind:
            return None
        for event in self.recording.every(Raised):
            lines = [executed for executed in self.executed_lines if executed.call is event.within]
            if event.error is error.raised and lines:
                if statement_at(event.line) is not lines[-1].statement:
                    return None  # it is in the first line of a def or a class, which is not listed
                executed = replace(lines[-1], before=lines[-1].before | event.variables)
                return Crash(event.error, executed, executed.statement.part_at(event.span))
        return None

    @cached_property
    def model_recording(self) -> Recording:
        """Return a recording of the model on the same case."""
        case = self.failure.expected.case
        return record(
            self.exercise.model,
            *case.fresh_args(),
            answers=case.answers,
            also=[*SUPPLIED_NAMES, ask_bet.__code__],
            lines=False,
        )

    @cached_property
    def model_events_before_the_line(self) -> list[Event]:
        """Return what the model did before it printed the line that the student got wrong."""
        position = start_of(self.model_recording.run.printed, self.failure.difference.line)
        events = []
        for event in self.model_recording.events:
            if isinstance(event, Printed) and event.start >= position:
                break
            events.append(event)
        return events

    @cached_property
    def failed_again(self) -> bool:
        """Return whether the recorded run went wrong too."""
        return self.exercise.compare(self.rerun, self.failure.expected) is not None

    def is_from_a_lesson(self, call: Called) -> bool:
        """Return whether a lesson says what the called function takes and returns."""
        is_exercise = call.code is getattr(self.failure.function, "__code__", None)
        return call.code in SUPPLIED_NAMES or call.code in self.ready or is_exercise

    def is_trusted(self, line: Line) -> bool:
        """Return whether the line is in a helper that passes, or in code that the lesson gave."""
        statement = statement_at(line)
        is_given = statement and ast.dump(statement.function.node) in self.exercise.given()
        return bool(is_given) or line.function in [code.co_name for code in self.ready]

    def _can_be_blamed(self, event: Event) -> bool:
        stack = event.stack
        return stack[-1].name != "<lambda>" and not any(call.code in self.ready for call in stack)

    def _begin(
        self, step: Stepped, latest: dict[Called | None, ExecutedLine]
    ) -> list[ExecutedLine]:
        """Return a list of the line that this step begins, which is empty if it begins none.

        A statement that is written on several lines takes several steps, but is one `ExecutedLine`.
        """
        statement = statement_at(step.line)
        last = latest.get(step.within)
        if statement is None or step.within is None:
            return []
        if last and last.statement is statement and statement not in statement.loops:
            return []
        executed = ExecutedLine(statement, step.within, step.variables, step.global_variables)
        latest[step.within] = executed
        if last:
            last.after = step.variables
            last.next = executed
        return [executed]


@dataclass(frozen=True)
class Crash:
    """The error that ended a run, and where it was raised."""

    error: BaseException
    executed: ExecutedLine
    node: ast.AST  # the part of the statement that failed


def _end(end: Returned, latest: dict[Called | None, ExecutedLine]) -> None:
    """Finish the last line of a call that has ended, and give its result to the caller's line."""
    last = latest.pop(end.within, None)
    if last and end.finished:
        last.after = end.variables
    if end.within and end.within.within in latest:
        latest[end.within.within].calls_made[end.within] = end


def _is_students_class(value: object) -> bool:
    return isinstance(value, type) and is_students_object(value)


def _attribute(owner: Any, name: str) -> Any:
    """Return an attribute's value, or `UNKNOWN` if finding it could run a student's code."""
    if not isinstance(owner, InstanceSnapshot):
        return getattr(owner, name, UNKNOWN) if type(owner) in _SAFE_TO_TOUCH else UNKNOWN
    method = inspect.getattr_static(owner.kind, name, None)
    return owner.fields.get(name, method if inspect.isfunction(method) else UNKNOWN)


def _item(owner: Any, key: Any) -> Any:
    """Return `owner[key]`, or `UNKNOWN` if that could fail or run a student's code."""
    if type(owner) is dict and type(key) in (str, int):
        return owner.get(key, UNKNOWN)
    is_sequence = type(owner) in (Hand, str, list, tuple)
    if is_sequence and type(key) is int and -len(owner) <= key < len(owner):
        return owner[key]
    return UNKNOWN
