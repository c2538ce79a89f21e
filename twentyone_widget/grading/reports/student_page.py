"""A student's feedback: their marks, each failure, the design, and their code with its findings."""

from dataclasses import replace
from html import escape

from twentyone_widget.assets import asset, fill
from twentyone_widget.checks import Verdict
from twentyone_widget.design import Finding
from twentyone_widget.display import box, paragraphs
from twentyone_widget.grading.reports.row import Row
from twentyone_widget.grading.results import Result, Work

MOST_LINES = 1000  # of one file


def page(title: str, body: str) -> str:
    style = asset("grading/reports/page.css")
    return fill("grading/reports/page.html", style=style, title=escape(title), body=body)


def student_page(row: Row) -> str:
    marked = [f"Marked: {', '.join(row.files)}"] if row.files else []
    top = box("plain", "", paragraphs("\n".join([*row.summary(), *marked, *row.notes])))
    return page(f"Feedback for {row.student}", top + row.html)


def feedback_html(result: Result) -> str:
    return "".join(map(_lesson, result.lessons))


def feedback_text(result: Result) -> str:
    parts: list[object] = []
    for work in result.lessons:
        parts += [f"{'ok' if each else 'NOT YET'}: {each}" for _, each in work.distinct_verdicts]
        parts += filter(None, [work.rules, work.review])
    return "\n\n".join(map(str, parts))


def _lesson(work: Work) -> str:
    html = ""
    for names, verdict in sorted(work.distinct_verdicts, key=lambda pair: pair[1].passed):
        html += f"<h2>{' and '.join(names)}</h2>{_cause_first(verdict)._repr_html_()}"
    if work.rules:
        html += f"<h2>Rule by rule: {work.rules.score:g} out of 10</h2>"
        for rule in work.rules.broken:
            html += box("fail", f"✗ {rule.words} (-{rule.cost:g})", paragraphs(rule.failure))
        kept = "\n".join(f"✓ {rule.words}" for rule in work.rules.rules if not rule.failure)
        html += box("pass", "", paragraphs(kept)) if kept else ""
    findings = work.review.findings if work.review else []
    html += f"<h2>Design</h2>{work.review._repr_html_()}" if work.review else ""
    theirs = {file: code for file, code in work.code.items() if "def " in code or file == work.file}
    html += "<h2>Your code</h2>" if theirs else ""
    return html + "".join(_listing(file, code, findings) for file, code in theirs.items())


def _cause_first(verdict: Verdict) -> Verdict:
    if not verdict.cause or verdict.message.startswith(verdict.cause):
        return verdict
    rest = verdict.message.replace(f"\n{verdict.cause}", "")
    return replace(verdict, message=f"{verdict.cause}\nHow it showed: {rest}")


def _listing(file: str, code: str, findings: list[Finding]) -> str:
    lines = []
    for number, line in enumerate(code.splitlines()[:MOST_LINES], start=1):
        own = [
            (n, each)
            for n, each in enumerate(findings, 1)
            if (each.file, each.line) == (file, number)
        ]
        lines.append(f"<li{' class=found' if own else ''}><code>{escape(line[:400])}</code>")
        lines += [f"<p>⚠ {n}. {escape(each.message)}</p>" for n, each in own]
    return f'<h3>{escape(file)}</h3><ol class="code">{"".join(lines)}</ol>'
