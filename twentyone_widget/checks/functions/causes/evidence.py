"""The recording of a failed case, laid over the reading of the code that ran."""

import ast
import builtins
import inspect
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from types import CodeType
from typing import Any, Protocol

from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.checks.functions.difference import Attempt, Difference, Failure
from twentyone_widget.checks.functions.result_types import Returns
from twentyone_widget.checks.functions.transcripts import start_of
from twentyone_widget.checks.functions.variants import SUPPLIED, AnyFunction, ask_bet
from twentyone_widget.classic import HouseRules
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
    Guard,
    Instance,
    Printed,
    Raised,
    Recording,
    Returned,
    Stepped,
    record,
)

UNKNOWN: Any = object()
_SAFE_TO_TOUCH = (Card, Hand, Deck, str, list, tuple, dict)


class Subject(Protocol):
    """What the search for a cause needs to know of an exercise."""

    @property
    def name(self) -> str: ...
    @property
    def lesson(self) -> str: ...
    @property
    def model(self) -> AnyFunction: ...
    @property
    def returns(self) -> Returns | None: ...
    @property
    def house(self) -> HouseRules: ...
    @property
    def has_fresh_globals(self) -> bool: ...
    @property
    def parameters(self) -> list[str]: ...
    @property
    def trials(self) -> list[Attempt]: ...
    @property
    def builds_on(self) -> Sequence[Any]: ...
    @property
    def given(self) -> Callable[[], Collection[str]]: ...
    def guard(self, function: AnyFunction) -> Guard: ...
    def compare(self, theirs: Attempt, model: Attempt) -> Difference | None: ...


@dataclass(eq=False)
class ExecutedLine:
    """One statement, as it ran once."""

    statement: Statement
    call: Called  # that it ran in
    before: dict[str, Any]  # the call's variables
    outside: dict[str, Any]  # and the global ones
    after: dict[str, Any] | None = None  # if it was seen to finish
    made: dict[Called, Returned | None] = field(default_factory=dict)  # its own calls
    events: list[Event] = field(default_factory=list)  # all that happened before the next
    next: "ExecutedLine | None" = None  # in the same call

    @property
    def line(self) -> Line:
        return self.statement.line

    def calls_at(self, node: ast.Call) -> list[Called]:
        """The calls that this piece of the statement made."""
        code = getattr(self.value_of(node.func), "__code__", None)
        calls = [call for call in self.made if call.code is code]
        names = [code_text(each.func) for each in self.statement.every(ast.Call)]
        if names.count(code_text(node.func)) == 1:
            return calls
        given = [self.value_of(argument) for argument in node.args]  # which tell them apart
        return [call for call in calls if given and list(call.arguments.values()) == given][:1]

    def result_of(self, call: Called) -> Any:
        end = self.made[call]
        return end.value if end and end.finished else UNKNOWN

    def value_of(self, node: ast.AST) -> Any:
        """What a part of the statement was seen to be. Nothing is run to find out."""
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name) if name in self.before:
                return self.before[name]
            case ast.Name(name) if self.is_global(name):
                return self.outside.get(name, vars(builtins).get(name, UNKNOWN))
            case ast.Attribute(owner, name):
                return _attribute(self.value_of(owner), name)
            case ast.Subscript(owner, place):
                return _item(self.value_of(owner), self.value_of(place))
            case ast.Call(ast.Name("input")):
                return next(
                    (each.answer for each in self.events if isinstance(each, Asked)), UNKNOWN
                )
            case ast.Call(ast.Name() as maker) if _is_their_class(self.value_of(maker)):
                return Instance(self.value_of(maker), {})
            case ast.Call() if len(self.calls_at(node)) == 1:
                return self.result_of(self.calls_at(node)[0])
            case ast.Call(ast.Name("len"), [sized]) if type(self.value_of(sized)) in (Hand, list):
                return len(self.value_of(sized))
        return UNKNOWN

    def is_global(self, name: str) -> bool:
        return name not in self.statement.function.own


