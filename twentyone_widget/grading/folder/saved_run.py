"""What run.json holds. Its keys are a stored format, which later releases must still read."""

from dataclasses import asdict, dataclass, field
from typing import Any

from twentyone_widget.grading.settings import Settings

FORMAT = 4


@dataclass(frozen=True)
class Published:
    """A student's final mark and `Marks.work` when the last run finished."""

    mark: float | None
    work: str


@dataclass
class SavedRun:
    """The settings and the state of the run in a folder of marks."""

    settings: Settings
    system: str = ""  # where the download came from, such as Canvas
    is_finished: bool = False
    published: dict[int, Published] = field(default_factory=dict)  # by `Marks.number`

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            **self.settings.to_json(),
            "system": self.system,
            "finished": self.is_finished,
            "published": {number: asdict(entry) for number, entry in self.published.items()},
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "SavedRun":
        published = {
            int(number): Published(**entry) for number, entry in saved.get("published", {}).items()
        }
        settings = Settings.from_json(saved)
        return cls(settings, saved.get("system", ""), saved.get("finished", True), published)
