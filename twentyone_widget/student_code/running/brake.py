"""Stopping a student's code from inside, even past a bare `except:`."""

import sys
from functools import partial
from types import FrameType

from twentyone_widget.student_code.reading import is_students_frame, students_frames

STEPS = ("line", "opcode")


class Stopped(BaseException):
    """Raised in a student's code. `except Exception` does not catch it."""


class Brake:
    """Once pulled, every line of the student's raises `Stopped`, handlers included."""

    def __init__(self, outermost: FrameType, reason: str = "") -> None:
        self.outermost, self._reason = outermost, reason
        self.pulled = False
        # If that is a `with` line, it runs again to clean up, and must be left to finish.
        self._spared = outermost, outermost.f_lineno
        self._old_trace = sys.gettrace()
        self._wired: set[FrameType] = set()

    def pull(self, innermost: FrameType) -> None:
        self.pulled = True
        for frame in students_frames(innermost, self.outermost):
            self.arm(frame)

    def release(self) -> None:
        """The tripwires go now, since one that Python collects later swallows an interrupt."""
        self.pulled = False
        sys.settrace(self._old_trace)
        while self._wired:
            self._wired.pop().f_trace = None

    def arm(self, frame: FrameType) -> None:
        sys.settrace(self.on_call)
        frame.f_trace = self.on_call(frame)

    def on_call(self, frame: FrameType, *_: object) -> "_Tripwire | None":
        if not is_students_frame(frame):
            return None
        self._wired.add(frame)
        return _Tripwire(Brake._trip, self, frame)

    def _trip(self, frame: FrameType, _: FrameType, event: str, __: object) -> None:
        if self.pulled and event in STEPS and (frame, frame.f_lineno) != self._spared:
            raise Stopped(self._reason)


class _Tripwire(partial[None]):
    """A trace function that comes back after it has raised.

    Python drops a trace function that raises, so a loop with a bare `except:` would catch the
    first `Stopped` and then run free. Only its frame refers to a tripwire, so dropping it calls
    `__del__` at once, before the handler's first line, and that sets a new one. It is a `partial`
    because a method's `self` would be kept alive by the traceback.
    """

    def __del__(self) -> None:
        brake, frame = self.args
        if brake.pulled and frame.f_trace is None:
            brake.arm(frame)
