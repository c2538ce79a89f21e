"""One call of a student's function, with a budget of steps, scripted input and captured output."""

import dis
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any, NoReturn

from twentyone_widget.reading.frames import Line, is_students_frame, students_frames
from twentyone_widget.running import stand_ins
from twentyone_widget.running.brake import STEPS, Brake, Stopped
from twentyone_widget.running.problems import Problem, Trouble, definition, describe, truth
from twentyone_widget.running.terminal import MAX_PRINTED, Terminal, flush

MAX_STEPS = 300_000
MAX_SECONDS = 1.2  # of the processor's time, for a loop whose few steps are slow
MAX_DEPTH = 600

# Python 3.11 reports no lines for `while True: pass`, so there we count instructions.
_JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])

# It sees a trace function's events, and "print", "input" and "read" with the frame that is running.
Observer = Callable[[FrameType, str, Any], None]


@dataclass
class Run:
    """What a call did."""

    value: Any = None
    printed: str = ""
    reads: list[int] = field(default_factory=list)  # see Terminal
    read_ahead: bool = False  # whether it took all of its input in one go
    problem: Problem | None = None
    # Code that ran and is not the student's. By id, because code is slow to hash.
    borrowed: dict[int, CodeType] = field(default_factory=dict)


def run(function: Callable[..., Any], *args: object, answers: Sequence[str] = ()) -> Run:
    """Call a function once under guard."""
    with Guard(function) as guard:
        return guard.run(*args, answers=answers)


def running() -> "Guard | None":
    """The guard whose call is in progress."""
    return getattr(stand_ins.running, "guard", None)


@dataclass
class Guard:
    """Calls one function any number of times. One of our own needs no budget: `steps=None`."""

    function: Callable[..., Any]
    observer: Observer | None = None
    steps: int | None = MAX_STEPS
    seconds: float = MAX_SECONDS

    def __enter__(self) -> "Guard":
        self._stand_ins = stand_ins.in_place(self.function)
        self._stand_ins.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._stand_ins.__exit__(None, None, None)

    def run(
        self, *args: object, answers: Sequence[str] = (), keywords: Mapping[str, object] = {}
    ) -> Run:
        result = self._run = Run()
        self.terminal = Terminal(answers, self._on_write, lambda: self._tell("read", None))
        self._steps_left, self._depth, self._has_ended = self.steps or 0, 0, False
        self._start_clock()
        self._brake = Brake(sys._getframe())
        error, before = None, (running(), sys.stdin, sys.stdout, sys.stderr)
        stand_ins.running.guard = self
        sys.stdin, sys.stdout = stand_ins.STAND_INS["stdin"], stand_ins.STAND_INS["stdout"]
        try:
            sys.settrace(self._on_call if self.steps else None)
            result.value = self.function(*args, **keywords)
            flush()
        except KeyboardInterrupt:
            raise
        except BaseException as caught:
            error = caught
        finally:
            self._brake.release()
            stand_ins.running.guard, sys.stdin, sys.stdout, sys.stderr = before
        if error is not None and result.problem is None and not self._has_ended:
            result.problem = describe(error, self.function, args, keywords)
        result.printed, result.reads = self.terminal.printed(), self.terminal.reads
        result.read_ahead = self.terminal.read_to_the_end and not result.problem
        return result

    def decide(self, *args: object) -> bool:
        """The answer to a question of yes or no. Anything else raises a Problem."""
        result = self.run(*args)
        if result.problem:
            raise result.problem
        answer = truth(result.value)
        if answer is None:
            what = (
                "None" if result.value is None else f"a value of type {type(result.value).__name__}"
            )
            advice = "Does every path through it end in a return of one of those?"
            summary = f"returned {what}, not True or False."
            raise Problem(Trouble.WRONG_TYPE, summary, advice, definition(self.function))
        return answer

    def answer(self, prompt: object) -> str:
        """`input`, which stops the call when there is nothing more to type."""
        self._tell("input", prompt)
        print(prompt, end="", flush=True)
        if line := sys.stdin.readline():
            return str(line).removesuffix("\n")
        if self.terminal.keyboard.tell():
            self._halt(Trouble.EXTRA_INPUT, "called input() again after the last answer.")
        self._halt(Trouble.STRAY_INPUT, "called input(), but there is no one to ask here.")

    def end(self, *_: object) -> NoReturn:
        """End the call at once, as `os._exit` ends a program."""
        self._has_ended = True
        self._brake.pull(sys._getframe())
        raise Stopped

    def _tell(self, event: str, value: object) -> None:
        if self.observer:
            self.observer(sys._getframe(), event, value)

    def _start_clock(self) -> None:
        self._deadline = time.monotonic() + self.seconds
        self._processor_time = time.process_time()

    def _had_its_time(self) -> bool:
        """Of the processor, which a busy machine does not change. The clock is quicker to read."""
        return time.process_time() - self._processor_time > self.seconds

    def _on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        code, borrowed = frame.f_code, self._run.borrowed
        if id(code) in borrowed or not is_students_frame(frame):
            borrowed[id(code)] = code
            if code.co_name == "exec_module":  # a first import is slow, but no loop
                self._start_clock()
            if not self.observer or frame.f_globals.get("__package__") == __package__:
                return None
            frame.f_trace_lines = False
            self.observer(frame, event, arg)
            return self.observer
        if self.observer:
            self.observer(frame, event, arg)
        if _JUMP_TO_ITSELF in code.co_code:
            frame.f_trace_opcodes = True
        self._depth += 1
        if self._depth > MAX_DEPTH:
            advice = "What makes the calls stop, and does each call get closer to that?"
            self._stop(frame.f_back or frame, Trouble.RECURSION, "kept calling itself.", advice)
            return self._brake.on_call(frame)
        return self._on_step

    def _on_step(self, frame: FrameType, event: str, arg: Any) -> None:
        if self.observer:
            self.observer(frame, event, arg)
        if event in STEPS:
            self._steps_left -= 1
            if self._steps_left < 0 or (time.monotonic() > self._deadline and self._had_its_time()):
                advice = "Does something inside the loop change what its condition tests?"
                self._stop(frame, Trouble.ENDLESS_LOOP, "ran for too long and was stopped.", advice)
        elif event == "return":
            self._depth -= 1

    def _on_write(self, length: int) -> None:
        if length > MAX_PRINTED:
            advice = "Is there a print in a loop that never ends?"
            self._halt(Trouble.PRINT_FLOOD, "printed far too much and was stopped.", advice)
        if self.observer:
            self._tell("print", self.terminal.screen.tell())

    def _halt(self, kind: Trouble, summary: str, advice: str = "") -> NoReturn:
        self._stop(sys._getframe(), kind, summary, advice)
        raise Stopped

    def _stop(self, frame: FrameType, kind: Trouble, summary: str, advice: str) -> None:
        if self._run.problem is None:
            here = next(students_frames(frame, self._brake.outermost), None)
            self._run.problem = Problem(kind, summary, advice, here and Line.of(here))
        self._brake.pull(frame)
