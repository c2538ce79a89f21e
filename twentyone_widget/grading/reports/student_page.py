"""A student's feedback: their mark, what to do first, what is right, and their code.

The page, the terminal and a notebook all show the same sections.
"""

from twentyone_widget.grading.deductions import BESIDE_THE_SAMPLE, RIGHT, STRUCTURE
from twentyone_widget.grading.marks import FileResult, Marks
from twentyone_widget.support.display import Feedback, Heading, Part
from twentyone_widget.support.display.assets import render


def student_page(marks: Marks) -> bytes:
    marked = [f"File: {', '.join(file.name for file in marks.chosen)}"] if marks.chosen else []
    page = render(
        "grading/reports/student_page.html",
        marks=marks,
        summary=Feedback([*summary(marks), *marked]),
        sections=sections,
    )
    return page.encode("utf-8", "replace")


def feedback_text(marks: Marks) -> str:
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
    parts: list[Part] = [" ".join(summary(marks))]
    for heading, boxes in sections(marks, marks.results[0]).items():
        parts.append(Heading(heading))
        for box in boxes:
            parts += filter(None, [box.label, *box.parts])
    return parts


def summary(marks: Marks) -> list[str]:
    """Return the marks, the teacher's comment and the notes, with a sentence on each line."""
    if marks.mark is None:
        lines = ["No mark yet: a person has to look at this."]
    else:
        whose = " Your teacher set this mark." if marks.is_set_by_teacher else ""
        lines = [f"Mark: {marks.mark:g} out of 100.{whose}"]
    behaviour = "not judged" if marks.behaviour is None else f"{marks.behaviour:g} out of 10"
    design = "" if marks.design is None else f" Design: {marks.design} out of 10."
    if marks.behaviour is not None or design:
        lines.append(f"Behaviour: {behaviour}.{design}")
    if any(result.is_lesson for result in marks.results):
        lines.append(f"{sum(marks.points.values())} of {len(marks.points)} exercises are right.")
    if marks.comment:
        lines.append(f"From your teacher: {marks.comment}")
    told_below = [result.held for result in marks.results if not result.old_html]
    return lines + [note for note in marks.all_notes if note not in told_below]


def sections(marks: Marks, result: FileResult) -> dict[str, list[Feedback]]:
    """Return the boxes of feedback on one file, by their headings."""
    if result.old_html:
        return {}
    faults, tips = [], []
    if result.held:
        faults.append(Feedback([result.held], "fail", "This could not be marked by running it."))
    for deduction in result.deductions:
        is_told = not deduction.title or any(
            part in result.held for part in deduction.explanation[:1] if isinstance(part, str)
        )
        if is_told:
            continue
        if deduction.marks:
            cost = "" if marks.earned is None else f" (-{deduction.marks:g})"
            faults.append(Feedback(deduction.explanation, "fail", deduction.title + cost))
        else:
            tips.append(Feedback(deduction.explanation, "plain", deduction.title))
    found = {"Do this first": faults[:1], "Then": faults[1:], "These cost no marks": tips}
    for heading in (BESIDE_THE_SAMPLE, RIGHT, STRUCTURE):
        parts = result.sections.get(heading)
        found[heading] = [Feedback(parts, "pass" if heading == RIGHT else "plain")] if parts else []
    return {heading: boxes for heading, boxes in found.items() if boxes}
