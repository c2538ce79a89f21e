"""Deciding which system a download is from, and so whose each file is. Start at `read_download`.

Each system's reader makes a `Claim` on every file whose name fits that system. The system with the
most claims wins, and its claims are then grouped into students.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import chain
from pathlib import Path

from twentyone_widget.course.editions import lesson_files
from twentyone_widget.grading.intake import canvas, plain_names, systems
from twentyone_widget.grading.intake.download import Entry, check_limits, open_entries
from twentyone_widget.grading.intake.names import is_code, split_version, warning_about
from twentyone_widget.grading.intake.students import Claim, Download, Student, System, Upload
from twentyone_widget.grading.submitted_file import MAX_FILES_PER_STUDENT


@contextmanager
def read_download(
    path: Path, system: System | None = None, earlier: System | None = None
) -> Iterator[Download]:
    """Find the students in a download. Their files can be read inside the `with` block.

    `system` is what the teacher gave as --system, and `earlier` is the system of the last run.
    """
    with open_entries(path) as entries:
        name = path.resolve().name if path.is_dir() else path.stem
        download = _sort_out(entries, name, system, earlier)
        if not download.students:
            raise ValueError("The download holds no submissions.")
        check_limits([upload.entry for student in download.students for upload in student.uploads])
        yield download


@contextmanager
def read_submission(folder: Path) -> Iterator[Student]:
    """Read a folder as the files of one student."""
    with open_entries(folder) as entries:
        claims = [Claim(folder.name, "", Upload(entry.path, entry)) for entry in entries]
        yield _student(claims) if claims else Student(folder.name, "", [])


def upload_number_of(download_name: str) -> int:
    """Return the `Upload.number` of a file that had this name in a download."""
    entry = Entry(tuple(download_name.split("/")))
    by_system = _claims_by_system([entry], len(entry.parts), System.CANVAS)
    return max((claims[0].upload.number for claims in by_system.values()), default=0)


def _sort_out(
    entries: list[Entry], download_name: str, requested: System | None, earlier: System | None
) -> Download:
    """Choose the system, and return every student in order of name, with all their files."""
    depth = plain_names.wrapper_depth(entries)
    by_system = {}
    if requested is not System.PLAIN:
        by_system = _claims_by_system(entries, depth, requested or earlier)
        if requested and requested not in by_system:
            raise ValueError(f"No file in the download is named as {requested} names them.")
    system = requested or max(by_system, key=lambda key: len(by_system[key]), default=System.PLAIN)
    plain_claims = list(plain_names.each_a_student(entries, depth))
    claims = by_system.pop(system, plain_claims)
    if system is System.PLAIN and not requested:
        claims = plain_names.one_student(entries, depth, download_name) or plain_claims

    # A teacher may have added files by hand, such as work that came by email.
    added_claims = _on_unclaimed_files(claims, [*by_system.values(), plain_claims])
    students = _students(claims)
    added_students = _students(added_claims)
    warnings = list(dict.fromkeys(claim.warning for claim in claims if claim.warning))
    warnings += _drop_shared_ids(students)
    _drop_foreign_ids(added_students, students)
    warnings += warning_about(
        f"These are not named as {system} does, so they have no id",
        [student.name for student in added_students],
    )

    doubt = ""
    if system is System.CANVAS:
        warnings += canvas.warnings(claims)
        doubt = canvas.doubt(claims)
    elif system is System.PLAIN:
        doubt = plain_names.doubt(claims)
        if not requested:
            warnings += warning_about(
                "Add --system canvas if these are from Canvas. They were read as plain files",
                [claim.upload.entry.path for claim in canvas.claims(entries)],
            )
    unclaimed = _unclaimed(entries, claims + added_claims)
    warnings += warning_about(
        "These are no student's work, and have no row",
        [entry.path for entry in unclaimed if entry.name != systems.GRADESCOPE_INDEX],
    )

    students += added_students
    students.sort(key=lambda student: (student.name.casefold(), student.id))
    files = {upload.entry for student in students for upload in student.uploads}
    return Download(system, students, len(files), warnings, doubt)


def _claims_by_system(
    entries: list[Entry], depth: int, known: System | None
) -> dict[System, list[Claim]]:
    """Return the claims of each system that has any.

    Canvas's names can fit by chance, so they get more tests unless the system is `known`.
    """
    by_system = {
        System.MOODLE: list(systems.moodle(entries)),
        System.BLACKBOARD: list(systems.blackboard(entries)),
        System.BRIGHTSPACE: list(systems.brightspace(entries)),
        System.GRADESCOPE: list(systems.gradescope(entries)),
    }
    rest = _unclaimed(entries, chain.from_iterable(by_system.values()))
    if known is System.CANVAS:
        by_system[System.CANVAS] = canvas.claims(rest)
    elif known is not System.PLAIN:
        by_system[System.CANVAS] = _likely_canvas_claims(rest, depth)
    return {system: claims for system, claims in by_system.items() if claims}


def _likely_canvas_claims(entries: list[Entry], depth: int) -> list[Claim]:
    """Return Canvas's claims, unless one student's name fits and other students' names do not."""
    claims = canvas.outside_own_folders(canvas.claims(entries), depth)
    other_students = plain_names.each_a_student(_unclaimed(entries, claims), depth)
    is_chance = len({claim.name for claim in claims}) == 1 and any(other_students)
    return [] if is_chance else claims


