"""A student's feedback: their mark, what to do first, what is right, and their code."""

from dataclasses import dataclass, replace

from twentyone_widget.checks.design import Finding, shared_out
from twentyone_widget.checks.functions import Symptom
from twentyone_widget.checks.games import Behaviour, Ruling
from twentyone_widget.grading.record import Record
from twentyone_widget.grading.reports.losses import losses
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.work import Work
from twentyone_widget.support.display import Feedback, Part
from twentyone_widget.support.display.assets import render

MOST_LINES = 1000  # of one file
LONGEST_LINE = 400


@dataclass(frozen=True)
class Section:
    heading: str
    boxes: list[Feedback]

    def as_text(self) -> str:
        boxes = ("\n".join(filter(None, [each.label, each.as_text()])) for each in self.boxes)
        return "\n\n".join([f"{self.heading}:", *boxes])


@dataclass(frozen=True)
class ListedLine:
    code: str
    findings: list[Finding]


def student_page(record: Record) -> bytes:
    marked = [f"Marked: {', '.join(record.files)}"] if record.files else []
    marks = Feedback([*record.summary(), *marked, *record.notes])
    page = render("grading/reports/student_page.html", record=record, marks=marks)
    return page.encode("utf-8", "replace")


def add_feedback(record: Record, works: list[Work], settings: Settings) -> None:
    """As HTML and as text. What each lesson loses adds up to what the mark lacks of 100."""
    share = settings.assignment.design_share
    by_lesson = {work.lesson: work for work in works}
    lacking = [100 - by_lesson[n].mark(share) if n in by_lesson else 100 for n in settings.lessons]
    lost = shared_out(0 if record.earned is None else 100 - record.earned, lacking)
    pages: list[str] = []
    texts: list[str] = []
    for lesson, marks in zip(settings.lessons, lost, strict=True):
        work, title = by_lesson.get(lesson), f"Lesson {lesson}" if len(lacking) > 1 else ""
        if work is None and not title:
            continue  # the notes say why
        missing = Feedback(["No work on it could be marked."], "fail", f"Missing (-{marks:g})")
        parts = sections(work, share, marks) if work else [Section("Do this first", [missing])]
        listings = _listings(work) if work else {}
        pages.append(
            render("grading/reports/lesson.html", title=title, sections=parts, listings=listings)
        )
        texts += filter(None, [title, *(each.as_text() for each in parts)])
    record.html, record.text = "".join(pages), "\n\n".join(texts)


def sections(work: Work, design_share: float, lost: float) -> list[Section]:
    boxes = [Feedback([each], "fail", "It could not be followed") for each in work.attention]
    boxes += [replace(each.feedback, label=each.label) for each in losses(work, design_share, lost)]
    structure = [Feedback(parts) for each in work.reviews.values() if (parts := each.structure())]
    found = [
        Section("Do this first", boxes[:1]),
        Section("Then", boxes[1:]),
        Section("Beside the sample solution", _first_differences(work)),
        Section("What is right", _what_is_right(work)),
        Section("Not judged, at no cost", list(filter(None, map(_unseen, work.games.values())))),
        Section("How it is built", structure),
    ]
    return [each for each in found if each.boxes]


def _first_differences(work: Work) -> list[Feedback]:
    """The check types the sample's answers, which only fit a game that has the sample's words."""
    found = []
    for name, game in work.games.items():
        kept = {rule.id for rule in game.having(Ruling.KEPT)}
        has_no_model = work.verdicts[name].mistake == Symptom.BROKEN_RULE
        is_told = has_no_model or any(
            rule.judgement.is_a_crash or rule.id == "other" for rule in game.rules
        )
        if not work.verdicts[name] and "wording" in kept and not is_told and not game.next_step:
            found.append(replace(work.verdicts[name].feedback(), label="", tone="plain"))
    return found


def _what_is_right(work: Work) -> list[Feedback]:
    lines: list[Part] = [f"ok: {each}" for _, each in work.distinct_verdicts if each]
    for name, game in work.games.items():
        whose = f"{name}: " if len(work.games) > 1 else ""
        lines += [f"✓ {whose}{rule.words}" for rule in game.having(Ruling.KEPT)]
    return [Feedback(lines, "pass")] if lines else []


def _unseen(game: Behaviour) -> Feedback | None:
    rules = [rule for rule in game.having(Ruling.NOT_JUDGED) if not rule.judgement.is_charged]
    return Feedback([f"{each.words} {each.judgement.message}" for each in rules]) if rules else None


def _listings(work: Work) -> dict[str, list[ListedLine]]:
    """The program, and each other file or cell that has a function in it."""
    findings = [each for review in work.reviews.values() for each in review.findings]
    return {
        file: _listing(file, code, findings)
        for file, code in work.code.items()
        if "def " in code or file == work.file
    }


def _listing(file: str, code: str, findings: list[Finding]) -> list[ListedLine]:
    lines = []
    for number, line in enumerate(code.splitlines()[:MOST_LINES], start=1):
        own = [each for each in findings if (each.file, each.line) == (file, number)]
        lines.append(ListedLine(line[:LONGEST_LINE], own))
    return lines
