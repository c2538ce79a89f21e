"""A download as a whole: where it came from, and whose work it holds."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from twentyone_widget.grading.intake.download import entries
from twentyone_widget.grading.intake.roster import Student, roster


class System(StrEnum):
    CANVAS = "Canvas"
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    GRADESCOPE = "Gradescope"
    PLAIN = "plain files"


@dataclass
class Download:
    system: System
    students: list[Student]
    files: int
    warnings: list[str]


@contextmanager
def read_download(path: Path) -> Iterator[Download]:
    with entries(path) as found:
        yield Download(System.PLAIN, roster(found), len(found), [])
