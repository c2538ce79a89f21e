"""`with answers(...)`: prepared answers for `input()`, so that no one has to type."""

import builtins
import sys
from collections import deque

from twentyone_widget.student_code.running.brake import Brake, Stopped

RAN_OUT = "`input()` was called again after the last answer. Add one more answer to `answers(...)`."


class ScriptedAnswers:
    """A context manager that takes the place of `input` inside its `with` block."""

    __name__ = "input"

    def __init__(self, lines: tuple[object, ...]) -> None:
        self._lines = lines

    def __repr__(self) -> str:
        return "<the function input, with prepared answers>"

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
        if self._ran_out:  # the code caught the first error and asked again, so it may never end
            self._brake.pull(sys._getframe())
        self._ran_out = True
        raise EOFError(RAN_OUT)


def answers_left() -> deque[str]:
    """Return the unused answers of the open `with answers(...)`. Remove each one that you use."""
    script: object = builtins.input
    return script.left if isinstance(script, ScriptedAnswers) else deque()


def answers(*lines: object) -> ScriptedAnswers:
    """Prepare answers. In `with answers("10", "y"):`, each `input()` takes and prints the next."""
    return ScriptedAnswers(lines)
