"""Deciding which system a download is from, and so whose each file is."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from itertools import chain
from pathlib import Path

from twentyone_widget.course.editions import lesson_files
from twentyone_widget.grading.intake import canvas, plain_names, systems
from twentyone_widget.grading.intake.download import Entry, check_limits, entries
from twentyone_widget.grading.intake.names import is_code, some_of, version
from twentyone_widget.grading.intake.students import Claim, Download, Student, System, Upload
from twentyone_widget.grading.submitted_file import MAX_FILES_EACH


@contextmanager
def read_download(
    path: Path, system: System | None = None, earlier: System | None = None
) -> Iterator[Download]:
    """`system` is the teacher's word on where it is from, and `earlier` is the last run's."""
    with entries(path) as found:
        title = path.resolve().name if path.is_dir() else path.stem
        download = roster(found, title, system, earlier)
        if not download.students:
            raise ValueError("The download holds no submissions.")
        uploads = chain.from_iterable(student.uploads for student in download.students)
        check_limits([each.entry for each in uploads])
        yield download


@contextmanager
def read_submission(folder: Path) -> Iterator[Student]:
    """A folder that holds the files of one student."""
    with entries(folder) as found:
        claims = [Claim(folder.name, "", Upload("/".join(each.parts), each)) for each in found]
        yield _student(claims) if claims else Student(folder.name, "", [])


def arrival(source: str) -> int:
    """The `Upload.number` of a file that had this name in a download."""
    entry = Entry(tuple(source.split("/")), 0, (), BytesIO)
    readings = _readings([entry], len(entry.parts), System.CANVAS)
    return max((claims[0].upload.number for claims in readings.values()), default=0)


def roster(found: list[Entry], title: str, told: System | None, earlier: System | None) -> Download:
    """Every student, in order of name, with every version of their files."""
    wrappers = plain_names.wrapping_folders(found)
    readings = {} if told is System.PLAIN else _readings(found, wrappers, told or earlier)
    if told not in (None, System.PLAIN, *readings):
        raise ValueError(f"No file in the download is named as {told} names them.")
    system = told or max(readings, key=lambda each: len(readings[each]), default=System.PLAIN)
    one_each = list(plain_names.each_a_student(found, wrappers))
    claims = readings.pop(system, one_each)
    if system is System.PLAIN and not told:
        claims = plain_names.one_student(found, wrappers, title) or one_each
    added = _beside(claims, [*readings.values(), one_each])
    students, strangers = _students(claims), _students(added)
    warnings = list(dict.fromkeys(claim.warning for claim in claims if claim.warning))
    warnings += _tell_apart(students, strangers) + _without_ids(strangers, system)
    doubt = ""
    if system is System.CANVAS:
        warnings += canvas.warnings(claims)
        doubt = canvas.doubt(claims)
    elif system is System.PLAIN:
        warnings += [] if told else _lookalikes(found)
        doubt = plain_names.doubt(claims)
    warnings += _left_over(found, claims + added)
    students = sorted(students + strangers, key=lambda each: (each.name.casefold(), each.id))
    files = {upload.entry for student in students for upload in student.uploads}
    return Download(system, students, len(files), warnings, doubt)


def _readings(found: list[Entry], wrappers: int, known: System | None) -> dict[System, list[Claim]]:
    """What each system would make of the names. Only Canvas's need the `known` system's help."""
    readings = {
        System.MOODLE: list(systems.moodle(found)),
        System.BLACKBOARD: list(systems.blackboard(found)),
        System.BRIGHTSPACE: list(systems.brightspace(found)),
        System.GRADESCOPE: list(systems.gradescope(found)),
    }
    named = {claim.upload.entry for claim in chain.from_iterable(readings.values())}
    rest = [entry for entry in found if entry not in named]
    if known is System.CANVAS:
        readings[System.CANVAS] = canvas.claims(rest)
    elif known is not System.PLAIN:
        readings[System.CANVAS] = _if_canvas(rest, wrappers)
    return {system: claims for system, claims in readings.items() if claims}


def _if_canvas(found: list[Entry], wrappers: int) -> list[Claim]:
    """One name that fits, among other students' that do not, is chance."""
    claims = canvas.in_place(canvas.claims(found), wrappers)
    fitting = {claim.upload.entry for claim in claims}
    others = plain_names.each_a_student(
        [entry for entry in found if entry not in fitting], wrappers
    )
    is_chance = len({claim.name for claim in claims}) == 1 and any(others)
    return [] if is_chance else claims


def _beside(claims: list[Claim], other_readings: list[list[Claim]]) -> list[Claim]:
    """The files that were added to a system's download, each by the first reading that fits."""
    added: list[Claim] = []
    for others in other_readings:
        taken = {claim.upload.entry for claim in claims + added}
        added += [claim for claim in others if claim.upload.entry not in taken]
    return added


def _lookalikes(found: list[Entry]) -> list[str]:
    names = some_of(_paths([claim.upload.entry for claim in canvas.claims(found)]))
    advice = "If they are from Canvas, add --system canvas."
    return (
        [f"These look like Canvas's names, but were read as plain: {names}. {advice}"]
        if names
        else []
    )


def _without_ids(strangers: list[Student], system: System) -> list[str]:
    names = some_of([each.name for each in strangers])
    return [f"These are not named as {system} does, so they have no id: {names}."] if names else []


def _left_over(found: list[Entry], claims: list[Claim]) -> list[str]:
    taken = {claim.upload.entry for claim in claims}
    left = [e for e in found if e not in taken and e.parts[-1] != systems.GRADESCOPE_INDEX]
    names = some_of(_paths(left))
    return [f"These are no student's work, and have no row: {names}."] if left else []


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
    skipped = sorted(each.name for each in uploads if each.entry.is_skipped)
    if skipped:
        notes.append(f"Skipped as installed packages: {some_of(skipped)}.")
    # `twentyone lessons` puts our own answers in a folder beside the student's lessons.
    ours = tuple(f"/worked/{name}" for name in _lesson_names())
    answers = [each for each in uploads if f"/{each.name}".endswith(ours)]
    if answers:
        notes.append("Skipped the course's own answers in the folder worked.")
    files = [each for each in uploads if not each.entry.is_skipped and each not in answers]
    files.sort(key=lambda each: (not is_code(each.name), each.name.count("/")))
    extra = [each.name for each in files[MAX_FILES_EACH:]]
    if extra:
        notes.append(f"Skipped, as only {MAX_FILES_EACH} files are read: {some_of(extra)}.")
    return Student(claims[0].name, claims[0].id, _newest_first(files[:MAX_FILES_EACH]), notes)


@cache
def _lesson_names() -> list[str]:
    return [path.name for path in lesson_files()]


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
    sharing = some_of([each.name for each in shared])
    return [f"These share an id, so their rows have none: {sharing}."] if shared else []
