"""overrides.csv: the marker's own marks and comments."""

from pathlib import Path

from twentyone_widget.grading.reports.row import Row
from twentyone_widget.grading.reports.table import as_csv

Overrides = dict[int, tuple[float | None, str]]  # a mark and a comment, by row number


def read_overrides(path: Path, rows: list[Row]) -> Overrides:
    return {}


def with_overrides(rows: list[Row], overrides: Overrides) -> list[Row]:
    return rows


def overrides_table(rows: list[Row]) -> bytes:
    return as_csv([["student", "id", "mark", "comment"]])
