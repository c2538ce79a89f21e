"""What a run marks, on which cases and by which rules. It is the same for every student."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from random import SystemRandom
from typing import Any

from twentyone_widget.checks.games import COSTS
from twentyone_widget.classic import HouseRules
from twentyone_widget.course.lesson import Lesson, our_lesson
from twentyone_widget.grading.assignment import Assignment


def fresh_seed() -> int:
    return SystemRandom().randrange(1_000_000)


@dataclass(frozen=True)
class Settings:
    """The lessons, the seed and the rules of one run. run.json stores them."""

    lessons: list[str]  # their names
    seed: int  # it decides the cases
    assignment: Assignment = field(default_factory=Assignment)
    course: list[Lesson] = field(default_factory=list)  # a teacher's lessons, in place of ours
    is_homework: bool = False  # if so, only a whole program counts, and a lesson is held
    # The usual cost of each rule, by game. A folder keeps the costs that it was first marked with.
    costs: dict[str, dict[str, float]] = field(default_factory=COSTS.copy)

    def __post_init__(self) -> None:
        for name, count in Counter(self.exercises).items():
            if count > 1:
                raise ValueError(
                    f"Two lessons check {name}. Rename one of the exercises, "
                    "or mark the lessons in separate runs."
                )

    @cached_property
    def lessons_to_mark(self) -> list[Lesson]:
        """Return the lessons to mark."""
        return [find_lesson(name, self.course) for name in self.lessons]

    @property
    def exercises(self) -> list[str]:
        return [name for lesson in self.lessons_to_mark for name in lesson.names]

    @property
    def title(self) -> str:
        if len(self.lessons_to_mark) == 1:
            return self.lessons_to_mark[0].title
        return f"lesson {', '.join(self.lessons)}"

    @property
    def rules_and_weights(self) -> str:
        """Return the sentences that tell a person which rules and weights this run uses."""
        if self.course:
            return describe_course_marks(self.lessons_to_mark, self.assignment)
        return str(self.assignment)

    def to_json(self) -> dict[str, Any]:
        return {
            "seed": self.seed,
            "lessons": self.lessons,
            "rules": asdict(self.assignment.house),
            "design_share": self.assignment.design_share,
            "game": self.assignment.game,
            "costs": dict(self.assignment.costs),
            "course": [asdict(lesson) for lesson in self.lessons_to_mark if self.course],
            "homework": self.is_homework,
            "usual_costs": self.costs,
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Settings":
        """Read the settings of any release. Version 0.1.0 saved only the seed and the lessons."""
        assignment = Assignment(
            house=HouseRules(**saved.get("rules", {})),
            design_share=saved.get("design_share", Assignment.design_share),
            game=saved.get("game", "classic"),
            costs=saved.get("costs", {}),
        )
        return cls(
            lessons=saved["lessons"],
            seed=saved["seed"],
            assignment=assignment,
            course=[Lesson(**lesson) for lesson in saved.get("course", [])],
            is_homework=saved.get("homework", False),
            costs=saved.get("usual_costs", COSTS),
        )


def describe_course_marks(lessons: Sequence[Lesson], assignment: Assignment) -> str:
    """Return how a teacher's own course is marked. It may have no game, and no mark for design."""
    if any(lesson.has_design_mark for lesson in lessons):
        return assignment.describe_weights()
    return "Each exercise has an equal share of its lesson's mark."


def settings_for(
    lessons: Sequence[str], seed: int, assignment: Assignment | None, course: list[Lesson]
) -> Settings:
    """Return the settings for a command's options.

    If no lesson is named, they mark all of a teacher's course, or else the assignment's game.
    """
    is_homework = bool(assignment) and not lessons and not course
    assignment = assignment or Assignment()
    names = lesson_names(lessons, course) or [lesson.name for lesson in course]
    return Settings(names or [assignment.lesson], seed, assignment, course, is_homework)


def lesson_names(typed_names: Sequence[str], course: Sequence[Lesson]) -> list[str]:
    """Return the full names of these lessons, in order. For example, "3" and "2" give 02 and 03."""
    return sorted({find_lesson(name, course).name for name in typed_names})


def find_lesson(name: str, course: Sequence[Lesson]) -> Lesson:
    """Return the lesson that a person means by this name, from the course or else from ours."""
    number = name.lower()
    if re.fullmatch(r"\d\D?", name):
        number = f"0{number}"  # 3B means 03b
    if not course:
        return our_lesson(number)
    matches = [lesson for lesson in course if lesson.name == name.removesuffix(".ipynb")]
    if not matches:
        matches = [
            lesson for lesson in course if lesson.is_called(name) or lesson.is_called(number)
        ]
    if len(matches) != 1:
        names = ", ".join(lesson.name for lesson in course)
        raise ValueError(
            f"{name[:40]} does not match exactly one lesson of the course. Choose from {names}."
        )
    return matches[0]
