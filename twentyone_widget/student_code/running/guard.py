"""One call of a student's function, with a budget of steps, scripted input and captured output."""

import dis
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from traceback import walk_stack
from types import CodeType, FrameType
from typing import Any, NoReturn

from twentyone_widget.student_code.reading import (
    Line,
    is_our_frame,
    is_students_frame,
    students_frames,
)
from twentyone_widget.student_code.running import interrupts, stand_ins
from twentyone_widget.student_code.running.brake import STEPS, Brake, Stopped
from twentyone_widget.student_code.running.errors import Ending, RunError, definition, describe
from twentyone_widget.student_code.running.terminal import Answers, Terminal, flush
from twentyone_widget.student_code.running.values import as_bool

MAX_STEPS = 300_000
MAX_SECONDS = 1.2  # of the processor's time, for a loop whose few steps are slow
MAX_DEPTH = 600
_LENT = ("twentyone_widget.supplied", "twentyone_widget.classic.rules")

# Python 3.11 reports no lines for `while True: pass`, so there we count instructions.
_JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])

# It sees a trace function's events, and "print" and "read" with the frame that is running.
Observer = Callable[[FrameType, str, Any], None]


@dataclass
class Run:
    """What a call did."""

    value: Any = None
    printed: str = ""
    reads: list[int] = field(default_factory=list)  # the characters printed before each answer
    read_ahead: bool = False  # whether it took all of its input in one go
    error: RunError | None = None
    steps: int = 0
    # Code that ran and is not the student's. By id, because code is slow to hash.
    borrowed: dict[int, CodeType] = field(default_factory=dict)


def run(function: Callable[..., Any], *args: object, answers: Sequence[str] = ()) -> Run:
    """Call a function once under guard."""
    with Guard(function) as guard:
        return guard.run(*args, answers=answers)


def stop() -> NoReturn:
    """For a player or a supply of cards: end the guarded call that is asking, with no error."""
    guard: Guard = stand_ins.current.guard
    guard.end()


def waiting_frames() -> list[FrameType]:
    """The calls in progress under guard, innermost first: the student's, and supplied ones."""
    guard: Guard = stand_ins.current.guard
    return guard.waiting_frames()


