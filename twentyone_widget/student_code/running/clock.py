"""The clock for the time limits on a call, a check and a program's games.

It counts processor time, so a busy machine does not change a mark. It leaves out time that is not
the student's: the import of a library, and the copies of memory that `step_through` makes.
"""

import time

_seconds_left_out = 0.0


def students_seconds() -> float:
    """Return the seconds of processor time so far, less those that `set_clock_back` left out."""
    return time.process_time() - _seconds_left_out


def set_clock_back(reading: float) -> None:
    """Leave out all the time that has passed since `students_seconds` returned this reading."""
    global _seconds_left_out
    _seconds_left_out += students_seconds() - reading
