"""`with answers(...)`: typing for the player."""

import builtins
import sys
from collections import deque

from twentyone_widget.student_code.running.brake import Brake, Stopped

RAN_OUT = "input() was called again after the last answer. Give answers(...) one more."


class ScriptedAnswers:
    """Stands in for `input` within a `with` block."""

    __name__ = "input"

    def __init__(self, lines: tuple[object, ...]) -> None:
        self._lines = lines

    def __enter__(self) -> None:
        self.left = deque(map(str, self._lines))
        self._ran_out = False
        self._brake = Brake(sys._getframe(1))
        self._real_input = builtins.input
        builtins.input = self

    def __exit__(self, kind: object, error: BaseException | None, _: object) -> None:
        builtins.input = self._real_input
        if self._brake.pulled:
            self._brake.release()
            if isinstance(error, Stopped):
                raise EOFError(RAN_OUT) from None

    def __call__(self, prompt: object = "") -> str:
        if self.left:
            print(f"{prompt}{self.left[0]}")
            return self.left.popleft()
        if self._ran_out:  # the first error was swallowed, so this is a loop that would never end
            self._brake.pull(sys._getframe())
        self._ran_out = True
        raise EOFError(RAN_OUT)


def answers_left() -> deque[str]:
    """Those of the `with answers(...)` that is open. Whoever uses one takes it out."""
    script: object = builtins.input
    return script.left if isinstance(script, ScriptedAnswers) else deque()


def answers(*lines: object) -> ScriptedAnswers:
    """In `with answers("10", "y"):`, each `input()` takes the next answer and prints it."""
    return ScriptedAnswers(lines)
