"""Working out whose each file is, as Canvas, Moodle or a plain folder names it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from twentyone_widget.grading.download import Entry

_CANVAS = re.compile(r"(.+?)_((?i:late)_)?([1-9]\d*)_(\d{1,20})_(.+)", re.S)
_MOODLE = re.compile(r"(.+)_(\d+)_assignsubmission_(?:file|onlinetext)_?(.*)", re.S)
_COPY = re.compile(r"(.+?)(?:-| ?\()(\d{1,3})\)?", re.S)  # work-1, work (2)


@dataclass(frozen=True)
class Upload:
    name: str  # as the student saved it
    entry: Entry
    number: int = 0  # Canvas numbers files in the order of their arrival
    late: bool = False

    @property
    def version(self) -> tuple[str, int]:
        """Its name without the mark of a resubmission, and which resubmission it is."""
        path = PurePosixPath(self.name)
        copy = _COPY.fullmatch(path.stem)
        return (copy[1] + path.suffix, int(copy[2])) if copy else (self.name, 0)


@dataclass
class Student:
    name: str
    id: str
    uploads: list[Upload] = field(default_factory=list)  # newest first


def roster(entries: list[Entry]) -> list[Student]:
    """Every student, in order of name, with the latest version of each of their files."""
    uploads = defaultdict(list)
    wrappers = _wrapping_folders(entries)
    stems = {PurePosixPath(entry.parts[-1]).stem for entry in entries}
    claims = [_from_a_system(entry) for entry in entries]
    originals = defaultdict(set)
    for name, number, upload in filter(None, claims):
        originals[name, number, upload.number].add(upload.version[0])
    for entry, claim in zip(entries, claims, strict=True):
        # hw_6_1_ada.py and hw_6_1_bo.py only look like Canvas, which numbers each file apart.
        if claim and claim[2].number and len(originals[*claim[:2], claim[2].number]) > 1:
            claim = None
        name, number, upload = claim or _from_a_folder(entry, wrappers, stems)
        uploads[name, number].append(upload)
    students = [Student(name, number, _latest(each)) for (name, number), each in uploads.items()]
    return sorted(students, key=lambda student: (student.name.casefold(), student.id))


def _from_a_system(entry: Entry) -> tuple[str, str, Upload] | None:
    for part in entry.parts:
        if moodle := _MOODLE.fullmatch(part):
            is_prefix = part == entry.parts[-1] and PurePosixPath(moodle[3]).suffix
            return moodle[1], moodle[2], Upload(moodle[3] if is_prefix else entry.parts[-1], entry)
    if canvas := _CANVAS.fullmatch(entry.parts[-1]):
        return canvas[1], canvas[3], Upload(canvas[5], entry, int(canvas[4]), bool(canvas[2]))
    return None


def _from_a_folder(entry: Entry, wrappers: int, stems: set[str]) -> tuple[str, str, Upload]:
    """A folder for each student, or a file. ada-1 is Ada's only if there is an ada too."""
    name, *inside = entry.parts[wrappers:]
    if not inside:
        name = PurePosixPath(name).stem
        if (copy := _COPY.fullmatch(name)) and copy[1] in stems:
            name = copy[1]
    return name, "", Upload(entry.parts[-1], entry)


def _wrapping_folders(entries: list[Entry]) -> int:
    """How many folders hold everything, as when a whole folder is zipped."""
    count = 0
    while all(
        len(e.parts) > count + 1 and e.parts[count] == entries[0].parts[count] for e in entries
    ):
        count += 1
    return count


def _latest(uploads: list[Upload]) -> list[Upload]:
    """Newest first. part-2 replaces part only if there is a part: it may be another lesson."""
    names = {upload.name for upload in uploads}
    latest: dict[str, Upload] = {}
    for upload in sorted(uploads, key=lambda u: (u.number, u.version[1], u.entry.saved))[::-1]:
        latest.setdefault(upload.version[0] if upload.version[0] in names else upload.name, upload)
    return list(latest.values())
