"""What a download is found to hold."""

from dataclasses import dataclass, field
from enum import StrEnum

from twentyone_widget.grading.intake.download import Entry


class System(StrEnum):
    CANVAS = "Canvas"
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    GRADESCOPE = "Gradescope"
    PLAIN = "plain files"


@dataclass(frozen=True)
class Upload:
    name: str  # as the student saved it, with any folders of their own
    entry: Entry
    number: int = 0  # higher for a later arrival, where the system's names tell
    late: bool = False


@dataclass
class Student:
    name: str
    id: str
    uploads: list[Upload]  # newest first
    notes: list[str] = field(default_factory=list)  # for the teacher, such as a skipped folder


@dataclass
class Download:
    system: System
    students: list[Student]
    files: int
    warnings: list[str]
    doubt: str  # why the names need --system to be read with certainty, if they do


@dataclass(frozen=True)
class Claim:
    """Whose a file is, going by its name."""

    name: str
    id: str
    upload: Upload
    is_receipt: bool = False  # written by the system, and not by the student
    warning: str = ""
