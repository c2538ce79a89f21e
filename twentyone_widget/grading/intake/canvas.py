"""Canvas's names, which are so plain that other names can look like them."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath

from twentyone_widget.grading.intake.download import Entry
from twentyone_widget.grading.intake.names import WORK_WORD, version
from twentyone_widget.grading.intake.students import Claim, Upload

_FILE = r"(?:(?P<file>[1-9]\d{0,19})_|(?=(?:text|link)\.html$))(?P<original>.+)"
_NAME = r"(?P<name>(?:(?!_\d+_\d+_)[^.])+?)"
_ID = r"(?P<id>[1-9]\d{0,19})"
_LATE = r"(?P<late>(?i:late)_)"
_CERTAIN = [
    re.compile(rf"{_LATE}?(?P<name>anon_(?P<id>[A-Za-z0-9]+))_{_FILE}", re.S),
    re.compile(rf"{_NAME}_?{_ID}_question_\d+_{_FILE}", re.S),
    re.compile(rf"{_NAME}_{_LATE}{_ID}_{_FILE}", re.S),
]
# A name may end in a number, as team_3 does, and a file's name may start with one.
_PERSON = re.compile(rf"(?P<name>[^A-Z. ]+?)_{_ID}_{_FILE}", re.S)
_NUMBERED = re.compile(rf"(?P<name>[^A-Z. ]+?_\d+)_{_ID}_{_FILE}", re.S)
_GROUP = re.compile(r"(?:team|group|pair|gruppe|groupe|grupo|equipo)s?_\d+$")


def claims(entries: list[Entry]) -> list[Claim]:
    """The files whose names have Canvas's form."""
    return [claim for entry in entries if (claim := _reading(entry))]


def believable(found: list[Claim], wrappers: int) -> list[Claim]:
    """Without the names that have the form only by chance."""
    kept = _consistent(_in_place(found, wrappers))
    if len({claim.name for claim in kept}) != 1 or len(kept) == 1:
        return kept
    if _could_be_a_class(kept):
        return []
    doubt = (
        f"WARNING: every file starts with {kept[0].name}, which was read as one Canvas name. "
        "If each file is another student's, add --system plain."
    )
    return [replace(claim, doubt=doubt) for claim in kept]


def _reading(entry: Entry) -> Claim | None:
    name = entry.parts[-1]
    for pattern in _CERTAIN:
        if found := pattern.fullmatch(name):
            return _claim(found, entry)
    person, group = _PERSON.fullmatch(name), _NUMBERED.fullmatch(name)
    if person and group and group["name"] == f"{person['name']}_{person['id']}":
        return _of_three_numbers(_claim(person, entry), _claim(group, entry))
    found = person or group
    return _claim(found, entry) if found else None


def _claim(found: re.Match[str], entry: Entry) -> Claim:
    is_late = bool(found.groupdict().get("late"))
    upload = Upload(found["original"], entry, int(found["file"] or 0), is_late)
    return Claim(found["name"], found["id"], upload)


def _of_three_numbers(person: Claim, group: Claim) -> Claim:
    """A short number before a longer one is part of the name, as in owls_2_410_9001_game.py."""
    if _GROUP.search(group.name) or not group.upload.number:
        return group
    best = group if len(person.id) < 3 <= len(group.id) <= len(str(group.upload.number)) else person
    name = best.upload.entry.parts[-1]
    return replace(best, doubt=f"{name} was read as {best.name}, with id {best.id}. Check that.")


def _in_place(found: list[Claim], wrappers: int) -> list[Claim]:
    """Canvas puts a class in one folder. In a student's own folder, the names are their own."""
    users = defaultdict(set)
    for claim in found:
        users[claim.upload.entry.parts[:-1]].add(claim.id)
    return [
        claim
        for claim in found
        if len(folder := claim.upload.entry.parts[:-1]) <= wrappers or len(users[folder]) > 1
    ]


def _consistent(found: list[Claim]) -> list[Claim]:
    """In Canvas an id has one name, which is a person's, and a file's id has one file."""
    names, originals = defaultdict(set), defaultdict(set)
    for claim in found:
        names[claim.id].add(re.sub(r"[\W_]", "", claim.name))
        if claim.upload.number:
            originals[claim.id, claim.upload.number].add(version(claim.upload.name)[0])
    return [
        claim
        for claim in found
        if len(names[claim.id]) == 1
        and len(originals[claim.id, claim.upload.number]) <= 1
        and not WORK_WORD.fullmatch(claim.name)
    ]


def _could_be_a_class(found: list[Claim]) -> bool:
    """With one name throughout, as in blatt_6_1234_ada.py, the students may be at the other end."""
    first, names = found[0], [claim.upload.name for claim in found]
    is_marked_as_canvas = first.name.startswith("anon_") or any(c.upload.late for c in found)
    if is_marked_as_canvas or _GROUP.search(first.name) or len({c.id for c in found}) > 1:
        return False
    if len(set(names)) < len(names):  # Canvas would have called the second one game-1.py
        return True
    stems = {PurePosixPath(version(c.upload.name)[0]).stem for c in found if c.upload.number}
    names_work = any(re.match(rf"0\d|(?:{WORK_WORD.pattern})(?![a-z])", s, re.I) for s in stems)
    return len(stems) > 1 and not names_work and bool(re.fullmatch(r"\d{1,3}|20\d\d", first.id))
