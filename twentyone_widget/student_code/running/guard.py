"""`Guard`: call a student's function with limits, prepared answers and captured output.

Start with `Guard.run`. Python calls `_on_call` for each call, and `_on_step` for each of the
student's lines. So one more function call in those two methods slows down every check.
"""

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
    is_students_file,
    is_students_frame,
    students_frames,
)
from twentyone_widget.student_code.running import interrupts, stand_ins
from twentyone_widget.student_code.running.brake import STEP_EVENTS, Brake, Stopped
from twentyone_widget.student_code.running.clock import set_clock_back, students_seconds
from twentyone_widget.student_code.running.errors import (
    Ending,
    RunError,
    definition_line,
    error_from_exception,
)
from twentyone_widget.student_code.running.terminal import Answers, Terminal, flush
from twentyone_widget.student_code.running.values import as_bool

# The usual limits. Whole games have their own, in checks/games/runner.py.
STEPS_PER_CALL = 300_000
SECONDS_PER_CALL = 1.2  # of processor time, which stops a loop whose steps are few but slow
MAX_DEPTH = 600
_READINGS_PER_CALL = 50  # processor time is too slow to read at every step
_SUPPLIED_MODULES = ("twentyone_widget.supplied", "twentyone_widget.classic.rules")

# Python 3.11 reports no lines for `while True: pass`, so there we count instructions.
_JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])

# An observer is called like a trace function. It also gets the events "print" and "read".
Observer = Callable[[FrameType, str, Any], None]


@dataclass
class Run:
    """What a call did."""

    value: Any = None
    printed: str = ""
    reads: list[int] = field(default_factory=list)  # for each answer, the length of `printed` then
    read_ahead: bool = False  # whether it took all of its input in one go
    error: RunError | None = None
    steps: int = 0
    # Code that ran and is not the student's. The key is its id, because code is slow to hash.
    borrowed: dict[int, CodeType] = field(default_factory=dict)


def run(function: Callable[..., Any], *args: object, answers: Sequence[str] = ()) -> Run:
    """Call a function once under guard."""
    with Guard(function) as guard:
        return guard.run(*args, answers=answers)


def stop_guarded_call() -> NoReturn:
    """End the guarded call at once, with no error. Code that gives answers or cards calls this."""
    guard: Guard = stand_ins.current.guard
    guard.end()


def waiting_frames() -> list[FrameType]:
    """Return the student's and the supplied calls that are in progress, innermost first."""
    guard: Guard = stand_ins.current.guard
    return guard.waiting_frames()


