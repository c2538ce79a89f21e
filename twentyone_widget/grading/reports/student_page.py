"""A student's feedback: their marks, each failure, the design, and their code with its findings."""

from dataclasses import dataclass

from twentyone_widget.behaviour import Behaviour
from twentyone_widget.design import Finding
from twentyone_widget.display import Feedback
from twentyone_widget.display.assets import render
from twentyone_widget.grading.record import Record
from twentyone_widget.grading.work import Work

MOST_LINES = 1000  # of one file
LONGEST_LINE = 400

Numbered = list[tuple[int, Finding]]  # as the review numbers them


@dataclass(frozen=True)
class Section:
    heading: str
    boxes: list[Feedback]


@dataclass(frozen=True)
class ListedLine:
    code: str
    findings: Numbered


def student_page(record: Record) -> bytes:
    marked = [f"Marked: {', '.join(record.files)}"] if record.files else []
    marks = Feedback([*record.summary(), *marked, *record.notes])
    page = render("grading/reports/student_page.html", record=record, marks=marks)
    return page.encode("utf-8", "replace")


def feedback_html(works: list[Work]) -> str:
    return "".join(
        render("grading/reports/lesson.html", sections=_sections(work), listings=_listings(work))
        for work in works
    )


def feedback_text(works: list[Work]) -> str:
    parts = []
    for work in works:
        parts += [behaviour_text(work), design_text(work)]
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


def _sections(work: Work) -> list[Section]:
    failures_first = sorted(work.distinct_verdicts, key=lambda pair: pair[1].passed)
    sections = [Section(" and ".join(names), [each.feedback()]) for names, each in failures_first]
    for name, game in work.games.items():
        heading = f"{_whose(name, work)}Rule by rule: {game.score:g} out of 10"
        sections.append(Section(heading, _rule_by_rule(game)))
    for name, review in work.reviews.items():
        sections.append(Section(f"{_whose(name, work)}Design", [review.feedback()]))
    return sections


def _rule_by_rule(game: Behaviour) -> list[Feedback]:
    """A box for each broken rule, and one for all that are kept."""
    boxes = [
        Feedback([rule.failure], "fail", f"✗ {rule.words} (-{rule.cost:g})") for rule in game.broken
    ]
    kept = [f"✓ {rule.words}" for rule in game.rules if not rule.failure]
    if kept:
        boxes.append(Feedback(kept, "pass"))
    return boxes


def _listings(work: Work) -> dict[str, list[ListedLine]]:
    """The program, and each other file or cell that has a function in it."""
    findings: Numbered = []
    for review in work.reviews.values():
        findings += enumerate(review.findings, start=1)
    return {
        file: _listing(file, code, findings)
        for file, code in work.code.items()
        if "def " in code or file == work.file
    }


def _listing(file: str, code: str, findings: Numbered) -> list[ListedLine]:
    lines = []
    for number, line in enumerate(code.splitlines()[:MOST_LINES], start=1):
        own = [(n, each) for n, each in findings if (each.file, each.line) == (file, number)]
        lines.append(ListedLine(line[:LONGEST_LINE], own))
    return lines
