"""The teacher's own gradebook, filled in."""

from dataclasses import dataclass
from pathlib import Path

from twentyone_widget.grading.reports.row import Row


@dataclass
class Gradebook:
    def filled(self, rows: list[Row], system: str) -> tuple[bytes, list[str]]:
        """The file to import, and remarks for the teacher."""
        raise NotImplementedError


def read_gradebook(path: Path, column: str | None) -> Gradebook:
    raise NotImplementedError
