"""A worker takes jobs from `supervisor`, one folder to a line of its standard input.

It loads the package and makes the cases once. Each student is marked in a fork of it, so that
nothing of one reaches the next. Where there is no fork, as on Windows, it does one job and ends.
"""

import gc
import json
import os
import pickle
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import twentyone_widget
from twentyone_widget.checks import Verdict
from twentyone_widget.grading.worker.marker import Marker, prepare

MAX_MEMORY_BYTES = int(os.environ.get("TWENTYONE_MEMORY_MB", 1024)) * 2**20
MAX_WRITTEN_BYTES = 10 * 2**20  # to any one file
MAX_PROCESSOR_SECONDS = 120  # ends a job even if its supervisor was killed


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A notebook's own checks, panels and charts would only take time here.
    for tool in set(twentyone_widget.__all__) - {"answers", "HouseRules"}:
        setattr(twentyone_widget, tool, lambda *_, **__: Verdict(True, ""))
    for line in sys.stdin:
        folder = Path(json.loads(line))
        _, lessons, seed, house, _ = pickle.loads((folder / "job").read_bytes())
        prepare(tuple(lessons), seed, house)
        gc.freeze()
        if not hasattr(os, "fork") or (child := os.fork()) == 0:
            _do_job(folder)
        os.waitpid(child, 0)
        (folder / "done").touch()


def _do_job(folder: Path) -> NoReturn:
    try:
        files, lessons, seed, house, skipped = pickle.loads((folder / "job").read_bytes())
        os.chdir(folder / "work")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        _set_limits()
        with (folder / "steps").open("w", encoding="utf-8", buffering=1) as steps:

            def begin(step: str) -> bool:
                if step not in skipped:
                    print(json.dumps(step), file=steps)
                return step not in skipped

            result = Marker(seed, house, begin).mark(files, lessons)
        (folder / "result").write_bytes(pickle.dumps(result))
    finally:
        os._exit(0)  # without waiting for any thread that the student started


def _set_limits() -> None:
    if sys.platform != "win32":
        import resource

        for kind, limit in [
            (resource.RLIMIT_AS, MAX_MEMORY_BYTES),
            (resource.RLIMIT_FSIZE, MAX_WRITTEN_BYTES),
            (resource.RLIMIT_CPU, MAX_PROCESSOR_SECONDS),
            (resource.RLIMIT_CORE, 0),
        ]:
            with suppress(ValueError, OSError):  # macOS refuses a limit on memory
                resource.setrlimit(kind, (limit, limit))


if __name__ == "__main__":
    main()
