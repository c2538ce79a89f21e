"""A worker reads its orders from `supervisor.py`, and then a job from each line of its input.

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

from twentyone_widget.checks.functions import CheckResult
from twentyone_widget.course.exercises import game_exercise
from twentyone_widget.grading.jobs import MarkingJob
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.worker.lessons import mark_lesson
from twentyone_widget.grading.worker.notebook import our_imports
from twentyone_widget.grading.worker.own_files import OwnFiles
from twentyone_widget.grading.worker.programs import mark_program
from twentyone_widget.grading.worker.sandbox import confine, readable_paths
from twentyone_widget.student_code.reading import read_source
from twentyone_widget.student_code.running import silence_tools


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A notebook's own checks, panels and charts would only take time here.
    silence_tools(CheckResult(True, ""), but=("answers", "HouseRules"))
    orders = json.loads(sys.stdin.readline())
    settings = Settings.from_json(orders["settings"])
    for jobs_done, line in enumerate(sys.stdin):
        message = json.loads(line)
        scratch, job = Path(message["scratch"]), MarkingJob(**message["job"])
        # `twentyone check` has one job, and a right program needs no single exercise's cases.
        _prepare(settings, exercises_too=jobs_done > 0 or not job.as_program)
        gc.freeze()
        if not hasattr(os, "fork"):
            _do_job(job, scratch, settings, orders)
        # This pipe closes when the fork ends, and our input closes if the supervisor is killed.
        fork_ended, held_by_fork = os.pipe()
        fork = os.fork()
        if fork == 0:
            _do_job(job, scratch, settings, orders)
        os.close(held_by_fork)
        closed, _, _ = select.select([sys.stdin, fork_ended], [], [])
        if sys.stdin in closed:
            os.killpg(0, signal.SIGKILL)
        os.close(fork_ended)
        os.waitpid(fork, 0)
        (scratch / "done").touch()


def _prepare(settings: Settings, exercises_too: bool) -> None:
    """Fill the caches that each student's marking would otherwise fill again."""
    readable_paths()
    for lesson in settings.chosen:
        if lesson.game == "classic":
            game_exercise(settings.assignment.house).prepare(settings.seed)
        if exercises_too:
            for exercise in lesson.exercises.values():
                exercise.prepare(settings.seed)
            if lesson.imports is None:
                our_imports(lesson.name)


def _do_job(job: MarkingJob, scratch: Path, settings: Settings, orders: dict[str, Any]) -> NoReturn:
    """The report gets a line as each step begins, and at last the reply or our own fault."""
    try:
        with (scratch / "report").open("w", encoding="ascii", buffering=1) as report:

            def write(**line: object) -> None:
                report.write(json.dumps(line) + "\n")

            def begin(step: str) -> bool:
                if step not in job.skipped:
                    write(step=step)
                return step not in job.skipped

            try:
                work = scratch / "home" / "work"
                lesson, path = settings.lesson(job.lesson), work / job.file
                given = {path.parent / name: data for name, data in lesson.contents.items()}
                files = OwnFiles(Path(job.folder), work, given)
                source = read_source(path)
                write(sandbox=confine(scratch / "home", orders["memory"], orders["user"]))
                os.chdir(path.parent)
                sys.path.insert(0, str(path.parent))
                random.seed(settings.seed)
                if job.as_program:
                    reply = mark_program(path, source, files, lesson, settings, begin)
                else:
                    reply = mark_lesson(path, source, lesson, settings, begin)
                write(reply=asdict(reply))
            except Exception as error:  # the student's own errors never get this far
                write(fault=f"{type(error).__name__}: {str(error)[:200].rstrip('.')}")
    finally:
        os._exit(0)  # without waiting for any thread that the student started


if __name__ == "__main__":
    main()
