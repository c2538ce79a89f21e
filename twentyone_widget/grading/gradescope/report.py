"""A result as Gradescope's results.json. All of it is plain text, since it quotes students."""

from collections.abc import Iterator

from twentyone_widget.course.assignment import Assignment
from twentyone_widget.grading.results import Result, Work

Test = dict[str, object]


def report(result: Result, lessons: list[str], assignment: Assignment) -> dict[str, object]:
    mark = result.mark(len(lessons), assignment.design_share)
    marked = [f"Marked: {path.name}" for path in result.paths]
    tests = [
        test
        for work in result.lessons
        for test in _tests(work, 100 / len(lessons), assignment.design_share)
    ]
    return {
        "score": mark,
        "output": "\n".join([f"{mark:g} out of 100. {assignment}", *marked, *result.notes]),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": tests,
    }


def _tests(work: Work, worth: float, design_share: float) -> Iterator[Test]:
    """A rule's cost comes off a mark that stops at 0, so the rules share one test."""
    share = 0 if work.design is None else design_share
    verdicts = [f"{'ok' if each else 'NOT YET'}: {each}" for _, each in work.distinct_verdicts]
    behaviour = "\n\n".join([str(work.rules), *verdicts] if work.rules else verdicts)
    yield _test(f"Behaviour, lesson {work.lesson}", work.behaviour, worth * (1 - share), behaviour)
    if work.design is not None:
        review = str(work.review or "There was no game of your own to review.")
        yield _test(f"Design, lesson {work.lesson}", work.design, worth * share, review)


def _test(name: str, out_of_ten: float, worth: float, output: str) -> Test:
    return {
        "name": name,
        "score": round(out_of_ten / 10 * worth, 2),
        "max_score": round(worth, 2),
        "output": output,
    }
