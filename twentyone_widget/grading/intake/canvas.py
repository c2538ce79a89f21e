"""Canvas's names, which are so plain that other names can look like them."""

import re
from collections import defaultdict
from dataclasses import replace
from math import log
from pathlib import PurePosixPath
from statistics import median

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


def claims(entries: list[Entry], wrappers: int) -> tuple[list[Claim], list[Entry]]:
    """The files that Canvas named, and those that only look as if it had."""
    readings = [each for entry in entries if (each := _readings(entry))]
    certain = [each[0] for each in readings if len(each) == 1]
    found = _in_place([_likelier(each, certain) for each in readings], wrappers)
    kept = _as_a_class(_consistent(found))
    taken = {claim.upload.entry for claim in kept}
    return kept, [claim.upload.entry for claim in found if claim.upload.entry not in taken]


def _readings(entry: Entry) -> list[Claim]:
    name = entry.parts[-1]
    certain = [found for pattern in _CERTAIN if (found := pattern.fullmatch(name))]
    possible = [found for pattern in (_PERSON, _NUMBERED) if (found := pattern.fullmatch(name))]
    if len(possible) == 2 and possible[1]["name"] != "_".join(possible[0].group("name", "id")):
        possible.pop()
    return [
        Claim(
            found["name"],
            found["id"],
            Upload(
                found["original"],
                entry,
                int(found["file"] or 0),
                bool(found.groupdict().get("late")),
            ),
        )
        for found in certain[:1] or possible
    ]


def _likelier(readings: list[Claim], certain: list[Claim]) -> Claim:
    """Of three numbers, the ids are the two that are most like the rest of the class's."""
    if len(readings) == 1 or _GROUP.search(readings[1].name):
        return readings[-1]
    person, group = readings
    known = [each for each in certain if each.id.isdigit() and each.upload.number]
    if not group.upload.number:  # a text entry
        return group
    if any((each.name, each.id) == (person.name, person.id) for each in known):
        return person
    if known:
        user = median(log(int(each.id) + 1) for each in known)
        file = median(log(each.upload.number) for each in known)
        best = min(
            readings, key=lambda c: abs(log(int(c.id)) - user) + abs(log(c.upload.number) - file)
        )
    else:
        grows = len(person.id) < 3 <= len(group.id) <= len(str(group.upload.number))
        best = group if grows else person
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


def _as_a_class(found: list[Claim]) -> list[Claim]:
    """With one name throughout, as in blatt_6_1234_ada.py, the students may be at the other end."""
    stems = {PurePosixPath(version(c.upload.name)[0]).stem for c in found if c.upload.number}
    if len({claim.name for claim in found}) != 1 or len(stems) <= 1:
        return found
    first = found[0]
    names_work = any(re.match(rf"0\d|(?:{WORK_WORD.pattern})(?![a-z])", s, re.I) for s in stems)
    if names_work or first.name.startswith("anon_") or any(c.upload.late for c in found):
        return found
    if re.fullmatch(r"\d{1,3}|20\d\d", first.id) and not _GROUP.search(first.name):
        return []
    doubt = f"Every file starts with {first.name}, which was read as one Canvas name. Check that."
    return [replace(claim, doubt=doubt) for claim in found]
