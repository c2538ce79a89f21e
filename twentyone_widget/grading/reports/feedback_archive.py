"""feedback.zip, in the form that a system takes back."""

import io
import re
import zipfile
from pathlib import PurePosixPath

from twentyone_widget.grading.intake import System
from twentyone_widget.grading.marks import Marks, Status
from twentyone_widget.grading.reports.annotated import annotated_notebook, annotated_program
from twentyone_widget.grading.reports.canvas_gradebook import is_anonymous
from twentyone_widget.grading.reports.class_list import remark
from twentyone_widget.grading.reports.student_page import student_page
from twentyone_widget.support.files import NotText, decoded_code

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


def feedback_zip(rows: list[Marks], system: str) -> tuple[bytes, list[str]]:
    """The archive, and remarks for the teacher."""
    # Only Moodle's default group has no id, and then the others' ids are groups' as well.
    is_by_group = system == System.MOODLE and not all(row.id for row in rows)
    rows = [row for row in rows if row.status != Status.NOT_MARKED or row.mark is not None]
    if system not in _ADVICE or is_by_group:
        pages = {_named(row): student_page(row) for row in rows}
        return _zipped(pages), ["feedback.zip has a page for each student, to hand back yourself."]
    files: Files = {}
    missed = []
    for row in rows:
        if system == System.CANVAS:
            theirs = _for_canvas(row)
        else:
            theirs = _for_moodle(row) if system == System.MOODLE else _for_brightspace(row)
        files |= theirs
        missed += [] if theirs else [f"{row.name} ({row.page})"]
    words = f"{system} has no program or notebook to attach feedback to, so send the pages of"
    return _zipped(files), [_ADVICE[system], *remark(words, missed)]


def _for_canvas(row: Marks) -> Files:
    """Canvas takes the first two numbers between underscores for the user and the attachment."""
    who = "anon" if is_anonymous(row) else f"for-{_safe(row.student)}"
    upload = re.compile(rf"(?<!_question)_(?:{re.escape(row.id)}_)+(\d+)_")
    files = {}
    for file in row.chosen or row.files[:1]:
        for part in PurePosixPath(file.download_name).parts:
            found = upload.search(part)
            if found:
                ending = PurePosixPath(part).suffix.lower()
                content = _in_own_type(ending, file.path.read_bytes(), row)
                if content:
                    files[f"{who}_{row.id}_{found[1]}_feedback.{_safe(ending)}"] = content
                break
    return files


def _in_own_type(ending: str, content: bytes, row: Marks) -> bytes | None:
    """Canvas shows the file under the student's name for it, where a page would not open."""
    if ending == ".zip":
        return _zipped({"feedback.html": student_page(row)})
    try:
        text = decoded_code(content, ending)
    except NotText:
        return None
    notebook = annotated_notebook(text, row)
    if notebook is None and ending in (".py", ".txt"):
        return annotated_program(text, row)
    return notebook


def _for_moodle(row: Marks) -> Files:
    """Old versions need the last underscore, and new ones allow it."""
    return {
        f"{_safe(row.student)}_{row.id}_assignsubmission_file_/feedback.html": student_page(row)
    }


def _for_brightspace(row: Marks) -> Files:
    for part in (part for file in row.files for part in PurePosixPath(file.download_name).parts):
        ids = re.match(rf"{re.escape(row.id)}-\d+", part)
        if ids:
            return {f"{ids[0]} - {_safe(row.student)} - feedback.html": student_page(row)}
    return {}


def _named(row: Marks) -> str:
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
