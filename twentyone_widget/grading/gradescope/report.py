"""A student's marks as Gradescope's results.json. It is plain text, since it quotes their code."""

from twentyone_widget.grading.deductions import STRUCTURE
from twentyone_widget.grading.marks import FileResult, Marks
from twentyone_widget.grading.settings import Settings
from twentyone_widget.support.display import Feedback

Test = dict[str, object]
_AS_TEXT = dict.fromkeys(["output_format", "test_output_format", "test_name_format"], "text")


def report(marks: Marks, settings: Settings) -> dict[str, object]:
    """Gradescope requires a score or a test, so work with no mark gets one test, worth nothing."""
    if marks.mark is None:
        reasons = "\n".join(dict.fromkeys(marks.why_no_mark + marks.all_notes))
        test = {"name": "No mark yet", "score": 0, "max_score": 0, "status": "failed"}
        output = f"{reasons}\nThis has no mark yet. Fix it and submit again, or tell your teacher."
        return {"output": output, "tests": [test | {"output": reasons}], **_AS_TEXT}
    tests, worth = [], 100 / len(marks.results)
    for result in marks.results:
        for_design = 0 if result.design is None else worth * settings.assignment.design_share
        tests.append(_test(result, False, worth - for_design))
        if result.design is not None:
            tests.append(_test(result, True, for_design))
    marked = [f"Marked: {file.name}" for file in marks.chosen]
    lines = [f"{marks.mark:g} out of 100. {settings.terms}", *marked, *marks.all_notes]
    return {"score": marks.mark, "output": "\n".join(lines), "tests": tests, **_AS_TEXT}


def _test(result: FileResult, is_design: bool, worth: float) -> Test:
    deductions = [each for each in result.deductions if each.is_design == is_design]
    texts = [
        f"{each.title} (-{each.marks:g})\n{Feedback(each.explanation).as_text()}"
        for each in deductions
    ]
    if is_design:
        texts.append(Feedback(result.sections.get(STRUCTURE, [])).as_text())
    lesson = f", lesson {result.lesson}" if result.is_lesson or not result.file else ""
    out_of_ten = (result.design or 0) if is_design else result.behaviour
    return {
        "name": ("Design" if is_design else "Behaviour") + lesson,
        "score": round(out_of_ten / 10 * worth, 2),
        "max_score": round(worth, 2),
        "output": "\n\n".join(texts) or "No fault was found.",
    }
