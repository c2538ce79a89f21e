"""Canvas's names, which are so plain that other names can fit them by chance."""

import re
from collections import defaultdict
from collections.abc import Iterator

from twentyone_widget.grading.intake.download import Entry
from twentyone_widget.grading.intake.names import some_of
from twentyone_widget.grading.intake.students import Claim, Upload

_FILE = r"(?:(?P<file>[1-9]\d{0,19})_|(?=(?:text|link)\.html$))(?P<original>.+)"
_NAME = r"(?P<name>(?:(?!_\d+_\d+_)[^.])+?)"
_ID = r"(?P<id>[1-9]\d{0,19})"
_LATE = r"(?P<late>(?i:late)_)"
_FORMS = [
    re.compile(rf"{_LATE}?(?P<name>anon_(?P<id>[A-Za-z0-9]+))_{_FILE}", re.S),
    re.compile(rf"{_NAME}_?{_ID}_question_\d+_{_FILE}", re.S),
    re.compile(rf"{_NAME}_{_LATE}{_ID}_{_FILE}", re.S),
    # A group's name may end in a short number, as team_3 does.
    re.compile(rf"(?P<name>[^A-Z. ]+?(?:_\d\d?)?)_{_ID}_{_FILE}", re.S),
]
_THREE_NUMBERS = re.compile(r"[^A-Z. ]+?(?:_[1-9]\d*){3}_")


def claims(entries: list[Entry]) -> list[Claim]:
    """The files whose names fit."""
    return list(filter(None, map(_claim, entries)))


def _claim(entry: Entry) -> Claim | None:
    for form in _FORMS:
        found = form.fullmatch(entry.parts[-1])
        if found:
            is_late = bool(found.groupdict().get("late"))
            upload = Upload(found["original"], entry, int(found["file"] or 0), is_late)
            return Claim(found["name"], found["id"], upload)
    return None


def in_place(found: list[Claim], wrappers: int) -> list[Claim]:
    """Canvas puts a class in one folder. In a student's own folder, the names are their own."""
    users = defaultdict(set)
    for claim in found:
        users[_folder(claim)].add(claim.id)
    return [
        claim
        for claim in found
        if len(_folder(claim)) <= wrappers or len(users[_folder(claim)]) > 1
    ]


def _folder(claim: Claim) -> tuple[str, ...]:
    return claim.upload.entry.parts[:-1]


def warnings(found: list[Claim]) -> Iterator[str]:
    """The first of three numbers may end a group's name, or the last may start a file's."""
    unsure = {
        f"{claim.name} with id {claim.id}"
        for claim in found
        if _THREE_NUMBERS.match(claim.upload.entry.parts[-1])
    }
    if unsure:
        yield f"Some names hold three numbers. Check these readings: {some_of(sorted(unsure))}."


def doubt(found: list[Claim]) -> str:
    """Say why these names may fit by chance, if that would put two students in one row."""
    names, ids = {claim.name for claim in found}, {claim.id for claim in found}
    uploads = {(claim.id, claim.name, claim.upload.name) for claim in found}
    if len(names) == 1 and len(found) > 1:
        sign = f"Every file starts with {found[0].name}, which would be one Canvas student."
    elif len(uploads) < len(found) or len(ids) < len(names) < len(found):
        sign = "The names look like Canvas's, but they repeat in a way that Canvas's do not."
    else:
        return ""
    return (
        f"{sign} Add --system plain if each file is another student's, "
        "or --system canvas if they are from Canvas."
    )
