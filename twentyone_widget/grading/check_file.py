"""`twentyone check`: marking one file."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from twentyone_widget.checks.design import Review
from twentyone_widget.course.lesson import GAMES, Lesson
from twentyone_widget.grading.assignment import Assignment
from twentyone_widget.grading.copies import find_copies
from twentyone_widget.grading.marking import mark
from twentyone_widget.grading.marks import FileResult, Marks, Status
from twentyone_widget.grading.reports import feedback_text
from twentyone_widget.grading.settings import Settings, lessons_meant
from twentyone_widget.grading.submitted_file import SubmittedFile
from twentyone_widget.grading.supervisor import Supervisor
from twentyone_widget.student_code.reading import Unreadable


@dataclass
class FileCheck:
    """What the command line asks for. `run` fills in the last three fields."""

    path: Path
    lesson: str | None
    seed: int
    assignment: Assignment = field(default_factory=Assignment)
    course: list[Lesson] = field(default_factory=list)
    marks: Marks = field(default_factory=Marks)
    reviews: list[Review] = field(default_factory=list)
    sandbox: str = ""

    def run(self, look_for_copies: bool = False) -> None:
        """Mark the file. One that holds no code raises `Unreadable`."""
        original = SubmittedFile(self.path.parent, self.path.name, self.path.name)
        if original.problem:
            raise original.problem
        (self.lesson,) = lessons_meant([self.lesson or self._lesson_of(original)], self.course)
        settings = Settings([self.lesson], self.seed, self.assignment, self.course)
        with _copy_of(original) as file, Supervisor(settings) as supervisor:
            self.marks.files = [file]
            self.reviews = mark(self.marks, supervisor)
            self.sandbox = supervisor.sandbox
            if look_for_copies:
                self.marks.doubts += [copy.words for copy in find_copies([self.marks], settings)]

    @property
    def is_all_right(self) -> bool:
        """A rule that the teacher has made free does not count against a program."""
        is_lesson = any(result.is_lesson for result in self.marks.results)
        return self.marks.behaviour == 10 and (not is_lesson or all(self.marks.points.values()))

    def as_text(self) -> str:
        self.run()
        if self.marks.status is Status.NOT_MARKED:
            raise ValueError(" ".join(self.marks.all_notes))
        points = self.marks.points
        right = f"{sum(points.values())} of {len(points)} right. "
        ending = f"{right if self.marks.results[0].is_lesson else ''}To repeat: --seed {self.seed}"
        return "\n".join(filter(None, [feedback_text(self.marks) + "\n", self.sandbox, ending]))

    def as_json(self) -> str:
        """A file that cannot be marked gets the same keys, with null for each mark."""
        if self.lesson:
            (self.lesson,) = lessons_meant([self.lesson], self.course)
        try:
            self.run(look_for_copies=True)
        except Unreadable as problem:
            self._refuse(Status(problem.kind), str(problem))
        except OSError as error:
            self._refuse(Status.NOT_MARKED, f"{error.filename or self.path}: {error.strerror}")
        except ValueError as error:
            self._refuse(Status.NOT_MARKED, str(error))
        marks, result = self.marks, asdict(self.marks.results[0])
        lesson = Settings([self.lesson], 0, course=self.course) if self.lesson else None
        summary = {
            "status": marks.status,
            "notes": marks.all_notes,
            "lesson": self.lesson,
            "seed": self.seed,
            "points": sum(marks.points.values()),
            "out_of": len(lesson.exercises) if lesson else 0,
            "behaviour": marks.behaviour,
            "design": marks.design,
            "mark": marks.mark,
            "attention": marks.why_no_mark + marks.doubts,
            **{key: result[key] for key in ("exercises", "rules", "findings")},
        }
        return json.dumps(summary, indent=1)

    def _refuse(self, status: Status, reason: str) -> None:
        self.marks.results = [FileResult("", status=status, held=reason, notes=[reason])]

    def _lesson_of(self, file: SubmittedFile) -> str:
        if file.source.lesson:
            return file.source.lesson
        for lesson in self.course:
            if any(map(file.source.defines, lesson.names)):
                return lesson.name
        if file.source.is_notebook and not file.has_a_game:
            raise ValueError(f"{file.name} does not say which lesson it is. Add, say, --lesson 06.")
        if self.assignment.game == "table":
            return self.assignment.lesson
        if not file.source.is_notebook and not file.is_program:
            return "08"
        return file.lesson if file.lesson in GAMES else self.assignment.lesson


@contextmanager
def _copy_of(file: SubmittedFile) -> Iterator[SubmittedFile]:
    """The file's folder may hold other people's files, so copy only what its code names."""
    with TemporaryDirectory(prefix="twentyone-") as folder:
        for path in file.files_used:
            copy = Path(folder, path.relative_to(file.folder))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        yield SubmittedFile(Path(folder), file.inside, file.name)
