"""Running a whole program again and again, within a budget of time."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any

from twentyone_widget.student_code.running import Answers, Guard, Recording, Run, record

STEPS = 60_000  # for one hand
MOST_SECONDS = 12  # of processor time, for all of one program's games
MOST_QUESTIONS = 30  # different ones, in one program


class CannotFollow(Exception):
    """The program needs a person. The message says only what was seen, in whole sentences."""


class Runner:
    """`play` is that of a `WholeProgram`, so each run starts afresh."""

    def __init__(self, play: Callable[[int], None]) -> None:
        self.play = play
        self.borrowed: set[CodeType] = set()  # all that ran and is not the student's
        self._seconds = 0.0

    def run(self, seed: int, answers: Answers, steps: int) -> Run:
        with self.on_the_clock(), Guard(self.play, steps=steps) as guard:
            run = guard.run(seed, answers=answers)
        self.borrowed.update(run.borrowed.values())
        return run

    def record(self, seed: int, answers: Answers, **options: Any) -> Recording:
        """Record a game. A person's game at the panel comes here, so it is not on the clock."""
        return record(self.play, seed, answers=answers, **options)

    @contextmanager
    def on_the_clock(self) -> Iterator[None]:
        if self._seconds > MOST_SECONDS:
            raise CannotFollow(f"It needed more than {MOST_SECONDS} seconds for its games.")
        start = time.process_time()
        yield
        self._seconds += time.process_time() - start
