"""What a lesson marks. It is plain data, so that it can travel to a worker or to Gradescope."""

import base64
import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cached_property

from twentyone_widget.checks.functions import Exercise
from twentyone_widget.course.exercises import EXERCISES, is_a_game
from twentyone_widget.course.teacher_exercises import TeacherExercise

# The lessons that end in a whole game. A homework has the same columns of points in grades.csv.
GAMES = {"06": "classic", "08c": "table"}
LESSON_OF_GAME = {game: lesson for lesson, game in GAMES.items()}


@dataclass(frozen=True)
class Lesson:
    name: str
    names: list[str]  # of its marked exercises
    own: dict[str, str] = field(default_factory=dict)  # the teacher's, by name, as text
    imports: str | None = None  # its first lines, unless it is one of ours
    files: dict[str, str] = field(default_factory=dict)  # to hand out and mark with, in base 64
    modules: list[str] = field(default_factory=list)  # that the teacher's notebook imports
    has_slow_cells: bool = False

    @cached_property
    def teachers(self) -> dict[str, TeacherExercise]:
        return {name: TeacherExercise.from_text(text) for name, text in self.own.items()}

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        """A teacher's own has only its seen cases here."""
        own = {name: each.exercise for name, each in self.teachers.items()}
        return {name: own.get(name) or EXERCISES[name] for name in self.names}

    @property
    def contents(self) -> dict[str, bytes]:
        return {name: base64.b64decode(text) for name, text in self.files.items()}

    @property
    def has_design_mark(self) -> bool:
        return any(each.uses or is_a_game(each) for each in self.exercises.values())

    @cached_property
    def stamp(self) -> str:
        """This changes with what a student is asked to do, so work on an older edition shows."""
        asked = [replace(e, unseen=[], seconds=0).as_text() for e in self.teachers.values()]
        return hashlib.sha256(json.dumps([self.names, asked, self.files]).encode()).hexdigest()[:8]

    def marks_like(self, other: "Lesson") -> bool:
        """Whether both mark on the same cases, however those were written down."""
        mine, theirs = ((e.name, e.names, e.teachers, e.files) for e in (self, other))
        return mine == theirs

    @property
    def game(self) -> str | None:
        return GAMES.get(self.name) if self.imports is None else None

    @property
    def title(self) -> str:
        """A game may come as homework, so it is not called a lesson."""
        return f"the {self.game} game" if self.game else f"lesson {self.name}"

    def goes_by(self, name: str | None) -> bool:
        """A teacher's 02_values is also 02."""
        return name in (self.name, self.name.partition("_")[0])


def our_lesson(name: str) -> Lesson:
    marked = [exercise for exercise in EXERCISES.values() if exercise.is_marked]
    names = [exercise.name for exercise in marked if exercise.lesson == name]
    if not names:
        lessons = ", ".join(sorted({exercise.lesson for exercise in marked}))
        raise ValueError(
            f"Lesson {name[:40]} has no exercises to check. Choose from {lessons}, "
            "or add --course DIR for a teacher's own."
        )
    return Lesson(name, names)
