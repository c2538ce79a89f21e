"""feedback.zip, in the form that each system takes back. Start at `feedback_zip`."""

import io
import json
import re
import textwrap
import zipfile
from pathlib import PurePosixPath

from twentyone_widget.grading.intake import System
from twentyone_widget.grading.marks import Marks, Status
from twentyone_widget.grading.reports.canvas_gradebook import is_anonymous
from twentyone_widget.grading.reports.class_list import line_about, printable
from twentyone_widget.grading.reports.student_page import feedback_text, student_page
from twentyone_widget.support.display.feedback import INDENT
from twentyone_widget.support.files import NotText, decode_python_source

Files = dict[str, bytes]  # by name in the archive

_LINE_WIDTH = 96
_HOW_TO_UPLOAD: dict[str, str] = {
    System.CANVAS: 'Give feedback.zip to "Re-Upload Submissions" in Canvas.',
    System.MOODLE: (
        "Import the marks first, because Moodle skips a mark that is older than its feedback. Then "
        'give feedback.zip to "Upload multiple feedback files in a zip". Do not upload it if its '
        "folders are named after groups: Moodle could take a group's number for a student's."
    ),
    System.BRIGHTSPACE: 'Give feedback.zip to "Add Feedback Files" in Brightspace.',
}


def feedback_zip(students: list[Marks], system: str) -> tuple[bytes, list[str]]:
    """Return the archive, and remarks for the teacher."""
    # Only Moodle's default group has no id. If it is there, the other ids are groups' ids too.
    is_by_group = system == System.MOODLE and not all(marks.id for marks in students)
    students = [
        marks for marks in students if marks.status != Status.NOT_MARKED or marks.mark is not None
    ]
    files: Files = {}
    if system not in _HOW_TO_UPLOAD or is_by_group:
        for marks in students:
            name = _safe_name(f"{marks.student} {marks.id}")
            # The number keeps two students with the same name apart.
            files[f"{name}_{marks.number:03}.html"] = student_page(marks)
        return _zipped(files), ["feedback.zip has a page for each student, to hand back yourself."]

    missed = []
    for marks in students:
        if system == System.CANVAS:
            student_files = _for_canvas(marks)
        elif system == System.MOODLE:
            student_files = _for_moodle(marks)
        else:
            student_files = _for_brightspace(marks)
        files |= student_files
        if not student_files:
            missed.append(f"{marks.name} ({marks.page})")
    message = f"{system} has no program or notebook to attach feedback to, so send the pages of"
    return _zipped(files), [_HOW_TO_UPLOAD[system], *line_about(message, missed)]


def _for_moodle(marks: Marks) -> Files:
    # Old versions of Moodle need the last underscore, and new versions allow it.
    folder = f"{_safe_name(marks.student)}_{marks.id}_assignsubmission_file_"
    return {f"{folder}/feedback.html": student_page(marks)}


def _for_brightspace(marks: Marks) -> Files:
    for file in marks.files:
        for part in PurePosixPath(file.download_name).parts:
            ids = re.match(rf"{re.escape(marks.id)}-\d+", part)
            if ids:
                name = f"{ids[0]} - {_safe_name(marks.student)} - feedback.html"
                return {name: student_page(marks)}
    return {}


def _for_canvas(marks: Marks) -> Files:
    """Return each of the student's marked files, with the feedback in it.

    Canvas takes the first two numbers between underscores for the user's id and the file's id.
    """
    prefix = "anon" if is_anonymous(marks) else f"for-{_safe_name(marks.student)}"
    file_id_pattern = re.compile(rf"(?<!_question)_(?:{re.escape(marks.id)}_)+(\d+)_")
    files = {}
    for file in marks.chosen or marks.files[:1]:
        for part in PurePosixPath(file.download_name).parts:
            match = file_id_pattern.search(part)
            if match:
                ending = PurePosixPath(part).suffix.lower()
                content = _with_feedback(file.path.read_bytes(), ending, marks)
                if content:
                    files[f"{prefix}_{marks.id}_{match[1]}_feedback.{_safe_name(ending)}"] = content
                break
    return files


def _with_feedback(content: bytes, ending: str, marks: Marks) -> bytes | None:
    """Return a file of the same type that holds the feedback, or None if that type cannot.

    Canvas shows the file under the name that the student gave it, so a web page would not open.
    """
    if ending == ".zip":
        return _zipped({"feedback.html": student_page(marks)})
    try:
        text = decode_python_source(content, ending)
    except NotText:
        return None
    notebook = _notebook_with_feedback(text, marks)
    if notebook is None and ending in (".py", ".txt"):
        return _program_with_feedback(text, marks)
    return notebook


def _notebook_with_feedback(original: str, marks: Marks) -> bytes | None:
    """Return the notebook with the feedback as its first cell, or None if it is no notebook."""
    text = "\n".join(_feedback_lines(marks))
    fence = "```"
    while fence in text:  # backticks in the feedback must not close the block
        fence += "`"
    source = f"# Feedback\n\n{fence}text\n{text}\n{fence}"
    cell = {"cell_type": "markdown", "metadata": {}, "source": source}
    try:
        notebook = json.loads(original)
        if notebook.get("nbformat_minor", 0) >= 5:  # before that, an id is not allowed
            cell["id"] = f"feedback-{len(notebook['cells'])}"
        notebook["cells"].insert(0, cell)
        return json.dumps(notebook, indent=1).encode()
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None


def _program_with_feedback(code: str, marks: Marks) -> bytes:
    """Return the program in UTF-8, with the feedback as a comment at the top."""
    # Python looks for an encoding in the first two lines, so those never quote the student's text.
    heading = "Feedback. The line numbers below are from your file as you handed it in."
    lines = [heading, "", *_feedback_lines(marks)]
    comment = "".join(f"# {line}".rstrip() + "\n" for line in lines)
    return f"{comment}\n{code}".encode("utf-8", "replace")


def _feedback_lines(marks: Marks) -> list[str]:
    """Return the feedback in short lines. A line of code stays whole, so that it can be run."""
    lines = []
    for line in map(printable, feedback_text(marks).splitlines()):
        if not line or line.startswith(INDENT):
            lines.append(line)
        else:
            lines += textwrap.wrap(line, _LINE_WIDTH)
    return lines


def _safe_name(name: str) -> str:
    """Remove all that a system could read as a separator, or as the sign of a hidden file."""
    return " ".join(re.findall(r"(?:[^\W_]|-)+", name))[:60].strip(" -") or "student"


def _zipped(files: Files) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()
