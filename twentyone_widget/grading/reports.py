"""Writing grades.csv, a page for each student, and one for the class."""

import csv
import re
from collections import defaultdict
from dataclasses import dataclass
from html import escape
from pathlib import Path
from urllib.parse import quote

from twentyone_widget.assets import asset, fill
from twentyone_widget.course.diagnosis import wording
from twentyone_widget.course.shown import box, paragraphs
from twentyone_widget.grading.results import MARKED, NOT_MARKED, Result
from twentyone_widget.grading.roster import Student
from twentyone_widget.grading.supervisor import Supervisor

# Where a spreadsheet would start a formula, also one that splits cells at semicolons.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[-=+@])")


@dataclass
class Row:
    number: int
    student: Student
    result: Result
    late: bool = False

    @property
    def page(self) -> str:
        name = re.sub(r"\W+", "_", self.student.name)[:40]
        return f"feedback/{self.number:03}_{name}.html"


def write_grades(path: Path, rows: list[Row], run: Supervisor) -> None:
    # Excel reads UTF-8 only after a byte order mark.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        marks = ["points", "out_of", *run.exercises, "decomposition"]
        writer.writerow(["student", "status", *marks, "id", "late", "file", "note", "feedback"])
        for row in rows:
            student, result = row.student, row.result
            late = "late" if row.late else ""
            cells = [student.name, result.status, *_marks(result, run), student.id, late]
            cells += [", ".join(result.files), " ".join(result.notes), row.page]
            writer.writerow(_FORMULA.sub(r"\1'", " ".join(str(cell).split())) for cell in cells)


def write_feedback(folder: Path, row: Row, run: Supervisor) -> None:
    result = row.result
    body = f"<p>{result.points} of {len(run.exercises)} exercises are right.</p>"
    body = body if result.status != NOT_MARKED else ""
    body += f"<p>Marked: {escape(', '.join(result.files))}</p>" if result.files else ""
    body += "".join(box("plain", "", paragraphs(note)) for note in result.notes)
    for names, verdict in result.distinct_verdicts:
        body += f"<h2>{' and '.join(names)}</h2>{verdict._repr_html_()}"
    for review in result.reviews:
        body += f"<h2>Decomposition</h2>{box('plain', '', paragraphs(review))}"
    _write_page(folder / row.page, f"Feedback for {row.student.name}", body)


def write_class_page(path: Path, rows: list[Row], run: Supervisor) -> None:
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        mistakes = {verdict.mistake for verdict in row.result.verdicts.values()}
        for mistake in filter(None, (mistakes | {row.result.status}) - {MARKED}):
            groups[mistake].append(row)
    right = sum(row.result.points == len(run.exercises) for row in rows)
    body = f"<p>{right} of {len(rows)} students have every exercise right.</p>"
    for mistake, group in sorted(groups.items(), key=lambda item: (-len(item[1]), item[0])):
        links = (f'<a href="{quote(row.page)}">{escape(row.student.name)}</a>' for row in group)
        body += f"<h2>{escape(_heading(len(group), mistake))}</h2><p>{', '.join(links)}</p>"
    body += f"<hr><p>To repeat this run, add <code>--seed {run.seed}</code>.</p>"
    _write_page(path, f"The class, on lesson {', '.join(run.lessons)}", body)


def _heading(count: int, mistake: str) -> str:
    """Such as "41 demote only one ace", or "1 demotes only one ace"."""
    verb, _, rest = wording(mistake)[0].partition(" ")
    if count == 1:
        verb = {"have": "has", "do": "does"}.get(verb, f"{verb}s")
    return f"{count} {verb} {rest}"


def _marks(result: Result, run: Supervisor) -> list[object]:
    """A student who was not reached gets blanks, so that no one records a 0 for them."""
    if result.status == NOT_MARKED:
        return ["", len(run.exercises), *[""] * len(run.exercises), ""]
    each = [int(bool(result.verdicts.get(name))) for name in run.exercises]
    decomposition = round(sum(result.scores) / len(run.lessons))
    return [result.points, len(run.exercises), *each, decomposition]


def _write_page(path: Path, title: str, body: str) -> None:
    page = fill(
        "grading/page.html", style=asset("grading/page.css"), title=escape(title), body=body
    )
    path.write_text(page, "utf-8", errors="replace")