@dataclass(eq=False)
class Guard:
    """Calls one function any number of times. One of our own needs no budget: `steps=None`."""

    function: Callable[..., Any]
    observer: Observer | None = None
    steps: int | None = MAX_STEPS
    seconds: float = MAX_SECONDS

    def __enter__(self) -> "Guard":
        self._is_calling = False
        with ExitStack() as undo:
            undo.enter_context(interrupts.held(self._on_interrupt))
            undo.enter_context(stand_ins.in_place(self.function))
            self._undo = undo.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._undo.close()

    def run(
        self,
        *args: object,
        answers: Answers = (),
        keywords: Mapping[str, object] = {},
        test: Callable[[], None] | None = None,
    ) -> Run:
        """Call the function, or else a `test` that calls it."""
        function = test or self.function
        result = self._run = Run()
        self._borrowed = result.borrowed
        self.terminal = Terminal(answers, self._on_flood)
        if self.observer:
            self.report_to(self.observer)
        self._steps_left, self._depth = self.steps or 0, 0
        self._has_ended = self._is_prompting = False
        raised = self._call(partial(function, *args, **keywords))
        self.terminal.switch_off()
        interrupts.let_through()
        if raised is not None and result.error is None and not self._has_ended:
            result.error = describe(raised, function, args, keywords)
        result.steps = (self.steps or 0) - self._steps_left
        result.printed, result.reads = self.terminal.printed(), self.terminal.reads
        result.read_ahead = self.terminal.read_to_the_end and (
            callable(answers) or not result.error
        )
        return result

    def report_to(self, observer: Observer) -> None:
        """Tell the observer of all that the current call does from now on."""
        self.observer = observer
        self.terminal.on_write = partial(self._on_write, observer)
        self.terminal.on_read = partial(self._on_read, observer)

    def decide(self, *args: object) -> bool:
        """The answer to a question of yes or no. Anything else raises a RunError."""
        result = self.run(*args)
        if result.error:
            raise result.error
        answer = as_bool(result.value)
        if answer is None:
            kind = type(result.value).__name__
            what = "None" if result.value is None else f"a value of type {kind}"
            advice = "Does every path through it end in a return of one of those?"
            summary = f"returned {what}, not True or False."
            raise RunError(Ending.WRONG_TYPE, summary, advice, definition(self.function))
        return answer

    def answer(self, prompt: object) -> str:
        """`input`, which stops the call when there is nothing more to type."""
        if str(prompt):
            self._is_prompting = True
            print(prompt, end="", flush=True)
            self._is_prompting = False
        line: str = sys.stdin.readline()
        if line:
            return line.removesuffix("\n")
        if self.terminal.keyboard.tell():
            self._halt(Ending.EXTRA_INPUT, "called input() again after the last answer.")
        self._halt(Ending.STRAY_INPUT, "called input(), but there is no one to ask here.")

    def end(self, *_: object) -> NoReturn:
        """End the call at once, as `os._exit` ends a program."""
        self._has_ended = True
        self._brake.pull(sys._getframe())
        raise Stopped

    def waiting_frames(self) -> list[FrameType]:
        frames = (frame for frame, _ in walk_stack(sys._getframe()))
        inside = takewhile(lambda frame: frame is not self._brake.outermost, frames)
        return [
            frame
            for frame in inside
            if is_students_frame(frame) or frame.f_globals.get("__name__") in _LENT
        ]

    def _call(self, call: Callable[[], object]) -> BaseException | None:
        """Make the call, and return what it raised."""
        self._start_clock()
        self._brake = Brake(sys._getframe())
        outer_guard = stand_ins.current.guard
        outer_streams = sys.stdin, sys.stdout, sys.stderr
        stand_ins.serve(self)
        sys.stdin, sys.stdout = stand_ins.STAND_INS["stdin"], stand_ins.STAND_INS["stdout"]
        sys.settrace(self._on_call if self.steps else None)
        try:
            self._is_calling = True
            self._run.value = call()
            flush()
        except KeyboardInterrupt:
            raise
        except BaseException as raised:
            return raised
        finally:
            self._is_calling = False
            self._brake.release()
            stand_ins.serve(outer_guard)
            sys.stdin, sys.stdout, sys.stderr = outer_streams
        return None

    def _start_clock(self) -> None:
        self._deadline = time.monotonic() + self.seconds
        self._processor_time = time.process_time()

    def _had_its_time(self) -> bool:
        """Of the processor, which a busy machine does not change. The clock is quicker to read."""
        return time.process_time() - self._processor_time > self.seconds

    def _on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        code = frame.f_code
        if not self.observer and id(code) in self._borrowed:
            return None  # as for most calls, so this comes first
        if id(code) in self._borrowed or not is_students_frame(frame):
            if code.co_name == "exec_module":
                frame.f_trace_lines = False
                self._start_clock()
                return self._after_import
            self._borrowed[id(code)] = code
            return self.observer and self._observe_ours(frame, self.observer)
        if self.observer:
            self.observer(frame, event, arg)
        if _JUMP_TO_ITSELF in code.co_code:
            frame.f_trace_opcodes = True
        self._depth += 1
        if self._depth > MAX_DEPTH:
            advice = "What makes the calls stop, and does each call get closer to that?"
            self._stop(frame.f_back or frame, Ending.RECURSION, "kept calling itself.", advice)
            return self._brake.on_call(frame)
        return self._on_step

    def _after_import(self, frame: FrameType, event: str, arg: Any) -> None:
        """A library can take seconds to import, and that is no loop of the student's."""
        self._start_clock()

    def _observe_ours(self, frame: FrameType, observer: Observer) -> Observer | None:
        if frame.f_globals.get("__package__") == __package__:
            return None
        frame.f_trace_lines = False
        observer(frame, "call", None)
        return observer

    def _on_step(self, frame: FrameType, event: str, arg: Any) -> None:
        if self.observer:
            self.observer(frame, event, arg)
        if event in STEPS:
            self._steps_left -= 1
            if self._steps_left < 0 or (time.monotonic() > self._deadline and self._had_its_time()):
                advice = "Is there a loop that never ends?"
                self._stop(frame, Ending.ENDLESS_LOOP, "ran for too long and was stopped.", advice)
        elif event == "return":
            self._depth -= 1

    def _on_flood(self) -> None:
        advice = "Is there a print in a loop that never ends?"
        self._halt(Ending.PRINT_FLOOD, "printed far too much and was stopped.", advice)

    def _on_write(self, observer: Observer, text: bytes) -> None:
        position = len(self.terminal.printed())
        facts = text.decode(errors="replace"), position, self._is_prompting
        observer(sys._getframe(), "print", facts)

    def _on_read(self, observer: Observer, answer: bytes) -> None:
        observer(sys._getframe(), "read", answer.decode(errors="replace").rstrip("\n"))

    def _on_interrupt(self, frame: FrameType) -> None:
        """The student's code stops at once, and `run` raises the interrupt when all is undone."""
        if not self._is_calling or stand_ins.current.guard is not self or self._brake.pulled:
            return
        self._steps_left = 0
        if next(students_frames(frame, self._brake.outermost), None):
            self._brake.pull(frame)
            if not is_our_frame(frame):  # then it may be waiting, and never reach a next step
                raise Stopped

    def _halt(self, kind: Ending, summary: str, advice: str = "") -> NoReturn:
        self._stop(sys._getframe(), kind, summary, advice)
        raise Stopped

    def _stop(self, frame: FrameType, kind: Ending, summary: str, advice: str) -> None:
        if self._run.error is None:
            here = next(students_frames(frame, self._brake.outermost), None)
            self._run.error = RunError(kind, summary, advice, here and Line.of(here))
        self._brake.pull(frame)
