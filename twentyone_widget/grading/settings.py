"""What a run marks, on which cases and by which rules. It is the same for every student."""

from dataclasses import asdict, dataclass, field
from random import SystemRandom
from typing import Any

from twentyone_widget.classic import HouseRules
from twentyone_widget.course.exercises import exercises_of
from twentyone_widget.grading.assignment import Assignment


def fresh_seed() -> int:
    return SystemRandom().randrange(1_000_000)


@dataclass(frozen=True)
class Settings:
    lessons: list[str]
    seed: int
    assignment: Assignment = field(default_factory=Assignment)

    def __post_init__(self) -> None:
        for lesson in self.lessons:
            exercises_of(lesson)  # which refuses a lesson that has none

    @property
    def exercises(self) -> list[str]:
        return [name for lesson in self.lessons for name in exercises_of(lesson)]

    def to_json(self) -> dict[str, Any]:
        return {
            "seed": self.seed,
            "lessons": self.lessons,
            "rules": asdict(self.assignment.house),
            "design_share": self.assignment.design_share,
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Settings":
        """Version 0.1.0 saved only the seed and the lessons."""
        house = HouseRules(**saved.get("rules", {}))
        assignment = Assignment(house, saved.get("design_share", Assignment.design_share))
        return cls(saved["lessons"], saved["seed"], assignment)
