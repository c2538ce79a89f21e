"""Starting and ending the worker processes that run students' code.

This module imports nothing else of ours, so that a command can start a worker before it loads the
rest of the package.
"""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

# All that a worker takes from the teacher's environment: what Python needs to start.
_INHERITED_VARIABLES = [
    "PATH",
    "HOME",
    "TMPDIR",
    "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH",
    "PYTHONHOME",
    "PYTHONUSERBASE",
    "SYSTEMROOT",
    "USERPROFILE",
    "APPDATA",
    "TEMP",
    "TMP",
]
_FIXED_VARIABLES = {
    "TERM": "dumb",
    "PYTHONUTF8": "1",
    "OPENBLAS_NUM_THREADS": "1",  # so that NumPy fits in the limit on memory
    "MPLBACKEND": "Agg",
}

Worker = subprocess.Popen[bytes]

_started_early: list[Worker] = []


@contextmanager
def worker_started_early() -> Iterator[None]:
    """Let one worker load the package on another processor, while this process loads it too."""
    _started_early.append(start_worker(hash_seed=0))
    try:
        yield
    finally:
        while _started_early:
            end_worker(_started_early.pop())


def start_worker(hash_seed: int) -> Worker:
    """Return a worker that is waiting for its first message.

    The worker is in a process group of its own. So Ctrl-C does not reach it, and `end_worker` can
    end every process that it starts.
    """
    if hash_seed == 0:
        with suppress(IndexError):  # there is none, or another thread has just taken it
            return _started_early.pop()
    return subprocess.Popen(
        [sys.executable, "-B", "-P", "-m", "twentyone_widget.grading.worker"],
        bufsize=0,
        env=_environment() | {"PYTHONHASHSEED": str(hash_seed)},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def send(worker: Worker, message: object) -> None:
    """Send a worker one line of JSON."""
    assert worker.stdin
    with suppress(OSError):  # the worker has ended, which its report will show
        worker.stdin.write(json.dumps(message).encode() + b"\n")


def end_worker(worker: Worker) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(worker.pid, signal.SIGKILL)
    worker.kill()
    worker.communicate()


def _environment() -> dict[str, str]:
    """Return variables that lead to this copy of the package, and are the same in any terminal."""
    inherited = {name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ}
    paths = [str(Path(__file__).parents[2])]
    paths += filter(os.path.isabs, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    return inherited | _FIXED_VARIABLES | {"PYTHONPATH": os.pathsep.join(paths)}
