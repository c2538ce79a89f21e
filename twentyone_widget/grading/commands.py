"""`twentyone check` and `twentyone grade`."""

import json
import os
import re
import signal
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from random import SystemRandom
from tempfile import TemporaryDirectory

from tqdm import tqdm

from twentyone_widget.grading import reports
from twentyone_widget.grading.intake import WHOLE_PROGRAM, defines, entries, roster, version
from twentyone_widget.grading.reports import Row
from twentyone_widget.grading.results import Result, Status
from twentyone_widget.grading.supervisor import Supervisor
from twentyone_widget.source import read_source

MOST_WORKERS = 8
OUTPUTS = ("grades.csv", "class.html", "run.json", "feedback")


def mark_file(
    path: Path, lesson: str | None = None, seed: int | None = None
) -> tuple[Result, Supervisor]:
    source = read_source(path)
    if not lesson and not source.is_notebook:
        lesson = (
            "08"
            if defines(source.cells[0].text, "play_round") and "argv" not in source.cells[0].text
            else WHOLE_PROGRAM
        )
    if not (lesson := lesson or source.lesson):
        raise ValueError(f"{path.name} does not say which lesson it is. Add, say, --lesson 06.")
    with _supervisor([lesson], seed) as run:
        return run.mark([path.resolve()]), run


def check_file(path: Path, lesson: str | None, seed: int | None) -> bool:
    """Print what a student's file gets right and wrong, and return whether all is right."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that workers are ended too
    result, run = mark_file(path, lesson, seed)
    parts: list[object] = [*result.notes]
    for work in result.lessons:
        parts += [f"{'ok' if each else 'NOT YET'}: {each}" for _, each in work.distinct_verdicts]
        parts += filter(None, [work.rules, work.review])
    summary = f"{result.points} of {len(run.exercises)} right. To repeat: --seed {run.seed}"
    print(*parts, summary, sep="\n\n")
    return result.points == len(run.exercises) and result.behaviour(1) == 10


def grade(download: Path, folder: Path, lessons: list[str], seed: int | None) -> None:
    """Mark a download. Whatever stops the run, the finished rows are written."""
    for name in OUTPUTS:
        if (folder / name).exists():
            raise FileExistsError(f"{folder / name} already exists. Choose another folder with -o.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    lessons = sorted(set(lessons or [WHOLE_PROGRAM]))
    with entries(download) as found, _supervisor(lessons, seed) as run:
        rows = [Row(n, each, Result.interrupted()) for n, each in enumerate(roster(found), start=1)]
        (folder / "feedback").mkdir(parents=True)
        record = {"seed": run.seed, "lessons": run.lessons}
        (folder / "run.json").write_text(json.dumps(record) + "\n")
        try:
            _mark_all(rows, run)
        finally:
            reports.write_grades(folder / "grades.csv", rows, run)
            reports.write_class_page(folder / "class.html", rows, run)
            for row in rows:
                reports.write_feedback(folder, row, run)
            done = sum(row.result.status is not Status.NOT_MARKED for row in rows)
            print(f"Marked {done} of {len(rows)} students, with --seed {run.seed}.")
            print(f"Open grades.csv and class.html in {folder}.")


def _supervisor(lessons: list[str], seed: int | None) -> Supervisor:
    return Supervisor(lessons, SystemRandom().randrange(1_000_000) if seed is None else seed)


def _mark_all(rows: list[Row], run: Supervisor) -> None:
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_WORKERS)) as pool:
        try:
            jobs = [pool.submit(_mark, row, run) for row in rows]
            for job in tqdm(as_completed(jobs), total=len(jobs), unit=" students"):
                job.result()
        finally:
            run.stopping.set()


def _mark(row: Row, run: Supervisor) -> None:
    if run.stopping.is_set():
        return
    with TemporaryDirectory(prefix="twentyone-", ignore_cleanup_errors=True) as scratch:
        files = {Path(scratch, _safe(each.name)): each for each in row.student.uploads[::-1]}
        for path, upload in files.items():
            upload.entry.copy_to(path)
            original = path.with_name(version(path.name)[0])
            if original not in files:  # a program still imports helpers, not helpers-1
                upload.entry.copy_to(original)
        row.result = run.mark(list(files)[::-1])
    marked = [each for path, each in files.items() if path.name in row.result.files]
    row.late = any(each.late for each in marked or files.values())
    if marked and (others := [each.name for each in files.values() if each not in marked]):
        row.result.notes.append(f"Also handed in: {', '.join(others[:10])}.")


def _safe(name: str) -> str:
    """A name that is one ordinary file on any system."""
    return re.sub(r"[^\w .()-]", "_", name)[-60:].strip(" .") or "file"
