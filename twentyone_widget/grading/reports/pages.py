"""A page for each student, and one for the class."""

from collections import defaultdict
from html import escape
from pathlib import Path
from urllib.parse import quote

from twentyone_widget.assets import asset, fill
from twentyone_widget.checks import wording
from twentyone_widget.display import box, paragraphs
from twentyone_widget.grading.reports.table import Row
from twentyone_widget.grading.results import Status
from twentyone_widget.grading.supervisor import Supervisor

_STATUSES: dict[str, str] = {
    Status.TIMEOUT: "have code that ran out of time",
    Status.CRASHED: "have code that ended Python",
    Status.CORRUPT: "hand in a corrupt file",
    Status.EMPTY: "hand in an empty file",
    Status.WRONG_FILE: "hand in the wrong file",
    Status.TOO_LARGE: "hand in a file that is too large",
    Status.NOT_MARKED: "have not been marked",
}


def write_feedback(folder: Path, row: Row, run: Supervisor) -> None:
    result = row.result
    body = f"<p>{result.points} of {len(run.exercises)} exercises are right.</p>"
    body = body if result.status != Status.NOT_MARKED else ""
    body += f"<p>Marked: {escape(', '.join(result.files))}</p>" if result.files else ""
    body += "".join(box("plain", "", paragraphs(note)) for note in result.notes)
    for work in result.lessons:
        for names, verdict in work.distinct_verdicts:
            body += f"<h2>{' and '.join(names)}</h2>{verdict._repr_html_()}"
        if work.rules:
            body += f"<h2>Rule by rule</h2>{box('plain', '', paragraphs(str(work.rules)))}"
        if work.review:
            body += f"<h2>Design</h2>{work.review._repr_html_()}"
    _write_page(folder / row.page, f"Feedback for {row.student.name}", body)


def write_class_page(path: Path, rows: list[Row], run: Supervisor) -> None:
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        mistakes = {verdict.mistake for verdict in row.result.verdicts.values()}
        for mistake in filter(None, (mistakes | {row.result.status}) - {Status.MARKED}):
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
    verb, _, rest = (_STATUSES.get(mistake) or wording(mistake)[0]).partition(" ")
    if count == 1:
        verb = {"have": "has", "do": "does"}.get(verb, f"{verb}s")
    return f"{count} {verb} {rest}"


def _write_page(path: Path, title: str, body: str) -> None:
    page = fill(
        "grading/reports/page.html",
        style=asset("grading/reports/page.css"),
        title=escape(title),
        body=body,
    )
    path.write_text(page, "utf-8", errors="replace")
