"""Stopping a student's code from inside, even past a bare `except:`."""

import sys
from functools import partial
from types import FrameType

from twentyone_widget.student_code.reading import is_students_frame, students_frames

STEP_EVENTS = ("line", "opcode")


class Stopped(BaseException):
    """Raised in a student's code. `except Exception` does not catch it."""


class Brake:
    """Once a brake is pulled, each line of the student's raises `Stopped`, even in a handler."""

    def __init__(self, outermost: FrameType, reason: str = "") -> None:
        self.outermost = outermost
        self._reason = reason
        self.pulled = False
        # If the outermost frame is on a `with` line, that line runs again to clean up.
        # It must be left to finish.
        self._spared_line = outermost, outermost.f_lineno
        self._old_trace = sys.gettrace()
        self._armed_frames: set[FrameType] = set()

    def pull(self, innermost: FrameType) -> None:
        """Stop the student's calls, from this frame out to the outermost one."""
        self.pulled = True
        for frame in students_frames(innermost, self.outermost):
            self.arm(frame)

    def release(self) -> None:
        """Let code run again, and put back the earlier trace function.

        The tripwires are dropped now. If Python collected one later, an interrupt that came during
        its `__del__` would be lost.
        """
        self.pulled = False
        sys.settrace(self._old_trace)
        while self._armed_frames:
            self._armed_frames.pop().f_trace = None

    def arm(self, frame: FrameType) -> None:
        """Put a tripwire on a frame that is already running."""
        sys.settrace(self.on_call)
        frame.f_trace = self.on_call(frame)

    def on_call(self, frame: FrameType, *_: object) -> "_Tripwire | None":
        """Return a tripwire for a frame of the student's. This is the global trace function."""
        if not is_students_frame(frame):
            return None
        self._armed_frames.add(frame)
        return _Tripwire(Brake._trip, self, frame)

    def _trip(self, frame: FrameType, _: FrameType, event: str, __: object) -> None:
        if self.pulled and event in STEP_EVENTS and (frame, frame.f_lineno) != self._spared_line:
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