@dataclass
class Evidence:
    exercise: Subject
    failure: Failure
    again: Attempt  # the same case, recorded
    recording: Recording
    ready: Collection[CodeType]  # the student's helpers that pass their own checks

    @cached_property
    def wrong_print(self) -> Printed | None:
        """The print that put out the first wrong character."""
        difference = self.failure.difference
        if not difference.line or not difference.got or not self.is_of_the_failure:
            return None
        pairs = zip(difference.got, difference.expected or "", strict=False)
        right_part = list(takewhile(lambda pair: pair[0] == pair[1], pairs))
        position = start_of(self.recording.run.printed, difference.line) + len(right_part)
        prints = [each for each in self.recording.every(Printed) if each.start <= position]
        return prints[-1] if prints and not self.recording.is_cut_short else None

    @cached_property
    def events(self) -> Sequence[Event]:
        """Once a wrong line is out, whatever follows cannot be its cause."""
        events = self.recording.events
        return events[: events.index(self.wrong_print) + 1] if self.wrong_print else events

    @cached_property
    def moments(self) -> list[ExecutedLine]:
        """What the student's own code did, without the insides of any helper that is ready."""
        functions = {each.statement.function for each in self.moments_with_given}
        given = self.exercise.given()
        ours = {each for each in functions if given and ast.dump(each.node) in given}
        return [each for each in self.moments_with_given if each.statement.function not in ours]

    @cached_property
    def moments_with_given(self) -> list[ExecutedLine]:
        """The same, and also what the code that the lesson gave did."""
        moments: list[ExecutedLine] = []
        latest: dict[Called | None, ExecutedLine] = {}
        for event in self.events:
            if isinstance(event, Stepped) and self._is_in_doubt(event):
                moments += self._begin(event, latest)
            elif isinstance(event, Returned):
                _end(event, latest)
            elif isinstance(event, Called) and event.within in latest:
                latest[event.within].made[event] = None
            else:
                for moment in latest.values():
                    moment.events.append(event)
        return moments

    @cached_property
    def firsts(self) -> list[ExecutedLine]:
        """The first time that each statement ran."""
        firsts: dict[Statement, ExecutedLine] = {}
        for moment in self.moments:
            firsts.setdefault(moment.statement, moment)
        return list(firsts.values())

    @cached_property
    def crash(self) -> "Crash | None":
        """Where the error that ended the run last touched code that is in doubt."""
        error = self.recording.run.error
        if error is None or self.failure.difference.kind != error.kind:
            return None
        for event in self.recording.every(Raised):
            moments = [each for each in self.moments if each.call is event.within]
            if event.error is error.raised and moments:
                if statement_at(event.line) is not moments[-1].statement:
                    return None  # it is in the first line of a def or a class, which has no moment
                moment = replace(moments[-1], before=moments[-1].before | event.variables)
                return Crash(event.error, moment, moment.statement.part_at(event.span))
        return None

    @cached_property
    def of_the_model(self) -> Recording:
        case = self.failure.model.case
        args, steps = case.fresh_args(), [*SUPPLIED, ask_bet.__code__]
        return record(self.exercise.model, *args, answers=case.answers, also=steps, lines=False)

    @cached_property
    def model_up_to_the_line(self) -> list[Event]:
        """What the model did before it printed the expected line."""
        position = start_of(self.of_the_model.run.printed, self.failure.difference.line)
        events = self.of_the_model.events
        return list(takewhile(lambda e: not isinstance(e, Printed) or e.start < position, events))

    @cached_property
    def is_of_the_failure(self) -> bool:
        """Whether the run that was recorded went wrong too."""
        return self.exercise.compare(self.again, self.failure.model) is not None

    def is_fixed(self, call: Called) -> bool:
        """Whether the lesson says what this function takes and gives."""
        is_exercise = call.code is getattr(self.failure.function, "__code__", None)
        return call.code in SUPPLIED or call.code in self.ready or is_exercise

    def is_sound(self, line: Line) -> bool:
        """Whether the line is in a helper that is ready, or in code that the lesson gave."""
        statement = statement_at(line)
        is_given = statement and ast.dump(statement.function.node) in self.exercise.given()
        return bool(is_given) or line.function in [code.co_name for code in self.ready]

    def _is_in_doubt(self, event: Event) -> bool:
        stack = event.stack
        return stack[-1].name != "<lambda>" and not any(call.code in self.ready for call in stack)

    def _begin(
        self, step: Stepped, latest: dict[Called | None, ExecutedLine]
    ) -> list[ExecutedLine]:
        """A statement of several lines takes several steps, and is still one moment."""
        statement, last = statement_at(step.line), latest.get(step.within)
        if statement is None or step.within is None:
            return []
        if last and last.statement is statement and statement not in statement.loops:
            return []
        moment = ExecutedLine(statement, step.within, step.variables, step.outside)
        latest[step.within] = moment
        if last:
            last.after, last.next = step.variables, moment
        return [moment]


@dataclass(frozen=True)
class Crash:
    error: BaseException
    moment: ExecutedLine
    node: ast.AST  # the part of the statement that failed


def _end(end: Returned, latest: dict[Called | None, ExecutedLine]) -> None:
    """A call's end finishes its own last moment, and gives the caller's moment its result."""
    last = latest.pop(end.within, None)
    if last and end.finished:
        last.after = end.variables
    if end.within and end.within.within in latest:
        latest[end.within.within].made[end.within] = end


def _is_their_class(value: object) -> bool:
    return isinstance(value, type) and is_students_object(value)


def _attribute(owner: Any, name: str) -> Any:
    if not isinstance(owner, Instance):
        return getattr(owner, name, UNKNOWN) if type(owner) in _SAFE_TO_TOUCH else UNKNOWN
    method = inspect.getattr_static(owner.kind, name, None)
    return owner.fields.get(name, method if inspect.isfunction(method) else UNKNOWN)


def _item(owner: Any, place: Any) -> Any:
    if type(owner) is dict and type(place) in (str, int):
        return owner.get(place, UNKNOWN)
    is_sequence = type(owner) in (Hand, str, list, tuple)
    if is_sequence and type(place) is int and -len(owner) <= place < len(owner):
        return owner[place]
    return UNKNOWN
