"""How long a worker's step has taken, in ways that a busy machine does not lengthen."""

import time
from contextlib import suppress
from pathlib import Path

import psutil

STEP_SECONDS = 15  # of the processor's time, or of sleep
LAST_RESORT_SECONDS = 300  # by the clock, for a whole file
TICK = 0.1  # seconds between looks
_RESTING = (psutil.STATUS_SLEEPING, psutil.STATUS_ZOMBIE)


class Meter:
    """Watches a worker and all that it starts. Its report grows whenever a step begins."""

    def __init__(self, pid: int, report: Path) -> None:
        self._pid, self._report = pid, report
        self._started = self._looked = time.monotonic()
        self._size = 0
        self._total = self._worked = self._slept = 0.0

    @property
    def has_worked_too_long(self) -> bool:
        return self._worked > STEP_SECONDS

    @property
    def has_slept_too_long(self) -> bool:
        """A process that only waits for its turn at the processor is not asleep."""
        return self._slept > STEP_SECONDS

    @property
    def is_past_hope(self) -> bool:
        return self._looked - self._started > LAST_RESORT_SECONDS

    def look(self) -> None:
        if time.monotonic() < self._looked + TICK:
            return
        self._looked = time.monotonic()
        total, is_resting = self._sample()
        size = self._report.stat().st_size
        if size != self._size or not size:
            self._worked = self._slept = 0.0
        elif total > self._total:
            self._worked += total - self._total
        elif is_resting:
            self._slept += TICK
        self._size, self._total = size, total

    def _sample(self) -> tuple[float, bool]:
        """The processor's seconds so far, and whether every process is asleep."""
        total, is_resting = 0.0, True
        for process in self._processes():
            with suppress(psutil.Error):
                times = process.cpu_times()
                total += times.user + times.system + times.children_user + times.children_system
                is_resting = is_resting and process.status() in _RESTING
        return total, is_resting

    def _processes(self) -> list[psutil.Process]:
        try:
            worker = psutil.Process(self._pid)
            return [worker, *worker.children(recursive=True)]
        except psutil.Error:
            return []
