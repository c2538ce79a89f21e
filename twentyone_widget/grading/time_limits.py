"""Telling when a worker's step has taken too long, in ways that a busy machine does not change."""

import time
from contextlib import suppress
from pathlib import Path

import psutil

STEP_SECONDS = 15  # of the processor's time, or of waiting
DEADLINE_SECONDS = 300  # by the clock, for a whole file
TICK = 0.5  # seconds between looks. Each look reads the whole list of processes
# Even on a very busy machine, a process that wants the processor gets more of it than this.
WAITING_SHARE = 0.01


class Meter:
    """Watches a worker and all that it starts. The report grows whenever a step begins.

    Waiting is told from the processor's time, because on macOS and Windows a process that waits
    still has the status "running".
    """

    def __init__(self, pid: int, report: Path) -> None:
        self._pid, self._report = pid, report
        self._started = self._looked = self._active_at = time.monotonic()
        self._report_size = 0
        self._used_before_step = self._used_when_active = 0.0

    @property
    def is_past_deadline(self) -> bool:
        return self._looked - self._started > DEADLINE_SECONDS

    def reason_to_stop(self) -> str:
        """Return what the current step did wrong, such as "ran for too long", or else ""."""
        now = time.monotonic()
        if now < self._looked + TICK:
            return ""
        self._looked = now
        used, is_suspended = self._sample()
        size = self._report.stat().st_size
        is_new_step = size != self._report_size or not size
        if is_new_step:
            self._report_size, self._used_before_step = size, used
        is_active = used - self._used_when_active > WAITING_SHARE * STEP_SECONDS
        if is_new_step or is_active or is_suspended:
            self._active_at, self._used_when_active = now, used
        if used - self._used_before_step > STEP_SECONDS:
            return "ran for too long"
        return "waited for too long" if now - self._active_at > STEP_SECONDS else ""

    def _sample(self) -> tuple[float, bool]:
        """Return the processor's seconds so far, and whether any process is suspended."""
        used, is_suspended = 0.0, False
        with suppress(psutil.Error):
            worker = psutil.Process(self._pid)
            for process in [worker, *worker.children(recursive=True)]:
                with suppress(psutil.Error):
                    times = process.cpu_times()
                    used += times.user + times.system + times.children_user + times.children_system
                    is_suspended |= process.status() == psutil.STATUS_STOPPED
        return used, is_suspended
