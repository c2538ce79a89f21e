"""Copying one student's files into a folder where their code can run."""

import re
from pathlib import Path

from twentyone_widget.grading.intake.roster import Student, Upload, version


def stage(student: Student, folder: Path) -> dict[Path, Upload]:
    """Each copy and the upload that it came from, newest first."""
    files = {folder / _safe(each.name): each for each in student.uploads[::-1]}
    for path, upload in files.items():
        upload.entry.copy_to(path)
        original = path.with_name(version(path.name)[0])
        if original not in files:  # a program still imports helpers, not helpers-1
            upload.entry.copy_to(original)
    return dict(reversed(files.items()))


def _safe(name: str) -> str:
    """A name that is one ordinary file on any system."""
    return re.sub(r"[^\w .()-]", "_", name)[-60:].strip(" .") or "file"
