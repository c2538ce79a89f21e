"""The clock for every time limit on a student's code.

It counts processor time, so a busy machine does not change a mark. It leaves out the time that a
library takes to import. That can be many seconds, and the student can do nothing about it.
"""

import time

_seconds_left_out = 0.0


def students_seconds() -> float:
    """Return the clock's reading. Subtract an earlier one to learn how long something took."""
    return time.process_time() - _seconds_left_out


def set_clock_back(reading: float) -> None:
    """Leave out all the time that has passed since `students_seconds` returned this reading."""
    global _seconds_left_out
    _seconds_left_out += students_seconds() - reading
