"""Running a worker for one student, and outliving whatever their code does to it."""

import json
import os
import pickle
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from random import SystemRandom
from tempfile import TemporaryDirectory
from threading import Event
from typing import Self

import twentyone_widget
from twentyone_widget.classic import STANDARD, HouseRules
from twentyone_widget.course.exercises import exercises_of
from twentyone_widget.grading.results import Result, Status

STEP_SECONDS = 15
STUDENT_SECONDS = 90
MOST_RESTARTS = 5

Worker = subprocess.Popen[bytes]


class Supervisor:
    """Marks every student on the same cases. Several threads may call `mark` at once."""

    def __init__(self, lessons: list[str], seed: int, house: HouseRules = STANDARD) -> None:
        self.lessons, self.seed, self.house = lessons, seed, house
        for lesson in lessons:
            exercises_of(lesson)  # which refuses a lesson that has none
        self.stopping = Event()
        self._idle: SimpleQueue[Worker] = SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while not self._idle.empty():
            _end(self._idle.get())

    def mark(self, files: list[Path]) -> Result:
        """If a step hangs or kills the worker, another starts and leaves that step out."""
        deadline = time.monotonic() + STUDENT_SECONDS
        skipped: dict[str, Status] = {}
        while True:
            with TemporaryDirectory(prefix="twentyone-", ignore_cleanup_errors=True) as scratch:
                folder = Path(scratch)
                job = files, self.lessons, self.seed, self.house, set(skipped)
                (folder / "job").write_bytes(pickle.dumps(job))
                status = self._run_job(folder, deadline)
                result, step = _outcome(folder)
            if result is None and self.stopping.is_set():
                return Result.interrupted()
            if result is None:
                hopeless = not step or len(skipped) == MOST_RESTARTS or time.monotonic() > deadline
                skipped[step or "reading the file"] = status
                if not hopeless:
                    continue
                result = Result()
            for step, status in skipped.items():
                what = "ran for too long" if status is Status.TIMEOUT else "ended Python"
                result.trouble(status, f"Left out {step}, which {what}.")
            return result

    def _run_job(self, folder: Path, deadline: float) -> Status:
        """What to call it if the job leaves no result."""
        (folder / "work").mkdir()
        (folder / "steps").touch()
        try:
            worker = self._idle.get_nowait()
        except Empty:
            worker = _start()
        try:
            assert worker.stdin
            with suppress(OSError):
                worker.stdin.write(json.dumps(str(folder)).encode() + b"\n")
            progress, since = 0, time.monotonic()
            while worker.poll() is None and not (folder / "done").exists():
                with suppress(OSError):
                    if (size := (folder / "steps").stat().st_size) != progress:
                        progress, since = size, time.monotonic()
                if self.stopping.wait(0.004) or time.monotonic() > min(
                    since + STEP_SECONDS, deadline
                ):
                    return Status.TIMEOUT
            return Status.CRASHED
        finally:
            (self._idle.put if (folder / "done").exists() else _end)(worker)


def fresh_seed() -> int:
    return SystemRandom().randrange(1_000_000)


def _start() -> Worker:
    """In a group of its own: Ctrl-C does not reach it, and all that it starts ends with it."""
    return subprocess.Popen(
        [sys.executable, "-B", "-P", "-m", "twentyone_widget.grading.worker"],
        bufsize=0,
        env=_environment(),
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def _end(worker: Worker) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(worker.pid, signal.SIGKILL)
    worker.kill()
    worker.communicate()


def _outcome(folder: Path) -> tuple[Result | None, str]:
    """A job's result, or else the step that it had reached."""
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        return pickle.loads((folder / "result").read_bytes()), ""
    with suppress(OSError, ValueError, IndexError):
        return None, json.loads((folder / "steps").read_bytes().splitlines()[-1])
    return None, ""


def _environment() -> dict[str, str]:
    """This copy of the package, repeatable sets, and a NumPy that fits in the memory limit."""
    paths = [str(Path(twentyone_widget.__file__).parent.parent), os.environ.get("PYTHONPATH")]
    return os.environ | {
        "PYTHONPATH": os.pathsep.join(filter(None, paths)),
        "PYTHONHASHSEED": "0",
        "OPENBLAS_NUM_THREADS": "1",
        "MPLBACKEND": "Agg",
    }
