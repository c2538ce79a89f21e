"""Running a whole program again and again, each time from its start."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any

from twentyone_widget.student_code.reading import starting_variables
from twentyone_widget.student_code.running import (
    Answers,
    Ending,
    Guard,
    Recording,
    Run,
    afresh,
    record,
    takes_a_seed,
)

STEPS = 60_000  # for one hand
MOST_SECONDS = 12  # of processor time, for all of one program's games


class CannotFollow(Exception):
    """The reason, which reads on from "It", and the remedy if there is one."""


class Runner:
    """Its `main` may do without a seed, and may end itself with `exit()`."""

    def __init__(self, main: Callable[..., Any]) -> None:
        self.borrowed: set[CodeType] = set()  # all that ran and is not the student's
        self._main, self._takes_a_seed = main, takes_a_seed(main)
        self._variables = starting_variables(main)
        self._seconds = 0.0

    def run(self, seed: int, answers: Answers, steps: int) -> Run:
        with afresh(self._variables, seed), Guard(self._main, steps=steps) as guard:
            run = guard.run(*self._arguments(seed), answers=answers)
        self._finish(run)
        return run

    def record(self, seed: int, answers: Answers, **options: Any) -> Recording:
        with afresh(self._variables, seed):
            recording = record(self._main, *self._arguments(seed), answers=answers, **options)
        self._finish(recording.run)
        return recording

    @contextmanager
    def on_the_clock(self) -> Iterator[None]:
        """For the marker's games. A program that is too slow for them goes to a person."""
        if self._seconds > MOST_SECONDS:
            raise CannotFollow(f"needed more than {MOST_SECONDS} seconds for its games")
        start = time.process_time()
        yield
        self._seconds += time.process_time() - start

    def _arguments(self, seed: int) -> list[int]:
        return [seed] if self._takes_a_seed else []

    def _finish(self, run: Run) -> None:
        self.borrowed.update(run.borrowed.values())
        if run.error and run.error.kind is Ending.EXIT:
            run.error = None
