"""A student's marks as Gradescope's results.json. It is plain text, since it quotes their code."""

from twentyone_widget.grading.deductions import STRUCTURE_HEADING
from twentyone_widget.grading.marks import FULL_MARK, FileResult, Marks
from twentyone_widget.grading.reports.student_page import how_the_mark_adds_up
from twentyone_widget.grading.settings import Settings
from twentyone_widget.support.display import Feedback

_AS_TEXT = dict.fromkeys(["output_format", "test_output_format", "test_name_format"], "text")


def report(marks: Marks, settings: Settings) -> dict[str, object]:
    """Return the content of results.json. Each file has a test for behaviour and one for design."""
    if marks.mark is None:
        # Gradescope requires a score or a test, so work with no mark gets a test worth nothing.
        reasons = "\n".join(dict.fromkeys(marks.why_no_mark + marks.all_notes))
        advice = "Your work has no mark yet. Fix it and submit again, or tell your teacher."
        test = {
            "name": "No mark yet",
            "score": 0,
            "max_score": 0,
            "status": "failed",
            "output": reasons,
        }
        return {"output": f"{reasons}\n{advice}", "tests": [test], **_AS_TEXT}

    tests = []
    worth = FULL_MARK / len(marks.results)
    for result in marks.results:
        if result.design is None:
            tests.append(_test(result, worth, is_design=False))
        else:
            design_worth = worth * settings.assignment.design_share
            tests.append(_test(result, worth - design_worth, is_design=False))
            tests.append(_test(result, design_worth, is_design=True))
    lines = [
        f"{marks.mark:g} out of 100. {settings.rules_and_weights}",
        *how_the_mark_adds_up(marks),
        *(f"Marked: {file.name}" for file in marks.chosen),
        *marks.all_notes,
    ]
    return {"score": marks.mark, "output": "\n".join(lines), "tests": tests, **_AS_TEXT}


def _test(result: FileResult, worth: float, is_design: bool) -> dict[str, object]:
    """Return the test for one file's behaviour or design, which is out of `worth` marks."""
    paragraphs = []
    for deduction in result.deductions:
        if deduction.is_design == is_design:
            cost = f"-{deduction.marks:g}" if deduction.marks else "this costs no marks"
            explanation = Feedback(deduction.explanation).as_text()
            paragraphs.append(f"{deduction.title} ({cost})\n{explanation}")
    if is_design:
        name = "Design"
        out_of_ten: float = result.design or 0
        paragraphs.append(Feedback(result.sections.get(STRUCTURE_HEADING, [])).as_text())
    else:
        name = "Behaviour"
        out_of_ten = result.behaviour
    if result.is_lesson or not result.file:
        name += f", lesson {result.lesson}"
    return {
        "name": name,
        "score": round(out_of_ten / 10 * worth, 2),
        "max_score": round(worth, 2),
        "output": "\n\n".join(paragraphs) or "We found no problems.",
    }
