"""The records that describe a download: its system, its students and their files."""

from dataclasses import dataclass, field
from enum import StrEnum

from twentyone_widget.grading.intake.download import Entry


class System(StrEnum):
    """Where a download is from. Each system names the files in its own way."""

    CANVAS = "Canvas"
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    GRADESCOPE = "Gradescope"
    PLAIN = "plain files"


@dataclass(frozen=True)
class Upload:
    """One file that a student handed in."""

    name: str  # as the student saved it, with any folders of their own
    entry: Entry
    number: int = 0  # higher for a later upload, or 0 if the system's names give no order
    late: bool = False


@dataclass
class Student:
    """One student in a download, who gets one row of marks."""

    name: str
    id: str
    uploads: list[Upload]  # newest first
    notes: list[str] = field(default_factory=list)  # for the teacher, such as a skipped folder


@dataclass
class Download:
    """All the submissions of a class."""

    system: System
    students: list[Student]
    files: int  # how many
    warnings: list[str]
    doubt: str  # why the teacher must add --system, or nothing if the names are clear


@dataclass(frozen=True)
class Claim:
    """A statement, based on a file's name, that the file belongs to this student."""

    name: str
    id: str
    upload: Upload
    is_receipt: bool = False  # written by the system, and not by the student
    warning: str = ""
