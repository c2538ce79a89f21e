"""`twentyone check`: marking one file."""

import json
from pathlib import Path

from twentyone_widget.course.assignment import Assignment
from twentyone_widget.course.exercises import exercises_of
from twentyone_widget.grading.intake import WHOLE_PROGRAM, defines
from twentyone_widget.grading.reports import feedback_text
from twentyone_widget.grading.results import Result, Status
from twentyone_widget.grading.supervisor import Supervisor, fresh_seed
from twentyone_widget.source import Unreadable, read_source


def lesson_of(path: Path) -> str:
    source = read_source(path)
    if source.lesson:
        return source.lesson
    if source.is_notebook:
        raise ValueError(f"{path.name} does not say which lesson it is. Add, say, --lesson 06.")
    code = source.cells[0].text
    return "08" if defines(code, "play_round") and "argv" not in code else WHOLE_PROGRAM


def mark_file(path: Path, lesson: str, seed: int, assignment: Assignment) -> Result:
    read_source(path)  # which says why, if it cannot be read
    with Supervisor([lesson], seed, assignment.house) as supervisor:
        return supervisor.mark([path.resolve()])


def check_file(path: Path, lesson: str | None, seed: int | None, assignment: Assignment) -> bool:
    """Print what a student's file gets right and wrong, and return whether all is right."""
    lesson, seed = lesson or lesson_of(path), fresh_seed() if seed is None else seed
    result, out_of = mark_file(path, lesson, seed, assignment), len(exercises_of(lesson))
    summary = (
        f"Mark: {result.mark(1, assignment.design_share):g} out of 100.\n"
        f"{result.points} of {out_of} right. To repeat: --seed {seed}"
    )
    print(*filter(None, [*result.notes, feedback_text(result), summary]), sep="\n\n")
    return _is_all_right(result, out_of)


def check_as_json(path: Path, lesson: str | None, seed: int | None, assignment: Assignment) -> bool:
    """As `check_file`, for a program to read. A file that cannot be marked gets the same keys."""
    seed = fresh_seed() if seed is None else seed
    out_of = len(exercises_of(lesson)) if lesson else 0
    try:
        lesson = lesson or lesson_of(path)
        out_of = len(exercises_of(lesson))
        result = mark_file(path, lesson, seed, assignment)
    except Unreadable as reason:
        result = Result(Status(reason.kind), [str(reason)])
    except OSError as error:
        result = Result(Status.NOT_MARKED, [f"{error.filename or path}: {error.strerror}"])
    except ValueError as error:
        result = Result(Status.NOT_MARKED, [str(error)])
    summary = {
        "status": result.status,
        "notes": result.notes,
        "lesson": lesson,
        "seed": seed,
        "points": result.points,
        "out_of": out_of,
        "behaviour": result.behaviour(1),
        "design": result.design,
        "mark": result.mark(1, assignment.design_share),
    }
    print(json.dumps(summary | _details(result), indent=1))
    return _is_all_right(result, out_of)


def _details(result: Result) -> dict[str, list[dict[str, object]]]:
    """Each key is named here, so that a new field elsewhere does not become public."""
    rules = [rule for work in result.lessons if work.rules for rule in work.rules.rules]
    findings = [each for work in result.lessons if work.review for each in work.review.findings]
    return {
        "exercises": [
            {"name": name, "passed": verdict.passed, "message": verdict.message}
            for name, verdict in result.verdicts.items()
        ],
        "rules": [
            {"name": r.id, "rule": r.words, "passed": not r.failure, "message": r.failure}
            for r in rules
        ],
        "findings": [
            {"name": each.kind, "file": each.file, "line": each.line, "message": each.message}
            for each in findings
        ],
    }


def _is_all_right(result: Result, out_of: int) -> bool:
    return result.points == out_of and result.behaviour(1) == 10
