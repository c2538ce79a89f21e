"""A student's feedback: their marks, each failure, the design, and their code with its findings."""

from html import escape

from twentyone_widget.behaviour import Behaviour
from twentyone_widget.design import Finding
from twentyone_widget.display import box, paragraphs
from twentyone_widget.display.assets import asset, fill
from twentyone_widget.grading.record import Record
from twentyone_widget.grading.work import Work

MOST_LINES = 1000  # of one file

Numbered = list[tuple[int, Finding]]


def page(title: str, body: str) -> bytes:
    style = asset("grading/reports/page.css")
    html = fill("grading/reports/page.html", style=style, title=escape(title), body=body)
    return html.encode("utf-8", "replace")


def student_page(row: Record) -> bytes:
    marked = [f"Marked: {', '.join(row.files)}"] if row.files else []
    top = box("plain", "", paragraphs("\n".join([*row.summary(), *marked, *row.notes])))
    return page(f"Feedback for {row.student}", top + row.html)


def feedback_html(works: list[Work]) -> str:
    return "".join(map(_lesson, works))


def feedback_text(works: list[Work]) -> str:
    parts = [text for work in works for text in (behaviour_text(work), design_text(work))]
    return "\n\n".join(filter(None, parts))


def behaviour_text(work: Work) -> str:
    verdicts = [f"{'ok' if each else 'NOT YET'}: {each}" for _, each in work.distinct_verdicts]
    games = [f"{_whose(name, work)}{game}" for name, game in work.games.items()]
    return "\n\n".join(verdicts + games)


def design_text(work: Work) -> str:
    return "\n\n".join(f"{_whose(name, work)}{each}" for name, each in work.reviews.items())


def _whose(game: str, work: Work) -> str:
    """Where a lesson has two games, each has marks of its own."""
    return f"{game}. " if len(work.games) > 1 else ""


def _lesson(work: Work) -> str:
    html = ""
    for names, verdict in sorted(work.distinct_verdicts, key=lambda pair: pair[1].passed):
        html += f"<h2>{escape(' and '.join(names))}</h2>{verdict._repr_html_()}"
    for name, game in work.games.items():
        html += f"<h2>{escape(_whose(name, work))}Rule by rule: {game.score:g} out of 10</h2>"
        html += _rules(game)
    findings: Numbered = []
    for name, review in work.reviews.items():
        html += f"<h2>{escape(_whose(name, work))}Design</h2>{review._repr_html_()}"
        findings += enumerate(review.findings, 1)
    theirs = {file: code for file, code in work.code.items() if "def " in code or file == work.file}
    html += "<h2>Your code</h2>" if theirs else ""
    return html + "".join(_listing(file, code, findings) for file, code in theirs.items())


def _rules(game: Behaviour) -> str:
    html = ""
    for rule in game.broken:
        html += box("fail", f"✗ {rule.words} (-{rule.cost:g})", paragraphs(rule.failure))
    kept = "\n".join(f"✓ {rule.words}" for rule in game.rules if not rule.failure)
    return html + (box("pass", "", paragraphs(kept)) if kept else "")


def _listing(file: str, code: str, findings: Numbered) -> str:
    lines = []
    for number, line in enumerate(code.splitlines()[:MOST_LINES], start=1):
        own = [(n, each) for n, each in findings if (each.file, each.line) == (file, number)]
        lines.append(f"<li{' class=found' if own else ''}><code>{escape(line[:400])}</code>")
        lines += [f"<p>⚠ {n}. {escape(each.message)}</p>" for n, each in own]
    return f'<h3>{escape(file)}</h3><ol class="code">{"".join(lines)}</ol>'
