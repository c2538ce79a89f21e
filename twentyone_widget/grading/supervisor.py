"""Giving jobs to worker processes, and outliving whatever a student's code does to them.

A worker writes a report for each job, with one JSON object on each line. There is a line as each
step of the student's code begins, so after a hang or a crash we know which step to leave out.
"""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from threading import Event
from typing import Self

from pydantic import TypeAdapter

from twentyone_widget.checks.design import Review
from twentyone_widget.grading.marks import FileResult, Status
from twentyone_widget.grading.meter import Meter
from twentyone_widget.grading.settings import Settings
from twentyone_widget.support.display.assets import PACKAGE

MOST_SKIPPED = 5
# All that a worker takes from the teacher's environment: what Python needs to start.
_INHERITED = [
    *("PATH", "HOME", "TMPDIR", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"),
    *("PYTHONHOME", "PYTHONUSERBASE", "SYSTEMROOT", "USERPROFILE", "APPDATA", "TEMP", "TMP"),
]
_FIXED = {
    "TERM": "dumb",
    "PYTHONUTF8": "1",
    "OPENBLAS_NUM_THREADS": "1",  # so that NumPy fits in the limit on memory
    "MPLBACKEND": "Agg",
}

Worker = subprocess.Popen[bytes]


@dataclass(frozen=True)
class Job:
    """One file to mark. The worker copies `folder`, which holds only this student's files."""

    lesson: str
    folder: str
    file: str  # its path below the folder
    as_program: bool  # or else as a lesson, exercise by exercise
    skipped: list[str] = field(default_factory=list)  # steps that hung or crashed before


@dataclass
class Reply:
    """What a worker found. The reviews are for `review(path, run=True)`."""

    result: FileResult
    reviews: list[Review] = field(default_factory=list)


@dataclass(frozen=True)
class Stop:
    """Why a job gave no reply. Unless the status is NOT_MARKED, the student's `step` did it."""

    status: Status
    reason: str
    step: str = ""


class Supervisor:
    """Several threads may call `run` at once. With `user`, students' code runs as that user."""

    def __init__(self, settings: Settings, user: str | None = None, hash_seed: int = 0) -> None:
        self.settings = settings
        self._hash_seed = hash_seed
        self.stopping = Event()
        self.sandbox = ""  # a sentence on which sandbox was used, once a job has run
        self._orders = {"settings": settings.to_json(), "user": user, "memory": _memory_limit()}
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        self._replies = TypeAdapter(Reply)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while not self._idle.empty():
            _end(self._idle.get())

    def run(self, job: Job) -> Reply:
        """Do a job. If a step hangs or ends Python, start again and leave that step out."""
        stops: list[Stop] = []
        outcome = self._try_twice(job)
        while isinstance(outcome, Stop):
            if outcome.status is Status.NOT_MARKED:
                note = f"Marking {outcome.reason}. This is no judgement of the work."
                return Reply(FileResult(job.lesson, status=outcome.status, held=note, notes=[note]))
            stops.append(outcome)
            if len(stops) > MOST_SKIPPED:
                reason = f"{job.file} had to be stopped {len(stops)} times."
                outcome = Reply(FileResult(job.lesson, held=reason))
            else:
                outcome = self._try_twice(replace(job, skipped=[stop.step for stop in stops]))
        if stops:
            outcome.result.status = stops[0].status
            outcome.result.notes += [
                f"Left out {each.step}, which {each.reason}." for each in stops
            ]
        return outcome

    def _try_twice(self, job: Job) -> Reply | Stop:
        """Something outside can end a process, so a crash is the student's only if it repeats."""
        first = self._try(job)
        if isinstance(first, Reply) or first.status is not Status.CRASHED:
            return first
        second = self._try(job)
        if isinstance(second, Stop) and second.status is Status.CRASHED and second != first:
            return Stop(Status.NOT_MARKED, "ended twice, and each time at another place")
        return second

    def _try(self, job: Job) -> Reply | Stop:
        with TemporaryDirectory(prefix="twentyone-", ignore_cleanup_errors=True) as scratch:
            folder = Path(scratch)
            (folder / "report").touch()
            worker = self._take_worker()
            try:
                _send(worker, {"scratch": scratch, "job": asdict(job)})
                stop = self._wait(worker, folder)
            finally:
                if (folder / "done").exists():
                    self._idle.put(worker)
                else:
                    _end(worker)
            return self._read_report(folder / "report", stop)

    def _take_worker(self) -> Worker:
        with suppress(Empty):
            while True:
                worker = self._idle.get_nowait()
                if worker.poll() is None:
                    return worker
                _end(worker)
        return _start(self._orders, self._hash_seed)

    def _wait(self, worker: Worker, folder: Path) -> Stop:
        """Wait for the job to end. Return the reason to give if it leaves no reply."""
        meter = Meter(worker.pid, folder / "report")
        while worker.poll() is None and not (folder / "done").exists():
            if self.stopping.wait(0.004):
                return Stop(Status.NOT_MARKED, "was interrupted")
            reason = meter.reason_to_stop()
            if reason:
                return Stop(Status.TIMEOUT, reason)
            if meter.is_past_deadline:
                return Stop(Status.NOT_MARKED, "took too long, perhaps as this machine is busy")
        return Stop(Status.CRASHED, "ended Python")

    def _read_report(self, report: Path, stop: Stop) -> Reply | Stop:
        """A student's code ran in the process that wrote the report, so it is read only as data."""
        step = ""
        for line in report.read_bytes().splitlines():
            with suppress(ValueError, RecursionError):
                match json.loads(line):
                    case {"sandbox": str(sandbox)}:
                        self.sandbox = self.sandbox or sandbox
                    case {"reply": reply}:
                        return self._replies.validate_python(reply)
                    case {"fault": str(fault)}:
                        return Stop(Status.NOT_MARKED, f"failed, with {fault}")
                    case {"step": str(step)}:
                        pass
        if stop.status is Status.NOT_MARKED:
            return stop
        if not step:
            return Stop(Status.NOT_MARKED, "stopped before it ran any of the student's code")
        return replace(stop, step=step)


def _start(orders: object, hash_seed: int) -> Worker:
    """In a group of its own: Ctrl-C does not reach it, and all that it starts ends with it."""
    worker = subprocess.Popen(
        [sys.executable, "-B", "-P", "-m", "twentyone_widget.grading.worker"],
        bufsize=0,
        env=_environment() | {"PYTHONHASHSEED": str(hash_seed)},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    _send(worker, orders)
    return worker


def _send(worker: Worker, message: object) -> None:
    assert worker.stdin
    with suppress(OSError):  # it has ended, which its report will show
        worker.stdin.write(json.dumps(message).encode() + b"\n")


def _end(worker: Worker) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(worker.pid, signal.SIGKILL)
    worker.kill()
    worker.communicate()


def _environment() -> dict[str, str]:
    """The same whatever the terminal and the working folder, and with this copy of the package."""
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    paths = [str(PACKAGE.parent)]
    paths += filter(os.path.isabs, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    return inherited | _FIXED | {"PYTHONPATH": os.pathsep.join(paths)}


def _memory_limit() -> int:
    megabytes = os.environ.get("TWENTYONE_MEMORY_MB", "1024")
    if not megabytes.isdecimal():
        raise ValueError(f"TWENTYONE_MEMORY_MB is a whole number, not {megabytes[:40]!r}.")
    return int(megabytes) * 2**20
