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
from tempfile import TemporaryDirectory
from threading import Event

import twentyone_widget
from twentyone_widget.checks import make_trials
from twentyone_widget.course.exercises import EXERCISES, exercises_of
from twentyone_widget.grading.results import Result, Status

STEP_SECONDS = 15
STUDENT_SECONDS = 90
MOST_RESTARTS = 5


class Supervisor:
    """Marks every student on the same cases. Several threads may call `mark` at once."""

    def __init__(self, lessons: list[str], seed: int) -> None:
        self.lessons, self.seed = lessons, seed
        self.exercises = [name for lesson in lessons for name in exercises_of(lesson)]
        self.stopping = Event()
        self._trials = {name: make_trials(EXERCISES[name], seed) for name in self.exercises}

    def mark(self, files: list[Path]) -> Result:
        """If a step hangs or kills the worker, another starts and leaves that step out."""
        deadline = time.monotonic() + STUDENT_SECONDS
        skipped: dict[str, Status] = {}
        while True:
            with TemporaryDirectory(prefix="twentyone-", ignore_cleanup_errors=True) as scratch:
                folder = Path(scratch)
                (folder / "job").write_bytes(
                    pickle.dumps((files, self.lessons, self._trials, skipped))
                )
                status = self._run_worker(folder, deadline)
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
                what = "ran for too long" if status == Status.TIMEOUT else "ended Python"
                result.trouble(status, f"Left out {step}, which {what}.")
            return result

    def _run_worker(self, folder: Path, deadline: float) -> Status:
        """What to call it if the worker leaves no result."""
        (folder / "work").mkdir()
        (folder / "steps").touch()
        worker = subprocess.Popen(
            [sys.executable, "-B", "-P", "-m", "twentyone_widget.grading.worker", folder],
            cwd=folder / "work",
            env=_environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            progress, since = 0, time.monotonic()
            while worker.poll() is None and not self.stopping.wait(0.01):
                with suppress(OSError):
                    if (size := (folder / "steps").stat().st_size) != progress:
                        progress, since = size, time.monotonic()
                if time.monotonic() > min(since + STEP_SECONDS, deadline):
                    return Status.TIMEOUT
            return Status.CRASHED
        finally:
            if sys.platform != "win32":
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(worker.pid, signal.SIGKILL)  # and whatever it started
            worker.kill()
            worker.wait()


def _outcome(folder: Path) -> tuple[Result | None, str]:
    """A worker's result, or else the step that it had reached."""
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
