"""What run.json holds."""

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
    settings: Settings
    system: str = ""  # that the download came from
    is_finished: bool = False
    published: dict[int, Published] = field(default_factory=dict)  # by `Marks.number`

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            **self.settings.to_json(),
            "system": self.system,
            "finished": self.is_finished,
            "published": {number: asdict(each) for number, each in self.published.items()},
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "SavedRun":
        published = {int(n): Published(**each) for n, each in saved.get("published", {}).items()}
        settings = Settings.from_json(saved)
        return cls(settings, saved.get("system", ""), saved.get("finished", True), published)
