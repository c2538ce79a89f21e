"""feedback.zip, in the form that a system takes back."""

from pathlib import Path

from twentyone_widget.grading.reports.row import Row


def feedback_zip(
    rows: list[Row], system: str, copies: dict[int, list[Path]]
) -> tuple[bytes, list[str]]:
    """The archive, and remarks for the teacher. `copies` has each row's `sources`."""
    return b"", []