@dataclass(eq=False)
class Guard:
    """A `with` block in which `run` can call one function any number of times.

    With `steps=None`, nothing is traced or counted. That is for our own functions.
    """

    function: Callable[..., Any]
    observer: Observer | None = None
    steps: int | None = STEPS_PER_CALL
    seconds: float = SECONDS_PER_CALL

    def __enter__(self) -> "Guard":
        self._is_calling = False
        with ExitStack() as undo:
            undo.enter_context(interrupts.postponed(self._on_interrupt))
            undo.enter_context(stand_ins.installed(self.function))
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
        """Call the function, or else a `test` that calls it, and return what happened."""
        function = test or self.function
        result = self._run = Run()
        self._borrowed = result.borrowed
        self.terminal = Terminal(answers, self._on_flood)
        if self.observer:
            self.report_to(self.observer)
        self._steps_left = self.steps or 0
        self._depth = 0
        self._has_ended = self._is_prompting = False
        raised = self._call(partial(function, *args, **keywords))
        self.terminal.drop_streams()
        interrupts.raise_if_pending()
        if raised is not None and result.error is None and not self._has_ended:
            result.error = error_from_exception(raised, function, args, keywords)
        result.steps = (self.steps or 0) - self._steps_left
        result.printed = self.terminal.printed()
        result.reads = self.terminal.reads
        # An `input()` after the last answer also reaches the end, but that is an error.
        result.read_ahead = self.terminal.read_to_the_end and (
            callable(answers) or not result.error
        )
        return result

    def report_to(self, observer: Observer) -> None:
        """Tell the observer everything that the current call does from now on."""
        self.observer = observer
        self.terminal.on_write = partial(self._on_write, observer)
        self.terminal.on_read = partial(self._on_read, observer)

    def decide(self, *args: object) -> bool:
        """Call the function, and return its True or False. Raise a RunError for anything else."""
        result = self.run(*args)
        if result.error:
            raise result.error
        answer = as_bool(result.value)
        if answer is None:
            type_name = type(result.value).__name__
            actual = "`None`" if result.value is None else f"a value of type `{type_name}`"
            summary = f"returned {actual}, not `True` or `False`."
            advice = "Does the function reach a `return` with `True` or `False` in every case?"
            raise RunError(Ending.WRONG_TYPE, summary, advice, definition_line(self.function))
        return answer

    def answer(self, prompt: object) -> str:
        """Do the work of `input`. Stop the call when there is no answer left."""
        if str(prompt):
            self._is_prompting = True
            print(prompt, end="", flush=True)
            self._is_prompting = False
        line: str = sys.stdin.readline()
        if line:
            return line.removesuffix("\n")
        if self.terminal.keyboard.tell():
            self._stop_now(Ending.EXTRA_INPUT, "called `input()` again after the last answer.")
        self._stop_now(Ending.STRAY_INPUT, "called `input()`, but no one can type an answer here.")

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
            if is_students_frame(frame) or frame.f_globals.get("__name__") in _SUPPLIED_MODULES
        ]

    def _call(self, call: Callable[[], object]) -> BaseException | None:
        """Make the call, and return the exception that it raised, if any."""
        self._seconds_used = 0.0
        self._last_reading = students_seconds()
        self._next_reading_at = time.monotonic() + self.seconds / _READINGS_PER_CALL
        self._brake = Brake(sys._getframe())
        outer_guard = stand_ins.current.guard
        outer_streams = sys.stdin, sys.stdout, sys.stderr
        stand_ins.set_current_guard(self)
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
            stand_ins.set_current_guard(outer_guard)
            sys.stdin, sys.stdout, sys.stderr = outer_streams
        return None

    def _is_out_of_processor_time(self) -> bool:
        """Read the clock, and return whether the call has used up its seconds.

        One slow step is not an endless loop: a library may be loading a font, or Python may be
        freeing memory. So the time between two readings counts as half of the limit at most.
        """
        reading = students_seconds()
        self._seconds_used += min(reading - self._last_reading, self.seconds / 2)
        self._last_reading = reading
        self._next_reading_at = time.monotonic() + self.seconds / _READINGS_PER_CALL
        return self._seconds_used > self.seconds

    def _on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        """Return the trace function for a call that begins, or None to leave it untraced."""
        code = frame.f_code
        if not self.observer and id(code) in self._borrowed:
            return None  # most calls end here, so this test comes first
        if id(code) in self._borrowed or not is_students_frame(frame):
            if code.co_name == "exec_module":  # Python calls this to import a module
                return self._skip_library(frame)
            self._borrowed[id(code)] = code
            return self._observe_borrowed(frame, self.observer) if self.observer else None
        if self.observer:
            self.observer(frame, event, arg)
        if _JUMP_TO_ITSELF in code.co_code:
            frame.f_trace_opcodes = True
        self._depth += 1
        if self._depth > MAX_DEPTH:
            advice = "When should the calls stop? Does each call get closer to that?"
            self._stop_at_next_line(
                frame.f_back or frame, Ending.RECURSION, "kept calling itself.", advice
            )
            return self._brake.on_call(frame)
        return self._on_step

    def _skip_library(self, frame: FrameType) -> Observer | None:
        """If this frame imports a library, watch and count nothing until the frame returns."""
        filename = getattr(frame.f_locals.get("module"), "__file__", None)
        if filename and is_students_file(filename):
            return None
        reading = students_seconds()

        def watch_again(_: FrameType, event: str, __: object) -> None:
            if event == "return" and not self._brake.pulled:
                set_clock_back(reading)
                sys.settrace(self._on_call)

        sys.settrace(lambda *_: None)  # with no trace function, Python would not report the return
        return watch_again

    def _observe_borrowed(self, frame: FrameType, observer: Observer) -> Observer | None:
        """Show the observer a call that is not the student's, but not that call's lines."""
        if frame.f_globals.get("__package__") == __package__:
            return None
        frame.f_trace_lines = False
        observer(frame, "call", None)
        return observer

    def _on_step(self, frame: FrameType, event: str, arg: Any) -> None:
        """Count one step of the student's code, and stop the code if it is past a limit."""
        if self.observer:
            self.observer(frame, event, arg)
        if event in STEP_EVENTS:
            self._steps_left -= 1
            if self._steps_left < 0 or (
                time.monotonic() > self._next_reading_at and self._is_out_of_processor_time()
            ):
                advice = "Is there a loop that never ends?"
                self._stop_at_next_line(
                    frame, Ending.ENDLESS_LOOP, "ran for too long and was stopped.", advice
                )
        elif event == "return":
            self._depth -= 1

    def _on_flood(self) -> None:
        advice = "Is there a `print` in a loop that never ends?"
        self._stop_now(Ending.PRINT_FLOOD, "printed far too much and was stopped.", advice)

    def _on_write(self, observer: Observer, text: bytes) -> None:
        start = len(self.terminal.printed())
        fields = text.decode(errors="replace"), start, self._is_prompting
        observer(sys._getframe(), "print", fields)

    def _on_read(self, observer: Observer, answer: bytes) -> None:
        observer(sys._getframe(), "read", answer.decode(errors="replace").rstrip("\n"))

    def _on_interrupt(self, frame: FrameType) -> None:
        """Stop the student's code. `run` raises the interrupt after it has tidied up."""
        if not self._is_calling or stand_ins.current.guard is not self or self._brake.pulled:
            return
        self._steps_left = 0
        if next(students_frames(frame, self._brake.outermost), None):
            self._brake.pull(frame)
            if not is_our_frame(frame):  # the call may be blocked, and never reach a next line
                raise Stopped

    def _stop_now(self, kind: Ending, summary: str, advice: str = "") -> NoReturn:
        self._stop_at_next_line(sys._getframe(), kind, summary, advice)
        raise Stopped

    def _stop_at_next_line(self, frame: FrameType, kind: Ending, summary: str, advice: str) -> None:
        """Keep the first error, and make each further line of the student's raise `Stopped`."""
        if self._run.error is None:
            innermost = next(students_frames(frame, self._brake.outermost), None)
            line = Line.of(innermost) if innermost else None
            self._run.error = RunError(kind, summary, advice, line)
        self._brake.pull(frame)
