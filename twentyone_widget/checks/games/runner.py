"""Running a whole program again and again, within a budget of time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any

from twentyone_widget.student_code.running import (
    Answers,
    Guard,
    Recording,
    Run,
    record,
    students_seconds,
)

STEPS_PER_HAND = 60_000  # before we stop a program as an endless loop
# Seconds of processor time for a program's games. We start it 100 to 200 times, and it runs up to
# five times as slowly under guard. So this leaves room for a start that takes 0.02 seconds.
SECONDS_PER_PROGRAM = 25
OUT_OF_TIME = f"Your program needed more than {SECONDS_PER_PROGRAM} seconds for its games."
MAX_QUESTIONS = 30  # different ones, in one program
TOO_MANY_QUESTIONS = f"Your program asked more than {MAX_QUESTIONS} different questions."


class CannotFollow(Exception):
    """We cannot tell what the program is doing, so a person must mark it.

    The message says only what was seen, in whole sentences.
    """


class Runner:
    """Runs one program many times, and adds up the processor time that the runs take.

    `play` is the `play` of a `WholeProgram`, so no run leaves anything behind for the next.
    """

    def __init__(self, play: Callable[[int], None]) -> None:
        self.play = play
        self.borrowed: set[CodeType] = set()  # all the code that ran and is not the student's
        self._seconds = 0.0

    def run(self, seed: int, answers: Answers, steps: int) -> Run:
        with self.on_the_clock(), Guard(self.play, steps=steps) as guard:
            run = guard.run(seed, answers=answers)
        self.borrowed.update(run.borrowed.values())
        return run

    def record(self, seed: int, answers: Answers, **options: Any) -> Recording:
        """Record a game. This is not timed, because a person at the panel may play without end."""
        return record(self.play, seed, answers=answers, **options)

    @contextmanager
    def on_the_clock(self) -> Iterator[None]:
        """Count the time that the block takes. Raise `CannotFollow` if no time is left."""
        if self._seconds > SECONDS_PER_PROGRAM:
            raise CannotFollow(OUT_OF_TIME)
        start = students_seconds()
        yield
        self._seconds += students_seconds() - start