def _unclaimed(entries: list[Entry], claims: Iterable[Claim]) -> list[Entry]:
    claimed = {claim.upload.entry for claim in claims}
    return [entry for entry in entries if entry not in claimed]


def _on_unclaimed_files(claims: list[Claim], other_systems: list[list[Claim]]) -> list[Claim]:
    """Return claims on the files that `claims` leaves out, each from the first system that fits."""
    added: list[Claim] = []
    for other_claims in other_systems:
        claimed = {claim.upload.entry for claim in claims + added}
        added += [claim for claim in other_claims if claim.upload.entry not in claimed]
    return added


def _students(claims: list[Claim]) -> list[Student]:
    by_student = defaultdict(list)
    for claim in claims:
        # Canvas writes last_first for a quiz, and lastfirst elsewhere.
        name = claim.name.replace("_", "") if claim.id else claim.name
        by_student[name, claim.id].append(claim)
    return list(map(_student, by_student.values()))


def _student(claims: list[Claim]) -> Student:
    """Make one student from their claims, with a note on each kind of file that is skipped."""
    # A receipt is kept only if there is nothing else, so that the row has a file to name.
    uploads = [claim.upload for claim in claims if not claim.is_receipt]
    uploads = uploads or [claim.upload for claim in claims]
    installed = sorted(upload.name for upload in uploads if upload.entry.is_skipped)
    notes = warning_about("Skipped, because these are installed packages", installed)

    answers = [upload for upload in uploads if f"/{upload.name}".endswith(_paths_of_our_answers())]
    if answers:
        notes.append("Skipped the course's own answers in the folder `worked`.")

    files = [upload for upload in uploads if not upload.entry.is_skipped and upload not in answers]
    files.sort(key=lambda upload: (not is_code(upload.name), upload.name.count("/")))
    extra = [upload.name for upload in files[MAX_FILES_PER_STUDENT:]]
    notes += warning_about(f"Skipped, because only {MAX_FILES_PER_STUDENT} files are read", extra)
    return Student(
        claims[0].name, claims[0].id, _newest_first(files[:MAX_FILES_PER_STUDENT]), notes
    )


@cache
def _paths_of_our_answers() -> tuple[str, ...]:
    """Return where `twentyone lessons` puts our own answers, beside the student's lessons."""
    return tuple(f"/worked/{path.name}" for path in lesson_files())


def _newest_first(uploads: list[Upload]) -> list[Upload]:
    """Sort the uploads. work-2 is newer than work, because copying may have changed their dates."""
    latest_dates: dict[str, tuple[float, ...]] = defaultdict(tuple)
    for upload in uploads:
        original, _ = split_version(upload.name)
        latest_dates[original] = max(latest_dates[original], upload.entry.saved_at)

    def newness(upload: Upload) -> tuple[object, ...]:
        original, version = split_version(upload.name)
        depth = upload.name.count("/")
        return upload.number, latest_dates[original], version, upload.entry.saved_at, -depth

    return sorted(uploads, key=newness)[::-1]


def _drop_shared_ids(students: list[Student]) -> list[str]:
    """Move an id that several students have into their names, and return a warning about it.

    An id must lead to exactly one row.
    """
    id_counts = Counter(student.id for student in students)
    sharing = [student for student in students if student.id and id_counts[student.id] > 1]
    for student in sharing:
        student.name += f" ({student.id})"
        student.id = ""
    names = [student.name for student in sharing]
    return warning_about("These share an id, so their rows have none", names)


def _drop_foreign_ids(added_students: list[Student], students: list[Student]) -> None:
    """Remove the ids of the added students, and give each a name that no other row uses.

    Their ids are from another system, and could match the wrong student in the gradebook.
    """
    name_counts = Counter(student.name for student in added_students)
    taken = {student.id or student.name for student in students}
    for student in added_students:
        if student.id and name_counts[student.name] > 1:
            student.name += f" ({student.id})"
        while student.name in taken:
            student.name += " (added)"
        student.id = ""
        taken.add(student.name)
