"""What the supervisor sends to a worker, and what the worker sends back."""

from dataclasses import dataclass, field

from twentyone_widget.checks.design import Review
from twentyone_widget.grading.marks import FileResult


@dataclass(frozen=True)
class MarkingJob:
    """One file to mark. The worker copies `folder`, which holds only this student's files."""

    lesson: str
    folder: str
    file: str  # its path below the folder
    as_program: bool  # if False, it is marked as a lesson, exercise by exercise
    skipped_steps: list[str] = field(default_factory=list)  # they hung or crashed before


@dataclass
class Reply:
    """What a worker found. The reviews are for `review(path, run=True)`."""

    result: FileResult
    reviews: list[Review] = field(default_factory=list)
