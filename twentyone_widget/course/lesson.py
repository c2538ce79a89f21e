"""`Lesson`, which says what is marked in one of our lessons or in a teacher's own."""

import base64
import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cached_property

from twentyone_widget.checks.functions import Exercise
from twentyone_widget.course.exercises import EXERCISES, has_design_mark
from twentyone_widget.course.teacher_exercises import TeacherExercise

# The lessons that end in a whole game. A homework has the same columns of points in grades.csv.
GAME_OF_LESSON = {"06": "classic", "08c": "table"}
LESSON_OF_GAME = {game: lesson for lesson, game in GAME_OF_LESSON.items()}


@dataclass(frozen=True)
class Lesson:
    """A lesson's marked exercises, as plain data that can be sent to a worker or to Gradescope.

    The fields are stored in run.json, so their names must not change.
    """

    name: str
    names: list[str]  # the names of the marked exercises
    own: dict[str, str] = field(default_factory=dict)  # each `TeacherExercise.as_text`, by name
    imports: str | None = None  # the lines that import from this package; None in our own lessons
    files: dict[str, str] = field(default_factory=dict)  # data and helper modules, in base 64
    modules: list[str] = field(default_factory=list)  # all that the teacher's notebook imports
    has_slow_cells: bool = False

    @cached_property
    def teacher_exercises(self) -> dict[str, TeacherExercise]:
        """Return the exercises that the teacher wrote, by name."""
        return {name: TeacherExercise.from_text(text) for name, text in self.own.items()}

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        """Return the marked exercises by name. A teacher's exercise has only its seen cases."""
        return {
            name: self.teacher_exercises[name].exercise
            if name in self.teacher_exercises
            else EXERCISES[name]
            for name in self.names
        }

    @property
    def contents(self) -> dict[str, bytes]:
        """Return the bytes of each of `files`, by its path."""
        return {name: base64.b64decode(text) for name, text in self.files.items()}

    @property
    def has_design_mark(self) -> bool:
        return has_design_mark(self.exercises.values())

    @cached_property
    def stamp(self) -> str:
        """Return a short hash of what students are asked to do, to recognise an older edition."""
        seen = [
            replace(exercise, unseen=[], seconds=0).as_text()
            for exercise in self.teacher_exercises.values()
        ]
        return hashlib.sha256(json.dumps([self.names, seen, self.files]).encode()).hexdigest()[:8]

    def marks_like(self, other: "Lesson") -> bool:
        """Check whether both lessons mark on the same cases, however those are stored."""
        return (
            self.name == other.name
            and self.names == other.names
            and self.teacher_exercises == other.teacher_exercises
            and self.files == other.files
        )

    @property
    def game(self) -> str | None:
        """Return "classic" or "table" if this is one of our lessons that ends in that game."""
        return GAME_OF_LESSON.get(self.name) if self.imports is None else None

    @property
    def title(self) -> str:
        """Return its name for a message. A game may be homework, so it is not called a lesson."""
        return f"the {self.game} game" if self.game else f"lesson {self.name}"

    def is_called(self, name: str | None) -> bool:
        """Check whether the name means this lesson. A teacher's 02_values is also called 02."""
        return name in (self.name, self.name.partition("_")[0])


def our_lesson(name: str) -> Lesson:
    """Return one of our lessons, such as "02". Raise a ValueError if it has nothing to mark."""
    marked = [exercise for exercise in EXERCISES.values() if exercise.is_marked]
    names = [exercise.name for exercise in marked if exercise.lesson == name]
    if not names:
        lessons = ", ".join(sorted({exercise.lesson for exercise in marked}))
        raise ValueError(
            f"Lesson {name[:40]} has no exercises to check. Choose from {lessons}, "
            "or add --course DIR for a teacher's own lessons."
        )
    return Lesson(name, names)
