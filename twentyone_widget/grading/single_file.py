"""`twentyone check`: marking one file."""

import json
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from twentyone_widget.checks.games import Behaviour, Rule, Ruling
from twentyone_widget.course.lesson import GAMES, Lesson
from twentyone_widget.grading.assignment import Assignment
from twentyone_widget.grading.copies import copies
from twentyone_widget.grading.intake import defines, holds_a_program, is_one_round, lesson_in
from twentyone_widget.grading.marking import Marking, mark
from twentyone_widget.grading.record import Record, Status
from twentyone_widget.grading.settings import Settings, lessons_meant
from twentyone_widget.grading.supervisor import Supervisor
from twentyone_widget.grading.work import Work
from twentyone_widget.student_code.reading import Unreadable, read_source


@dataclass
class Request:
    path: Path
    lesson: str | None
    seed: int
    assignment: Assignment = field(default_factory=Assignment)
    course: list[Lesson] = field(default_factory=list)

    def settings(self) -> Settings:
        lessons = lessons_meant([self.lesson or self._lesson_of_the_file()], self.course)
        return Settings(lessons, self.seed, self.assignment, self.course)

    def _lesson_of_the_file(self) -> str:
        source = read_source(self.path)
        if source.lesson:
            return source.lesson
        for lesson in self.course:
            if any(defines(source.text, name) for name in lesson.names):
                return lesson.name
        if source.is_notebook and not holds_a_program(source):
            raise ValueError(
                f"{self.path.name} does not say which lesson it is. Add, say, --lesson 06."
            )
        if self.assignment.game == "table":
            return self.assignment.lesson
        looks_like = lesson_in(source) or ""
        if not source.is_notebook and is_one_round(source):
            return "08"
        return looks_like if looks_like in GAMES else self.assignment.lesson


def mark_file(path: Path, settings: Settings) -> Marking:
    read_source(path)  # which says why, if it cannot be read
    with Supervisor(settings) as supervisor:
        marking = mark([path.resolve()], supervisor)
    if marking.record.is_a_program:
        marking.record.doubts += [each.words for each in copies([(marking.record, path)])]
    return marking


def check_file(request: Request) -> bool:
    """Print what a student's file gets right and wrong, and return whether all is right."""
    record = mark_file(request.path, request.settings()).record
    if record.mark is None and not record.attention:
        raise ValueError(" ".join(record.notes))
    right = f"{sum(record.points.values())} of {len(record.points)} right. "
    last = f"{'' if record.is_a_program else right}To repeat: --seed {request.seed}"
    marks = f"{record.mark_line}\n{record.parts_line}"
    print(*filter(None, [marks, *record.notes, record.text, last]), sep="\n\n")
    return _is_all_right(record)


def check_as_json(request: Request) -> bool:
    """As `check_file`, for a program to read. A file that cannot be marked gets the same keys."""
    path, settings = request.path, request.settings() if request.lesson else None
    try:
        settings = settings or request.settings()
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
        "lesson": settings and settings.lessons[0],
        "seed": request.seed,
        "points": sum(record.points.values()),
        "out_of": len(settings.exercises) if settings else 0,
        "behaviour": record.behaviour,
        "design": record.design,
        "mark": record.mark,
        "attention": record.attention + record.doubts,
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
    """A rule that the teacher has made free does not count against a program."""
    return (record.is_a_program or all(record.points.values())) and record.behaviour == 10
