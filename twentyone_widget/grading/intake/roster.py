"""Working out whose each file is, as Canvas, Moodle or a plain folder names it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from twentyone_widget.grading.intake.download import Entry

_CANVAS = re.compile(
    r"(?P<name>.+?)_(?P<late>(?i:late)_)?(?P<user>[1-9]\d*)_"
    r"(?:(?P<file>\d{1,20})_|(?=(?:text|link)\.html$))(?P<original>.+)",
    re.S,
)
_MOODLE = re.compile(r"(.+)_(\d+)_assignsubmission_(?:file|onlinetext)_?(.*)", re.S)
_COPY = re.compile(r"(.+?)(?:-| ?\()(\d{1,3})\)?", re.S)  # work-1, work (2)


@dataclass(frozen=True)
class Upload:
    name: str  # as the student saved it
    entry: Entry
    number: int = 0  # Canvas numbers files in the order of their arrival
    late: bool = False


@dataclass
class Student:
    name: str
    id: str
    uploads: list[Upload]  # newest first
    notes: list[str] = field(default_factory=list)  # for the teacher, such as a skipped file


Claim = tuple[tuple[str, str], Upload]  # a student's name and id, and a file of theirs


def roster(entries: list[Entry]) -> list[Student]:
    """Every student, in order of name, with the latest version of each of their files."""
    wrappers = _wrapping_folders(entries)
    canvas = _canvas_claims(entries, wrappers)
    uploads = defaultdict(list)
    for entry in entries:
        who, upload = _moodle_claim(entry) or canvas.get(entry) or _plain_claim(entry, wrappers)
        uploads[who].append(upload)
    students = [Student(name, number, _latest(each)) for (name, number), each in uploads.items()]
    return sorted(students, key=lambda student: (student.name.casefold(), student.id))


def version(name: str) -> tuple[str, int]:
    """A file's name without the mark of a resubmission, and which resubmission it is."""
    path = PurePosixPath(name)
    copy = _COPY.fullmatch(path.stem)
    return (copy[1] + path.suffix, int(copy[2])) if copy else (name, 0)


def _moodle_claim(entry: Entry) -> Claim | None:
    for part in entry.parts:
        if found := _MOODLE.fullmatch(part):
            is_prefix = part == entry.parts[-1] and PurePosixPath(found[3]).suffix
            return (found[1], found[2]), Upload(found[3] if is_prefix else entry.parts[-1], entry)
    return None


def _canvas_claims(entries: list[Entry], wrappers: int) -> dict[Entry, Claim]:
    """Names such as hw_6_1_ada.py only look like Canvas's, and must not merge two students."""
    matches = {entry: found for entry in entries if (found := _CANVAS.fullmatch(entry.parts[-1]))}
    originals, users = defaultdict(set), defaultdict(set)
    for entry, found in matches.items():
        originals[found.group("name", "user", "file")].add(version(found["original"])[0])
        users[entry.parts[:-1]].add(found["user"])
    return {
        entry: (
            (found["name"], found["user"]),
            Upload(found["original"], entry, int(found["file"] or 0), bool(found["late"])),
        )
        for entry, found in matches.items()
        if len(originals[found.group("name", "user", "file")]) == 1
        and (len(entry.parts) <= wrappers + 1 or len(users[entry.parts[:-1]]) > 1)
    }


def _plain_claim(entry: Entry, wrappers: int) -> Claim:
    """A folder for each student, or else a file."""
    name, *inside = entry.parts[wrappers:] or entry.parts
    return (name if inside else PurePosixPath(name).stem, ""), Upload(entry.parts[-1], entry)


def _wrapping_folders(entries: list[Entry]) -> int:
    """How many folders hold all the work, as when a whole folder is zipped."""
    paths = [entry.parts for entry in entries]
    paths = [
        path for path in paths if len(path) > 1 or path[0].endswith((".py", ".ipynb"))
    ] or paths
    count = 0
    while all(len(path) > count + 1 and path[count] == paths[0][count] for path in paths):
        count += 1
    return count


def _latest(uploads: list[Upload]) -> list[Upload]:
    """Newest first. part-2 replaces part only if there is a part: it may be another lesson."""
    dates: dict[str, tuple[float, ...]] = defaultdict(tuple)
    for upload in uploads:
        base, _ = version(upload.name)
        dates[base] = max(dates[base], upload.entry.saved)

    def age(upload: Upload) -> tuple[object, ...]:
        base, copy = version(upload.name)
        return upload.number, dates[base], copy, upload.entry.saved

    names = {upload.name for upload in uploads}
    latest: dict[str, Upload] = {}
    for upload in sorted(uploads, key=age)[::-1]:
        base, _ = version(upload.name)
        latest.setdefault(base if base in names else upload.name, upload)
    return list(latest.values())
