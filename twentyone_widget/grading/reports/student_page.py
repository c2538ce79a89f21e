"""A student's feedback: their mark, what to do first, what is right, and their code.

The page, the terminal and a notebook all show the same `summary` and the same `sections`.
"""

from twentyone_widget.grading.deductions import RIGHT_HEADING, SAMPLE_HEADING, STRUCTURE_HEADING
from twentyone_widget.grading.marks import FULL_MARK, Deduction, FileResult, Marks
from twentyone_widget.support.display import Feedback, Heading, Part
from twentyone_widget.support.display.assets import render


def student_page(marks: Marks) -> bytes:
    """Return the feedback as a web page, which also shows the student's code."""
    lines = summary(marks)
    if marks.chosen:
        lines.append(f"File: {', '.join(file.name for file in marks.chosen)}")
    page = render(
        "grading/reports/student_page.html", marks=marks, summary=Feedback(lines), sections=sections
    )
    return page.encode("utf-8", "replace")


def feedback_text(marks: Marks) -> str:
    """Return the feedback as plain text, for a terminal or the top of a student's file."""
    paragraphs = ["\n".join(summary(marks))]
    for result in marks.results:
        if len(marks.results) > 1:
            paragraphs.append(f"Lesson {result.lesson}")
        for heading, boxes in sections(marks, result).items():
            paragraphs.append(f"{heading}:")
            paragraphs += [f"{box.label}\n{box.as_text()}".strip("\n") for box in boxes]
        paragraphs.append(result.old_text)
    return "\n\n".join(filter(None, paragraphs))


def notebook_feedback(marks: Marks) -> list[Part]:
    """Return the feedback on one file as the parts of a single box, for `check` in a notebook."""
    parts: list[Part] = [*summary(marks)]
    for heading, boxes in sections(marks, marks.results[0]).items():
        parts.append(Heading(heading))
        for box in boxes:
            parts += filter(None, [box.label, *box.parts])
    return parts


def summary(marks: Marks) -> list[str]:
    """Return the lines at the top of the feedback: the marks, the teacher's comment and notes."""
    if marks.mark is None:
        lines = ["No mark yet: your teacher needs to look at this work."]
    elif marks.is_set_by_teacher:
        lines = [f"Mark: {marks.mark:g} out of 100. Your teacher set this mark."]
    else:
        lines = [f"Mark: {marks.mark:g} out of 100."]
    behaviour = "not judged" if marks.behaviour is None else f"{marks.behaviour:g} out of 10"
    design = "" if marks.design is None else f" Design: {marks.design} out of 10."
    if marks.behaviour is not None or design:
        lines.append(f"Behaviour: {behaviour}.{design}")
    if any(result.is_lesson for result in marks.results):
        lines.append(f"{sum(marks.points.values())} of {len(marks.points)} exercises are right.")
    lines += how_the_mark_adds_up(marks)
    if marks.comment:
        lines.append(f"From your teacher: {marks.comment}")
    shown_below = [result.held for result in marks.results if not result.old_html]
    return lines + [note for note in marks.all_notes if note not in shown_below]


def how_the_mark_adds_up(marks: Marks) -> list[str]:
    """Return lines that explain the costs and show the sum, or no lines if no cost is shown."""
    # A deduction from an earlier release has no title. That release's own page explains the loss.
    costs = [
        deduction.marks for deduction in marks.deductions if deduction.marks and deduction.title
    ]
    if not costs or marks.earned is None:
        return []
    subtraction = " - ".join(f"{number:g}" for number in [FULL_MARK, *costs])
    label = "Your mark is" if marks.mark == marks.earned else "Our own checks gave"
    return [
        "You start with 100 marks. "
        "The number in brackets after a problem shows how many marks you lost for it.",
        f"{label} {subtraction} = {marks.earned:g}.",
    ]


def sections(marks: Marks, result: FileResult) -> dict[str, list[Feedback]]:
    """Return the boxes of feedback on one file, by their headings."""
    if result.old_html:
        return {}
    problems, tips = [], []
    if result.held:
        problems.append(Feedback([result.held], "fail", "We could not mark this by running it."))
    for deduction in result.deductions:
        if not deduction.title or _repeats_why_held(deduction, result):
            continue
        if deduction.marks:
            cost = "" if marks.earned is None else f" (-{deduction.marks:g})"
            problems.append(Feedback(deduction.explanation, "fail", deduction.title + cost))
        else:
            tips.append(Feedback(deduction.explanation, "plain", deduction.title))
    by_heading = {
        "Do this first": problems[:1],
        "Then do this": problems[1:],
        "These cost no marks": tips,
    }
    for heading in (SAMPLE_HEADING, RIGHT_HEADING, STRUCTURE_HEADING):
        parts = result.sections.get(heading)
        if parts:
            by_heading[heading] = [Feedback(parts, "pass" if heading == RIGHT_HEADING else "plain")]
    return {heading: boxes for heading, boxes in by_heading.items() if boxes}


def _repeats_why_held(deduction: Deduction, result: FileResult) -> bool:
    match deduction.explanation:
        case [str(first_part), *_] if result.held:
            return first_part in result.held
    return False
