"""Deciding which system a download is from, and so whose each file is."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from twentyone_widget.grading.intake import canvas, plain, systems
from twentyone_widget.grading.intake.download import Entry, check_limits, entries
from twentyone_widget.grading.intake.names import is_code, version
from twentyone_widget.grading.intake.plain import listed
from twentyone_widget.grading.intake.students import Claim, Download, Student, System, Upload

MAX_FILES_EACH = 200


@contextmanager
def read_download(path: Path) -> Iterator[Download]:
    with entries(path) as found:
        download = roster(found, path.resolve().name if path.is_dir() else path.stem)
        if not download.students:
            raise ValueError("The download holds no submissions.")
        check_limits([upload.entry for each in download.students for upload in each.uploads])
        yield download


def roster(found: list[Entry], title: str) -> Download:
    """Every student, in order of name, with every version of their files."""
    wrappers = plain.wrapping_folders(found)
    readings, lookalikes = _readings(found, wrappers)
    system = max(readings, key=lambda each: len(readings[each]), default=System.PLAIN)
    claims = (
        readings.pop(system, [])
        or plain.one_student(found, wrappers, title)
        or list(plain.each_a_student(found, wrappers))
    )
    added: list[Claim] = []
    if system is not System.PLAIN:
        for others in [*readings.values(), list(plain.each_a_student(found, wrappers))]:
            taken = {claim.upload.entry for claim in claims + added}
            added += [claim for claim in others if claim.upload.entry not in taken]
    students, strangers = _students(claims), _students(added)
    warnings = list(dict.fromkeys(claim.doubt for claim in claims if claim.doubt))
    warnings += plain.doubts(claims) if system is System.PLAIN else []
    warnings += _tell_apart(students, strangers)
    taken = {claim.upload.entry for claim in claims + added}
    left = [e for e in found if e not in taken and e.parts[-1] != systems.GRADESCOPE_INDEX]
    for what, names in [
        ("These look like Canvas's names, but do not fit as such", _paths(lookalikes)),
        (f"These are not named as {system} does, so they have no id", [s.name for s in strangers]),
        ("These are no student's work, and have no row", _paths(left)),
    ]:
        warnings += [f"{what}: {listed(names)}."] if names else []
    everyone = sorted(students + strangers, key=lambda each: (each.name.casefold(), each.id))
    files = len({upload.entry for student in everyone for upload in student.uploads})
    return Download(system, everyone, files, warnings)


def _readings(found: list[Entry], wrappers: int) -> tuple[dict[System, list[Claim]], list[Entry]]:
    """What each system would make of the names, and the names that only look like Canvas's."""
    readings = {
        System.MOODLE: list(systems.moodle(found)),
        System.BLACKBOARD: list(systems.blackboard(found)),
        System.BRIGHTSPACE: list(systems.brightspace(found)),
        System.GRADESCOPE: list(systems.gradescope(found)),
    }
    named = {claim.upload.entry for claims in readings.values() for claim in claims}
    rest = [entry for entry in found if entry not in named]
    claims, lookalikes = canvas.claims(rest, wrappers)
    # A few names of Canvas's shape among many others are chance.
    tops = {claim.name for claim in plain.each_a_student(rest, wrappers)}
    share = len(claims) / max(len(tops), 1)
    if share >= 1 / 2 or (share >= 1 / 5 and len({claim.id for claim in claims}) > 2):
        readings[System.CANVAS] = claims
    else:
        lookalikes += [claim.upload.entry for claim in claims]
    return {system: claims for system, claims in readings.items() if claims}, lookalikes


def _paths(found: list[Entry]) -> list[str]:
    return ["/".join(entry.parts) for entry in found]


def _students(claims: list[Claim]) -> list[Student]:
    theirs = defaultdict(list)
    for claim in claims:
        # Canvas writes last_first for a quiz, and lastfirst elsewhere.
        theirs[claim.name.replace("_", "") if claim.id else claim.name, claim.id].append(claim)
    return [_student(each) for each in theirs.values()]


def _student(claims: list[Claim]) -> Student:
    """A receipt is kept only where it is all there is, so that the row has a file to name."""
    uploads = [c.upload for c in claims if not c.is_receipt] or [c.upload for c in claims]
    notes = []
    if skipped := sorted(each.name for each in uploads if each.entry.is_skipped):
        notes.append(f"Skipped as installed packages: {listed(skipped)}.")
    files = [each for each in uploads if not each.entry.is_skipped]
    files.sort(key=lambda each: (not is_code(each.name), each.name.count("/")))
    if extra := [each.name for each in files[MAX_FILES_EACH:]]:
        notes.append(f"Skipped, as only {MAX_FILES_EACH} files are read: {listed(extra)}.")
    return Student(claims[0].name, claims[0].id, _newest_first(files[:MAX_FILES_EACH]), notes)


def _newest_first(uploads: list[Upload]) -> list[Upload]:
    """work-2 is newer than work whatever their dates, which copying may have changed."""
    dates: dict[str, tuple[float, ...]] = defaultdict(tuple)
    for upload in uploads:
        base, _ = version(upload.name)
        dates[base] = max(dates[base], upload.entry.saved)

    def age(upload: Upload) -> tuple[object, ...]:
        base, copy = version(upload.name)
        return upload.number, dates[base], copy, upload.entry.saved, -upload.name.count("/")

    return sorted(uploads, key=age)[::-1]


def _tell_apart(students: list[Student], strangers: list[Student]) -> list[str]:
    """An id must lead to one row, and another system's id must not reach the gradebook."""
    ids, names = Counter(s.id for s in students), Counter(s.name for s in strangers)
    shared = [each for each in students if each.id and ids[each.id] > 1]
    for student in shared:
        student.name, student.id = f"{student.name} ({student.id})", ""
    keys = {each.id or each.name for each in students}
    for student in strangers:
        if student.id and names[student.name] > 1:
            student.name += f" ({student.id})"
        while student.name in keys:
            student.name += " (added)"
        student.id = ""
        keys.add(student.name)
    sharing = listed([each.name for each in shared])
    return [f"These share an id, so their rows have none: {sharing}."] if shared else []
