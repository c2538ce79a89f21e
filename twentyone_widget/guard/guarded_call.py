"""One call of a student's function, with a budget of steps, scripted input and captured output."""

import builtins
import dis
import io
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import CodeType, FrameType, FunctionType
from typing import Any, NoReturn

from twentyone_widget.guard.brake import STEPS, Brake, Stopped, is_students_frame, students_frames
from twentyone_widget.guard.problems import Problem, Trouble, definition, describe, place, truth

MAX_STEPS = 300_000
MAX_SECONDS = 1.2  # for a loop whose few steps are slow
MAX_DEPTH = 200
MAX_PRINTED = 100_000

# Python 3.11 reports no lines for `while True: pass`, so there we count instructions.
_JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])

Observer = Callable[[FrameType, str, Any], None]


@dataclass
class Run:
    """What a call did."""

    value: Any = None
    printed: str = ""
    asked: int = 0  # calls of input() that got an answer
    problem: Problem | None = None
    # Code that ran and is not the student's. By id, because code is slow to hash.
    borrowed: dict[int, CodeType] = field(default_factory=dict)


def run(function: Callable[..., Any], *args: object, answers: Sequence[str] = ()) -> Run:
    """Call a function once under guard."""
    with Guard(function) as guard:
        return guard.run(*args, answers=answers)


class Guard:
    """Calls one function any number of times. An `observer` sees every call and return."""

    def __init__(self, function: Callable[..., Any], observer: Observer | None = None) -> None:
        self._function = function
        self._observer = observer
        self._replaced: list[tuple[dict[str, Any], str, Any]] = []

    def __enter__(self) -> "Guard":
        # In a notebook, exit() would end the kernel and display() would draw once for each case.
        stand_ins: dict[str, object] = {"input": self._input, "exit": sys.exit, "quit": sys.exit}
        stand_ins |= {"sleep": _do_nothing, "display": _do_nothing}
        own = getattr(self._function, "__globals__", vars(sys.modules["__main__"]))
        for namespace in (vars(builtins), vars(time), own):
            for name, stand_in in stand_ins.items():
                value = namespace.get(name)
                is_own = isinstance(value, FunctionType) and value.__globals__ is own
                if callable(value) and not is_own:
                    self._replace(namespace, name, stand_in)
        self._replace(vars(sys), "stdin", None)
        self._replace(vars(sys), "stdout", _Output(self._keep))
        self._replace(vars(sys), "stderr", _Output(self._count))
        return self

    def __exit__(self, *_: object) -> None:
        while self._replaced:
            namespace, name, value = self._replaced.pop()
            namespace[name] = value

    def run(self, *args: object, answers: Sequence[str] = ()) -> Run:
        result = self._run = Run()
        self._pieces: list[str] = []
        self._steps = self._depth = self._length = 0
        self._start_clock()
        self._stdin = sys.stdin = io.StringIO("".join(f"{answer}\n" for answer in answers))
        self._brake = Brake(sys._getframe())
        error = None
        try:
            sys.settrace(self._on_call)
            result.value = self._function(*args)
        except KeyboardInterrupt:
            raise
        except BaseException as caught:
            error = caught
        finally:
            self._brake.release()
        if error is not None and result.problem is None:
            result.problem = describe(error, self._function, len(args))
        result.printed = "".join(self._pieces)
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
            raise Problem(Trouble.WRONG_TYPE, summary, advice, definition(self._function))
        return answer

    def _replace(self, namespace: dict[str, Any], name: str, value: object) -> None:
        self._replaced.append((namespace, name, namespace[name]))
        namespace[name] = value

    def _start_clock(self) -> None:
        self._deadline = time.monotonic() + MAX_SECONDS
        self._processor_time = time.process_time()

    def _had_its_time(self) -> bool:
        """On a busy machine, a right answer can be late without having had the processor."""
        worked = time.process_time() - self._processor_time
        return worked > MAX_SECONDS / 2 or time.monotonic() > self._deadline + 5 * MAX_SECONDS

    def _on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        if self._observer:
            self._observer(frame, event, arg)
        code, borrowed = frame.f_code, self._run.borrowed
        if id(code) in borrowed or not is_students_frame(frame):
            borrowed[id(code)] = code
            if code.co_name == "exec_module":  # a first import is slow, but no loop
                self._start_clock()
            return self._observer
        if _JUMP_TO_ITSELF in code.co_code:
            frame.f_trace_opcodes = True
        self._depth += 1
        if self._depth > MAX_DEPTH:
            advice = "What makes the calls stop, and does each call get closer to that?"
            self._stop(frame.f_back or frame, Trouble.RECURSION, "kept calling itself.", advice)
            return self._brake.on_call(frame)
        return self._on_step

    def _on_step(self, frame: FrameType, event: str, arg: Any) -> None:
        if event in STEPS:
            self._steps += 1
            if self._steps > MAX_STEPS or (
                time.monotonic() > self._deadline and self._had_its_time()
            ):
                advice = "Does something inside the loop change what its condition tests?"
                self._stop(frame, Trouble.ENDLESS_LOOP, "ran for too long and was stopped.", advice)
            return
        if event == "return":
            self._depth -= 1
        if self._observer:
            self._observer(frame, event, arg)

    def _input(self, prompt: object = "") -> str:
        self._keep(str(prompt))
        line = self._stdin.readline()
        if line:
            self._run.asked += 1
            return line.removesuffix("\n")
        if self._stdin.tell():
            self._halt(Trouble.EXTRA_INPUT, "called input() again after the last answer.")
        self._halt(Trouble.STRAY_INPUT, "called input(), but there is no one to ask here.")

    def _keep(self, text: str) -> None:
        self._count(text)
        self._pieces.append(text)

    def _count(self, text: str) -> None:
        self._length += len(text)
        if self._length > MAX_PRINTED:
            advice = "Is there a print in a loop that never ends?"
            self._halt(Trouble.PRINT_FLOOD, "printed far too much and was stopped.", advice)

    def _halt(self, kind: Trouble, summary: str, advice: str = "") -> NoReturn:
        self._stop(sys._getframe(), kind, summary, advice)
        raise Stopped

    def _stop(self, frame: FrameType, kind: Trouble, summary: str, advice: str) -> None:
        if self._run.problem is None:
            here = next(students_frames(frame, self._brake.outermost), None)
            where = place(here.f_code, here.f_lineno) if here else ""
            self._run.problem = Problem(kind, summary, advice, where)
        self._brake.pull(frame)


class _Output(io.StringIO):
    def __init__(self, take: Callable[[str], None]) -> None:
        super().__init__()
        self._take = take

    def reconfigure(self, **_: object) -> None:
        """A program may set its output's encoding, which makes no difference here."""

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._take(text)
        return len(text)


def _do_nothing(*_: object, **__: object) -> None:
    pass
