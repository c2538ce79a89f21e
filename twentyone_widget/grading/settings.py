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
    lessons: list[str]
    seed: int
    assignment: Assignment = field(default_factory=Assignment)
    course: list[Lesson] = field(default_factory=list)  # a teacher's, in place of ours
    is_homework: bool = False  # then only a whole program counts, and a copy of a lesson is held
    # Each game's usual costs. A folder keeps those that it was first marked with.
    costs: dict[str, dict[str, float]] = field(default_factory=COSTS.copy)

    def __post_init__(self) -> None:
        for name, count in Counter(self.exercises).items():
            if count > 1:
                raise ValueError(f"Two lessons check {name}. Rename one, or mark them apart.")

    @cached_property
    def chosen(self) -> list[Lesson]:
        return list(map(self.lesson, self.lessons))

    def lesson(self, name: str) -> Lesson:
        return _named(name, self.course)

    @property
    def exercises(self) -> list[str]:
        return [name for lesson in self.chosen for name in lesson.names]

    @property
    def title(self) -> str:
        if len(self.chosen) == 1:
            return self.chosen[0].title
        return f"lesson {', '.join(self.lessons)}"

    @property
    def terms(self) -> str:
        return (
            terms_of_a_course(self.chosen, self.assignment) if self.course else str(self.assignment)
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "seed": self.seed,
            "lessons": self.lessons,
            "rules": asdict(self.assignment.house),
            "design_share": self.assignment.design_share,
            "game": self.assignment.game,
            "costs": dict(self.assignment.costs),
            "course": [asdict(lesson) for lesson in self.chosen if self.course],
            "homework": self.is_homework,
            "usual_costs": self.costs,
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Settings":
        """Version 0.1.0 saved only the seed and the lessons."""
        house = HouseRules(**saved.get("rules", {}))
        share = saved.get("design_share", Assignment.design_share)
        assignment = Assignment(house, share, saved.get("game", "classic"), saved.get("costs", {}))
        course = [Lesson(**lesson) for lesson in saved.get("course", [])]
        is_homework, costs = saved.get("homework", False), saved.get("usual_costs", COSTS)
        return cls(saved["lessons"], saved["seed"], assignment, course, is_homework, costs)


def terms_of_a_course(lessons: Sequence[Lesson], assignment: Assignment) -> str:
    """A teacher's own course may have nothing to do with the game's rules, or with design."""
    if any(lesson.has_design_mark for lesson in lessons):
        return assignment.weights
    return "Each exercise has an equal share of its lesson's mark."


def settings_for(
    lessons: Sequence[str], seed: int, assignment: Assignment | None, course: list[Lesson]
) -> Settings:
    """With no lessons named, all of a teacher's course, or else the assignment's game."""
    is_homework = bool(assignment) and not lessons and not course
    assignment = assignment or Assignment()
    names = lessons_meant(lessons, course) or [each.name for each in course] or [assignment.lesson]
    return Settings(names, seed, assignment, course, is_homework)


def lessons_meant(names: Sequence[str], course: Sequence[Lesson]) -> list[str]:
    """The lessons' own names for what was typed, in order."""
    return sorted({_named(name, course).name for name in names})


def _named(name: str, course: Sequence[Lesson]) -> Lesson:
    number = f"0{name.lower()}" if re.fullmatch(r"\d\D?", name) else name.lower()  # 3B is 03b
    if not course:
        return our_lesson(number)
    found = [each for each in course if each.name == name.removesuffix(".ipynb")]
    found = found or [each for each in course if each.goes_by(name) or each.goes_by(number)]
    if len(found) != 1:
        names = ", ".join(each.name for each in course)
        raise ValueError(f"The course has no one lesson {name[:40]} to mark. Choose from {names}.")
    return found[0]
