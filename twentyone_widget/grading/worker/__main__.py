"""A worker reads its orders from `supervisor`, and then a job from each line of its input.

It loads the package and makes the cases once. Each job is done in a fork of it, so that nothing of
one student reaches the next. Where there is no fork, as on Windows, it does one job and ends.
"""

import gc
import json
import os
import random
import select
import signal
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any, NoReturn

from twentyone_widget.checks.functions import Verdict
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.work import Job
from twentyone_widget.grading.worker.confinement import confine
from twentyone_widget.grading.worker.marker import Marker, prepare
from twentyone_widget.student_code.reading import read_source
from twentyone_widget.student_code.running import silence_tools


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A notebook's own checks, panels and charts would only take time here.
    silence_tools(Verdict(True, ""), but=("answers", "HouseRules"))
    orders = json.loads(sys.stdin.readline())
    prepare(Settings.from_json(orders["settings"]))
    gc.freeze()
    for line in sys.stdin:
        message = json.loads(line)
        folder, job = Path(message["folder"]), Job(**message["job"])
        if not hasattr(os, "fork"):
            _do_job(job, folder, orders)
        _do_in_a_fork(job, folder, orders)
        (folder / "done").touch()


def _do_in_a_fork(job: Job, folder: Path, orders: dict[str, Any]) -> None:
    """The pipe closes when the fork ends, and our input closes if the supervisor is killed."""
    fork_ended, held_by_fork = os.pipe()
    fork = os.fork()
    if fork == 0:
        _do_job(job, folder, orders)
    os.close(held_by_fork)
    closed, _, _ = select.select([sys.stdin, fork_ended], [], [])
    if sys.stdin in closed:
        os.killpg(0, signal.SIGKILL)
    os.close(fork_ended)
    os.waitpid(fork, 0)


def _do_job(job: Job, folder: Path, orders: dict[str, Any]) -> NoReturn:
    """The report gets a line as each step begins, and at last the work or our own fault."""
    try:
        with (folder / "report").open("w", encoding="ascii", buffering=1) as report:

            def begin(step: str) -> bool:
                if step not in job.skipped:
                    report.write(json.dumps({"step": step}) + "\n")
                return step not in job.skipped

            try:
                settings, path = Settings.from_json(orders["settings"]), Path(job.path)
                source = read_source(path)
                confine(folder, orders["memory"], orders["user"])
                random.seed(settings.seed)
                marker = Marker(settings, begin)
                ending: dict[str, object] = {"work": asdict(marker.mark(path, source, job.lesson))}
            except Exception as error:  # the student's own errors never get this far
                ending = {"fault": f"{type(error).__name__}: {str(error)[:200].rstrip('.')}"}
            report.write(json.dumps(ending) + "\n")
    finally:
        os._exit(0)  # without waiting for any thread that the student started


if __name__ == "__main__":
    main()
