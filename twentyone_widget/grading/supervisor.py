"""Giving jobs to worker processes, and carrying on when a student's code hangs or ends one.

A worker writes a report for each job, with one JSON object on each line. There is a line as each
step of the student's code begins, so after a hang or a crash we know which step to leave out.
"""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from threading import Event
from typing import Self

from pydantic import TypeAdapter

from twentyone_widget.grading.jobs import MarkingJob, Reply
from twentyone_widget.grading.marks import FileResult, Status, held_result
from twentyone_widget.grading.processes import Worker, end_worker, send, start_worker
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.time_limits import StepTimer

MAX_SKIPPED_STEPS = 5
_REPLY = TypeAdapter(Reply)


@dataclass(frozen=True)
class Stop:
    """Why a job gave no reply. Unless the status is NOT_MARKED, the student's `step` did it."""

    status: Status
    reason: str
    step: str = ""


class Supervisor:
    """The owner of the workers. Several threads may call `run` at once.

    If `user` is given, students' code runs as that user of the operating system.
    """

    def __init__(self, settings: Settings, user: str | None = None, hash_seed: int = 0) -> None:
        self.settings = settings
        self._hash_seed = hash_seed
        self.stopping = Event()  # set this to interrupt every job
        self.sandbox = ""  # a sentence on which sandbox was used, once a job has run
        self._setup_message = {
            "settings": settings.to_json(),
            "user": user,
            "memory": _memory_limit(),
        }
        self._idle_workers: SimpleQueue[Worker] = SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while not self._idle_workers.empty():
            end_worker(self._idle_workers.get())

    def run(self, job: MarkingJob) -> Reply:
        """Do a job. If a step hangs or ends Python, start again and leave that step out."""
        stops: list[Stop] = []
        outcome = self._try_twice(job)
        while isinstance(outcome, Stop):
            if outcome.status is Status.NOT_MARKED:
                note = f"Marking {outcome.reason}. This does not mean that the work is wrong."
                return Reply(held_result(job.lesson, outcome.status, note))
            stops.append(outcome)
            if len(stops) > MAX_SKIPPED_STEPS:
                reason = f"{job.file} had to be stopped {len(stops)} times."
                outcome = Reply(FileResult(job.lesson, held=reason))
            else:
                outcome = self._try_twice(replace(job, skipped_steps=[stop.step for stop in stops]))
        if stops:
            outcome.result.status = stops[0].status
            outcome.result.notes += [
                f"We skipped {stop.step}, because it {stop.reason}." for stop in stops
            ]
        return outcome

    def _try_twice(self, job: MarkingJob) -> Reply | Stop:
        """Try a job, and try it again if it crashes.

        Something outside can end a process, so a crash is the student's only if it repeats.
        """
        first = self._try(job)
        if isinstance(first, Reply) or first.status is not Status.CRASHED:
            return first
        second = self._try(job)
        if isinstance(second, Stop) and second.status is Status.CRASHED and second != first:
            return Stop(Status.NOT_MARKED, "crashed twice, at two different places")
        return second

    def _try(self, job: MarkingJob) -> Reply | Stop:
        """Give the job to a worker once. Keep the worker for another job if it finishes."""
        with TemporaryDirectory(prefix="twentyone-", ignore_cleanup_errors=True) as scratch:
            folder = Path(scratch)
            (folder / "report").touch()
            worker = self._take_worker()
            try:
                send(worker, {"scratch": scratch, "job": asdict(job)})
                stop = self._wait(worker, folder)
            finally:
                if (folder / "done").exists():
                    self._idle_workers.put(worker)
                else:
                    end_worker(worker)
            return self._read_report(folder / "report", stop)

    def _take_worker(self) -> Worker:
        """Return an idle worker that is still alive, or else a new one."""
        with suppress(Empty):
            while True:
                worker = self._idle_workers.get_nowait()
                if worker.poll() is None:
                    return worker
                end_worker(worker)
        worker = start_worker(self._hash_seed)
        send(worker, self._setup_message)
        return worker

    def _wait(self, worker: Worker, folder: Path) -> Stop:
        """Wait for the job to end. Return the reason to give if it leaves no reply."""
        timer = StepTimer(worker.pid, folder / "report")
        while worker.poll() is None and not (folder / "done").exists():
            if self.stopping.wait(0.004):
                return Stop(Status.NOT_MARKED, "was interrupted")
            reason = timer.reason_to_stop()
            if reason:
                return Stop(Status.TIMEOUT, reason)
            if timer.is_past_deadline:
                return Stop(
                    Status.NOT_MARKED, "took too long, perhaps because this computer is busy"
                )
        return Stop(Status.CRASHED, "ended Python")

    def _read_report(self, report: Path, stop: Stop) -> Reply | Stop:
        """Return the worker's reply, or else `stop` with the last step that began.

        A student's code ran in the process that wrote the report, so it is read only as data.
        """
        step = ""
        for line in report.read_bytes().splitlines():
            with suppress(ValueError, RecursionError):
                match json.loads(line):
                    case {"sandbox": str(sandbox)}:
                        self.sandbox = self.sandbox or sandbox
                    case {"reply": reply}:
                        return _REPLY.validate_python(reply)
                    case {"fault": str(fault)}:
                        return Stop(Status.NOT_MARKED, f"failed, with {fault}")
                    case {"step": str(step)}:
                        pass  # the pattern has set `step`
        if stop.status is Status.NOT_MARKED:
            return stop
        if not step:
            return Stop(Status.NOT_MARKED, "stopped before it ran any of the student's code")
        return replace(stop, step=step)


def _memory_limit() -> int:
    """Return how many bytes of memory a student's code may use."""
    megabytes = os.environ.get("TWENTYONE_MEMORY_MB", "1024")
    if not megabytes.isdecimal():
        raise ValueError(f"TWENTYONE_MEMORY_MB must be a whole number, not {megabytes[:40]!r}.")
    return int(megabytes) * 2**20
