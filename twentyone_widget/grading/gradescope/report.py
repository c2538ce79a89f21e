"""A result as Gradescope's results.json. All of it is plain text, since it quotes students."""

from collections.abc import Iterator

from twentyone_widget.grading.marking import Marking
from twentyone_widget.grading.reports import losses
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.work import Work
from twentyone_widget.support.display import Feedback

Test = dict[str, object]


def report(marking: Marking, settings: Settings) -> dict[str, object]:
    """Work that we failed to mark gets no score, so that it is not recorded as a 0."""
    record, worth = marking.record, 100 / len(settings.lessons)
    if record.mark is None:
        lines = [*record.notes, *record.attention, "It has no mark yet. Tell your teacher."]
        return {"output": "\n".join(lines), "output_format": "text"}
    headline = f"{record.mark:g} out of 100. {settings.terms}"
    marked = [f"Marked: {name}" for name in record.files]
    share = settings.assignment.design_share
    return {
        "score": record.mark,
        "output": "\n".join([headline, *marked, *record.notes]),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": [test for work in marking.works for test in _tests(work, worth, share)],
    }


def _tests(work: Work, worth: float, design_share: float) -> Iterator[Test]:
    """A rule's cost comes off a mark that stops at 0, so the rules share one test."""
    for_design = 0 if work.design is None else worth * design_share
    lost = worth * (1 - work.mark(design_share) / 100)
    told: dict[bool, list[str]] = {False: [], True: []}  # by whether it is about design
    for each in losses(work, design_share, lost):
        told[each.is_design].append(f"{each.label}\n{each.feedback.as_text()}".strip())
    structure = [Feedback(each.structure()).as_text() for each in work.reviews.values()]
    where = "" if work.is_a_program else f", lesson {work.lesson}"
    said = told[False] or ["No fault was found."]
    yield _test(f"Behaviour{where}", work.behaviour, worth - for_design, "\n\n".join(said))
    if work.design is not None:
        review = "\n\n".join(told[True] + structure)
        yield _test(f"Design{where}", work.design, for_design, review)


def _test(name: str, out_of_ten: float, worth: float, output: str) -> Test:
    return {
        "name": name,
        "score": round(out_of_ten / 10 * worth, 2),
        "max_score": round(worth, 2),
        "output": output,
    }
