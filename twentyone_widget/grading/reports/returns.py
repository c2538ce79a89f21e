"""feedback.zip, in the form that a system takes back."""

import io
import re
import zipfile
from pathlib import Path, PurePosixPath

from twentyone_widget.grading.intake import System
from twentyone_widget.grading.record import Record, Status
from twentyone_widget.grading.reports.annotated import annotated_notebook, annotated_program
from twentyone_widget.grading.reports.canvas_gradebook import is_anonymous
from twentyone_widget.grading.reports.class_list import listed
from twentyone_widget.grading.reports.student_page import student_page
from twentyone_widget.support.files import NotText, decoded

Files = dict[str, bytes]  # by name in the archive

_ADVICE: dict[str, str] = {
    System.CANVAS: 'Give feedback.zip to "Re-Upload Submissions" in Canvas.',
    System.MOODLE: (
        "Import the marks first, as Moodle skips a mark that is older than its feedback. Then give "
        'feedback.zip to "Upload multiple feedback files in a zip", unless its folders are named '
        "after groups: Moodle could take a group's number for a student's."
    ),
    System.BRIGHTSPACE: 'Give feedback.zip to "Add Feedback Files" in Brightspace.',
}


def feedback_zip(
    rows: list[Record], system: str, copies: dict[int, list[Path]]
) -> tuple[bytes, list[str]]:
    """The archive, and remarks for the teacher. `copies` has each row's `sources`."""
    # Only Moodle's default group has no id, and then the others' ids are groups' as well.
    is_by_group = system == System.MOODLE and not all(row.id for row in rows)
    rows = [row for row in rows if row.status != Status.NOT_MARKED or row.summary()]
    if system not in _ADVICE or is_by_group:
        pages = {_named(row): student_page(row) for row in rows}
        return _zipped(pages), ["feedback.zip has a page for each student, to hand back yourself."]
    files: Files = {}
    missed = []
    for row in rows:
        if system == System.CANVAS:
            theirs = _for_canvas(row, copies.get(row.number, []))
        else:
            theirs = _for_moodle(row) if system == System.MOODLE else _for_brightspace(row)
        files |= theirs
        missed += [] if theirs else [f"{row.student} ({row.page})"]
    words = f"{system} has no program or notebook to attach feedback to, so send the pages of"
    return _zipped(files), [_ADVICE[system], *listed(words, missed)]


def _for_canvas(row: Record, copies: list[Path]) -> Files:
    """Canvas takes the first two numbers between underscores for the user and the attachment."""
    who = "anon" if is_anonymous(row) else f"for-{_safe(row.student)}"
    upload = re.compile(rf"(?<!_question)_(?:{re.escape(row.id)}_)+(\d+)_")
    files = {}
    for source, copy in zip(row.sources, copies, strict=False):
        for part in PurePosixPath(source).parts:
            found = upload.search(part)
            if found:
                ending = PurePosixPath(part).suffix.lower()
                content = _in_own_type(ending, copy.read_bytes(), row)
                if content:
                    files[f"{who}_{row.id}_{found[1]}_feedback.{_safe(ending)}"] = content
                break
    return files


def _in_own_type(ending: str, content: bytes, row: Record) -> bytes | None:
    """Canvas shows the file under the student's name for it, where a page would not open."""
    if ending == ".zip":
        return _zipped({"feedback.html": student_page(row)})
    try:
        text = decoded(content, ending)
    except NotText:
        return None
    notebook = annotated_notebook(text, row)
    if notebook is None and ending in (".py", ".txt"):
        return annotated_program(text, row)
    return notebook


def _for_moodle(row: Record) -> Files:
    """Old versions need the last underscore, and new ones allow it."""
    return {
        f"{_safe(row.student)}_{row.id}_assignsubmission_file_/feedback.html": student_page(row)
    }


def _for_brightspace(row: Record) -> Files:
    for part in (part for source in row.sources for part in PurePosixPath(source).parts):
        ids = re.match(rf"{re.escape(row.id)}-\d+", part)
        if ids:
            return {f"{ids[0]} - {_safe(row.student)} - feedback.html": student_page(row)}
    return {}


def _named(row: Record) -> str:
    """The row's number keeps two students of one name apart."""
    return f"{_safe(f'{row.student} {row.id}')}_{row.number:03}.html"


def _safe(name: str) -> str:
    """Nothing that a system or an unzipper would read as a separator or a hidden file."""
    return " ".join(re.findall(r"(?:[^\W_]|-)+", name))[:60].strip(" -") or "student"


def _zipped(files: Files) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        for name, content in files.items():
            opened.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()
