"""Work as students hand it in, and `twentyone grade` as a teacher runs it."""

import csv
import json
import zipfile

from tests.students import edited
from tests.support import twentyone
from twentyone_widget.course import editions

ONE_ACE = edited("while total > limit", "if total > limit")
EXPORT = "Student,ID,Section,Game (8)\nPoints Possible,,,100\nAda,1,A,\nBo,2,A,\n"


def notebook(*cells, **metadata):
    code = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    content = {"cells": [code | {"source": cell} for cell in cells], "metadata": metadata}
    return json.dumps(content | {"nbformat": 4, "nbformat_minor": 4}, ensure_ascii=False)


def worked_cells(lesson):
    cells = editions.worked(lesson)["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def finished(lesson="06", *before):
    """Return a lesson's notebook with every answer, and with any `before` cells at its top."""
    return notebook(*before, *worked_cells(lesson))


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def grade(folder, files, *flags):
    """Mark these files, as in.zip, into the folder `out`. The gradebook is export.csv."""
    zipped(folder / "in.zip", files)
    if not (folder / "export.csv").exists():
        (folder / "export.csv").write_text(EXPORT)
    return twentyone("grade", "in.zip", "-o", "out", *flags, cwd=folder)


def rows(folder):
    """Return each row of grades.csv, by the student's name."""
    with (folder / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def final_marks(folder):
    return {student: row["mark"] for student, row in rows(folder).items()}


def in_gradebook(folder):
    """Return each student's mark in a Canvas gradebook.csv, by their name."""
    lines = list(csv.reader((folder / "gradebook.csv").read_text("utf-8-sig").splitlines()))
    return {line[0]: line[-1] for line in lines[2:]}


def page_of(folder, student):
    return (folder / rows(folder)[student]["feedback"]).read_text("utf-8")


def type_overrides(folder, *lines):
    text = "\n".join(["student,id,mark,comment", *lines, ""])
    (folder / "overrides.csv").write_text(text, "utf-8")
