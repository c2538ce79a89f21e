"""A worker reads the run's settings from its first line of input, and a job from each later line.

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
from twentyone_widget.grading.settings import Settings, find_lesson
from twentyone_widget.grading.worker.lessons import mark_lesson
from twentyone_widget.grading.worker.notebook import imports_of_our_lesson
from twentyone_widget.grading.worker.programs import mark_program
from twentyone_widget.grading.worker.sandbox import confine, readable_paths
from twentyone_widget.grading.worker.student_files import StudentFiles
from twentyone_widget.student_code.reading import read_source
from twentyone_widget.student_code.running import silence_tools


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A notebook's own checks, panels and charts would only take time here.
    silence_tools(CheckResult(True, ""), but=("answers", "HouseRules"))
    setup = json.loads(sys.stdin.readline())
    settings = Settings.from_json(setup["settings"])
    for jobs_done, line in enumerate(sys.stdin):
        message = json.loads(line)
        scratch = Path(message["scratch"])
        job = MarkingJob(**message["job"])
        # A right program needs no exercise's cases, so `twentyone check` is quicker without them.
        _fill_caches(settings, exercises_too=jobs_done > 0 or not job.as_program)
        gc.freeze()  # so that the fork's garbage collector skips all that is loaded
        if not hasattr(os, "fork"):
            _do_job(job, scratch, settings, setup)
        # This pipe closes when the fork ends, and our input closes if the supervisor is killed.
        read_end, write_end = os.pipe()
        fork_pid = os.fork()
        if fork_pid == 0:
            _do_job(job, scratch, settings, setup)
        os.close(write_end)
        closed, _, _ = select.select([sys.stdin, read_end], [], [])
        if sys.stdin in closed:
            os.killpg(0, signal.SIGKILL)  # this worker, and every process that it started
        os.close(read_end)
        os.waitpid(fork_pid, 0)
        (scratch / "done").touch()


def _fill_caches(settings: Settings, exercises_too: bool) -> None:
    """Fill the caches that each student's marking would otherwise fill again."""
    readable_paths()
    for lesson in settings.lessons_to_mark:
        if lesson.game == "classic":
            game_exercise(settings.assignment.house).prepare(settings.seed)
        if exercises_too:
            for exercise in lesson.exercises.values():
                exercise.prepare(settings.seed)
            if lesson.imports is None:
                imports_of_our_lesson(lesson.name)


def _do_job(job: MarkingJob, scratch: Path, settings: Settings, setup: dict[str, Any]) -> NoReturn:
    """Mark one file, and end this process.

    The report gets a line as each step begins. Its last line is the reply, or an error of ours.
    """
    try:
        with (scratch / "report").open("w", encoding="ascii", buffering=1) as report:

            def write(**line: object) -> None:
                report.write(json.dumps(line) + "\n")

            def begin_step(step: str) -> bool:
                if step in job.skipped_steps:
                    return False
                write(step=step)
                return True

            try:
                lesson = find_lesson(job.lesson, settings.course)
                work = scratch / "home" / "work"
                path = work / job.file
                teacher_files = {path.parent / name: data for name, data in lesson.contents.items()}
                files = StudentFiles(Path(job.folder), work, teacher_files)
                source = read_source(path)
                sandbox = confine(scratch / "home", setup["memory"], setup["user"])
                write(sandbox=sandbox)
                os.chdir(path.parent)
                sys.path.insert(0, str(path.parent))
                random.seed(settings.seed)
                if job.as_program:
                    reply = mark_program(path, source, files, lesson, settings, begin_step)
                else:
                    reply = mark_lesson(path, source, lesson, settings, begin_step)
                write(reply=asdict(reply))
            except Exception as error:  # the student's own errors never get this far
                write(fault=f"{type(error).__name__}: {str(error)[:200].rstrip('.')}")
    finally:
        os._exit(0)  # without waiting for any thread that the student started


if __name__ == "__main__":
    main()
