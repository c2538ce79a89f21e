"""`twentyone check`: marking one file."""

import json
from itertools import chain
from pathlib import Path

from twentyone_widget.behaviour import Behaviour, Rule, Ruling
from twentyone_widget.course.exercises import exercises_of
from twentyone_widget.grading.assignment import Assignment
from twentyone_widget.grading.intake import WHOLE_PROGRAM, is_table_game
from twentyone_widget.grading.marking import Marking, mark
from twentyone_widget.grading.record import Record, Status
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.supervisor import Supervisor
from twentyone_widget.grading.work import Work
from twentyone_widget.reading import Unreadable, read_source


def lesson_of(path: Path) -> str:
    source = read_source(path)
    if source.lesson:
        return source.lesson
    if source.is_notebook:
        raise ValueError(f"{path.name} does not say which lesson it is. Add, say, --lesson 06.")
    return "08" if is_table_game(source) else WHOLE_PROGRAM


def mark_file(path: Path, settings: Settings) -> Marking:
    read_source(path)  # which says why, if it cannot be read
    with Supervisor(settings) as supervisor:
        return mark([path.resolve()], supervisor)


def check_file(path: Path, lesson: str | None, seed: int, assignment: Assignment) -> bool:
    """Print what a student's file gets right and wrong, and return whether all is right."""
    settings = Settings([lesson or lesson_of(path)], seed, assignment)
    record = mark_file(path, settings).record
    if record.mark is None and not record.attention:
        raise ValueError(" ".join(record.notes))
    right = f"{sum(record.points.values())} of {len(record.points)} right. "
    last = f"{'' if record.is_a_program else right}To repeat: --seed {seed}"
    marks = f"{record.mark_line}\n{record.parts_line}"
    print(*filter(None, [marks, *record.notes, record.text, last]), sep="\n\n")
    return _is_all_right(record)


def check_as_json(path: Path, lesson: str | None, seed: int, assignment: Assignment) -> bool:
    """As `check_file`, for a program to read. A file that cannot be marked gets the same keys."""
    out_of = len(exercises_of(lesson)) if lesson else 0
    try:
        lesson = lesson or lesson_of(path)
        settings = Settings([lesson], seed, assignment)
        out_of = len(settings.exercises)
        marking = mark_file(path, settings)
    except Unreadable as reason:
        marking = _refused(Status(reason.kind), str(reason))
    except OSError as error:
        marking = _refused(Status.NOT_MARKED, f"{error.filename or path}: {error.strerror}")
    except ValueError as error:
        marking = _refused(Status.NOT_MARKED, str(error))
    record = marking.record
    summary = {
        "status": record.status,
        "notes": record.notes,
        "lesson": lesson,
        "seed": seed,
        "points": sum(record.points.values()),
        "out_of": out_of,
        "behaviour": record.behaviour,
        "design": record.design,
        "mark": record.mark,
        "attention": record.attention,
    }
    work = marking.works[0] if marking.works else Work("", "")
    print(json.dumps(summary | _details(work), indent=1))
    return _is_all_right(record)


def _refused(status: Status, reason: str) -> Marking:
    return Marking(Record(status=status, notes=[reason], behaviour=0.0, design=0, earned=0.0))


def _details(work: Work) -> dict[str, list[dict[str, object]]]:
    """Each key is named here, so that a new field elsewhere does not become public."""
    findings = chain.from_iterable(review.findings for review in work.reviews.values())
    return {
        "exercises": [
            {"name": name, "passed": verdict.passed, "message": verdict.message}
            for name, verdict in work.verdicts.items()
        ],
        "rules": [
            {
                "name": rule.id,
                "rule": rule.words,
                "passed": rule.verdict == Ruling.KEPT,
                "verdict": rule.verdict,
                "message": _message(rule, game),
            }
            for game in work.games.values()
            for rule in game.rules
        ],
        "findings": [
            {"name": each.kind, "file": each.file, "line": each.line, "message": each.message}
            for each in findings
        ],
    }


def _message(rule: Rule, game: Behaviour) -> str:
    """The next step is told once, at the first rule that the game does not reach."""
    is_first = game.next_step and rule in game.unreached[:1]
    return game.next_step if is_first else rule.judgement.message


def _is_all_right(record: Record) -> bool:
    return all(record.points.values()) and record.behaviour == 10
