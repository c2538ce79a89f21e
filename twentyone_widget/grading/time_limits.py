"""Deciding when a step of a student's code has taken too long.

A step is timed by the processor time that it uses, so a busy machine does not change a mark.
"""

import time
from contextlib import suppress
from pathlib import Path

import psutil

# How long one step may compute. It is more than a whole program's games get, so that the marker
# stops a slow program first, and can say why.
STEP_SECONDS = 30
WAITING_SECONDS = 15  # how long one step may wait
DEADLINE_SECONDS = 300  # how long a whole file may take, by the clock
SAMPLE_SECONDS = 0.5  # between samples, each of which reads the machine's whole list of processes
# Even on a very busy machine, a process that wants the processor gets more of it than this.
WAITING_SHARE = 0.01


class StepTimer:
    """A timer for a worker and every process that it starts. A new line in the report resets it.

    A step is waiting if it uses almost no processor time. We cannot ask for its status, because on
    macOS and Windows a process that waits still has the status "running".
    """

    def __init__(self, pid: int, report: Path) -> None:
        self._pid = pid
        self._report = report
        self._report_size = 0
        self._started_at = self._sampled_at = self._active_at = time.monotonic()
        self._cpu_before_step = self._cpu_when_active = 0.0

    @property
    def is_past_deadline(self) -> bool:
        return self._sampled_at - self._started_at > DEADLINE_SECONDS

    def reason_to_stop(self) -> str:
        """Return what the current step did wrong, such as "ran for too long", or else ""."""
        now = time.monotonic()
        if now < self._sampled_at + SAMPLE_SECONDS:
            return ""
        self._sampled_at = now
        cpu_seconds, is_suspended = self._sample()
        size = self._report.stat().st_size
        is_new_step = size != self._report_size or size == 0  # 0 while the worker is starting
        if is_new_step:
            self._report_size = size
            self._cpu_before_step = cpu_seconds
        is_active = cpu_seconds - self._cpu_when_active > WAITING_SHARE * WAITING_SECONDS
        if is_new_step or is_active or is_suspended:
            self._active_at = now
            self._cpu_when_active = cpu_seconds
        if cpu_seconds - self._cpu_before_step > STEP_SECONDS:
            return "ran for too long"
        return "waited for too long" if now - self._active_at > WAITING_SECONDS else ""

    def _sample(self) -> tuple[float, bool]:
        """Return the seconds of processor time so far, and whether any process is suspended."""
        seconds = 0.0
        is_suspended = False
        with suppress(psutil.Error):
            worker = psutil.Process(self._pid)
            for process in [worker, *worker.children(recursive=True)]:
                with suppress(psutil.Error):
                    cpu = process.cpu_times()
                    seconds += cpu.user + cpu.system + cpu.children_user + cpu.children_system
                    is_suspended |= process.status() == psutil.STATUS_STOPPED
        return seconds, is_suspended
