"""`twentyone check`: marking one file. Start at `FileCheck.run`."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from twentyone_widget.checks.design import Review
from twentyone_widget.course.lesson import GAME_OF_LESSON, Lesson
from twentyone_widget.grading.assignment import Assignment
from twentyone_widget.grading.copies import find_copies
from twentyone_widget.grading.marking import mark
from twentyone_widget.grading.marks import Marks, Status, held_result
from twentyone_widget.grading.reports import feedback_text
from twentyone_widget.grading.settings import Settings, find_lesson
from twentyone_widget.grading.submitted_file import SubmittedFile
from twentyone_widget.grading.supervisor import Supervisor
from twentyone_widget.student_code.reading import Unreadable


@dataclass
class FileCheck:
    """One file to mark, and how to mark it. `run` fills in the last three fields."""

    path: Path
    lesson: str | None
    seed: int
    assignment: Assignment = field(default_factory=Assignment)
    course: list[Lesson] = field(default_factory=list)
    marks: Marks = field(default_factory=Marks)
    reviews: list[Review] = field(default_factory=list)
    sandbox: str = ""

    def run(self, look_for_copies: bool = False) -> None:
        """Mark the file. Raise `Unreadable` if it holds no code that we can read."""
        original = SubmittedFile(self.path.parent, self.path.name, self.path.name)
        if original.problem:
            raise original.problem
        self.lesson = find_lesson(self.lesson or self._guess_lesson(original), self.course).name
        settings = Settings([self.lesson], self.seed, self.assignment, self.course)
        with _copy_of(original) as file, Supervisor(settings) as supervisor:
            self.marks.files = [file]
            self.reviews = mark(self.marks, supervisor)
            self.sandbox = supervisor.sandbox
            if look_for_copies:
                copies = find_copies([self.marks], settings)
                self.marks.doubts += [copy.message for copy in copies]

    @property
    def passed(self) -> bool:
        """Return whether behaviour is 10 and, in a lesson, every exercise is right.

        A whole program can pass with a broken rule, if the teacher set that rule's cost to 0.
        """
        is_lesson = any(result.is_lesson for result in self.marks.results)
        return self.marks.behaviour == 10 and (not is_lesson or all(self.marks.points.values()))

    def run_for_text(self) -> str:
        """Mark the file, and return its feedback for a terminal."""
        self.run()
        if self.marks.status is Status.NOT_MARKED:
            raise ValueError(" ".join(self.marks.all_notes))
        last_line = f"To repeat: --seed {self.seed}"
        if self.marks.results[0].is_lesson:
            points = self.marks.points
            last_line = f"{sum(points.values())} of {len(points)} right. {last_line}"
        return "\n".join(filter(None, [feedback_text(self.marks) + "\n", self.sandbox, last_line]))

    def run_for_json(self) -> str:
        """Mark the file, and return JSON. If the file cannot be marked, each mark is null."""
        if self.lesson:  # an unknown lesson is a mistake in the command, so it gets no JSON
            self.lesson = find_lesson(self.lesson, self.course).name
        try:
            self.run(look_for_copies=True)
        except Unreadable as problem:
            self._hold(Status(problem.kind), str(problem))
        except OSError as error:
            self._hold(Status.NOT_MARKED, f"{error.filename or self.path}: {error.strerror}")
        except ValueError as error:
            self._hold(Status.NOT_MARKED, str(error))
        marks = self.marks
        result = asdict(marks.results[0])
        summary = {
            "status": marks.status,
            "notes": marks.all_notes,
            "lesson": self.lesson,
            "seed": self.seed,
            "points": sum(marks.points.values()),
            "out_of": len(find_lesson(self.lesson, self.course).names) if self.lesson else 0,
            "behaviour": marks.behaviour,
            "design": marks.design,
            "mark": marks.mark,
            "attention": marks.why_no_mark + marks.doubts,
            **{key: result[key] for key in ("exercises", "rules", "findings")},
        }
        return json.dumps(summary, indent=1)

    def _hold(self, status: Status, reason: str) -> None:
        self.marks.results = [held_result("", status, reason)]

    def _guess_lesson(self, file: SubmittedFile) -> str:
        """Return the name of the lesson to mark the file as, when there is no --lesson."""
        if file.source.lesson:
            return file.source.lesson
        for lesson in self.course:
            if any(map(file.source.defines, lesson.names)):
                return lesson.name
        if file.source.is_notebook and not file.has_a_game:
            raise ValueError(
                f"{file.name} does not say which lesson it is. "
                "Add --lesson and the lesson's number, as in --lesson 06."
            )
        if self.assignment.game == "table":
            return self.assignment.lesson
        if not file.source.is_notebook and not file.is_program:
            return "08"  # a .py file that has only that lesson's `play_round`
        return file.lesson if file.lesson in GAME_OF_LESSON else self.assignment.lesson


@contextmanager
def _copy_of(file: SubmittedFile) -> Iterator[SubmittedFile]:
    """Copy the file and the files that its code names into a temporary folder.

    The rest of the file's own folder stays out, because it may be other people's work.
    """
    with TemporaryDirectory(prefix="twentyone-") as folder:
        for path in file.files_used:
            copy = Path(folder, path.relative_to(file.folder))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        yield SubmittedFile(Path(folder), file.inside, file.name)
