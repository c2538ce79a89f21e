"""Reading the names that Canvas gives to files, such as ada_41_900_game.py. Start at `claims`.

That name holds the student's name, their user id, the file's id and the file's original name. The
pattern is so simple that other names can fit it by chance, and the other functions look for that.
"""

import re
from collections import defaultdict

from twentyone_widget.grading.intake.download import Entry
from twentyone_widget.grading.intake.names import warning_about
from twentyone_widget.grading.intake.students import Claim, Upload

_FILE = r"(?:(?P<file>[1-9]\d{0,19})_|(?=(?:text|link)\.html$))(?P<original>.+)"
_NAME = r"(?P<name>(?:(?!_\d+_\d+_)[^.])+?)"
_ID = r"(?P<id>[1-9]\d{0,19})"
_LATE = r"(?P<late>(?i:late)_)"
_FORMS = [
    # An anonymous upload, a quiz upload, a late upload, and then an ordinary one.
    re.compile(rf"{_LATE}?(?P<name>anon_(?P<id>[A-Za-z0-9]+))_{_FILE}", re.S),
    re.compile(rf"{_NAME}_?{_ID}_question_\d+_{_FILE}", re.S),
    re.compile(rf"{_NAME}_{_LATE}{_ID}_{_FILE}", re.S),
    # A group's name may end in a short number, as team_3 does.
    re.compile(rf"(?P<name>[^A-Z. ]+?(?:_\d\d?)?)_{_ID}_{_FILE}", re.S),
]
_THREE_NUMBERS = re.compile(r"[^A-Z. ]+?(?:_[1-9]\d*){3}_")


def claims(entries: list[Entry]) -> list[Claim]:
    """Return a claim for each file whose name fits one of Canvas's forms."""
    fitting = []
    for entry in entries:
        for form in _FORMS:
            match = form.fullmatch(entry.name)
            if match:
                is_late = bool(match.groupdict().get("late"))
                upload = Upload(match["original"], entry, int(match["file"] or 0), is_late)
                fitting.append(Claim(match["name"], match["id"], upload))
                break
    return fitting


def outside_own_folders(claims: list[Claim], wrapper_depth: int) -> list[Claim]:
    """Return the claims on files that are not in one student's own folder.

    Canvas puts a whole class in one folder. In a student's own folder, the student chose the names.
    """
    ids_by_folder = defaultdict(set)
    for claim in claims:
        ids_by_folder[_folder(claim)].add(claim.id)
    return [
        claim
        for claim in claims
        if len(_folder(claim)) <= wrapper_depth or len(ids_by_folder[_folder(claim)]) > 1
    ]


def _folder(claim: Claim) -> tuple[str, ...]:
    return claim.upload.entry.parts[:-1]


def warnings(claims: list[Claim]) -> list[str]:
    """Return a warning about names with three numbers in a row, which can be read in two ways.

    The first number may end a group's name, or the last number may start a file's name.
    """
    unsure = {
        f"{claim.name} with id {claim.id}"
        for claim in claims
        if _THREE_NUMBERS.match(claim.upload.entry.name)
    }
    return warning_about(
        "Some file names hold three numbers. Check that they were read correctly", sorted(unsure)
    )


def doubt(claims: list[Claim]) -> str:
    """Say why these names may fit by chance, if that would put two students in one row."""
    names = {claim.name for claim in claims}
    ids = {claim.id for claim in claims}
    uploads = {(claim.id, claim.name, claim.upload.name) for claim in claims}
    if len(names) == 1 and len(claims) > 1:
        reason = f"Every file starts with {claims[0].name}, which would be one Canvas student."
    elif len(uploads) < len(claims) or len(ids) < len(names) < len(claims):
        reason = "The file names look like Canvas's, but they repeat in a way that Canvas's do not."
    else:
        return ""
    return (
        f"{reason} Add --system plain if each file is from a different student, "
        "or --system canvas if the files are from Canvas."
    )
