"""Testing a teacher's course by marking it, before it is handed out or used for marks.

The teacher's own answers must earn every point, and the blank edition must earn none.
"""

import re
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from twentyone_widget.course import editions
from twentyone_widget.course.building import BuiltLesson, Course, build_course
from twentyone_widget.grading.marking import mark
from twentyone_widget.grading.marks import Marks
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.submitted_file import SubmittedFile
from twentyone_widget.grading.supervisor import Supervisor

# The order of a set of strings depends on Python's hash seed, so each lesson is marked under
# several. Two orders of a small set are often the same by chance, so a lesson with a set gets more.
HASH_SEEDS = 2
HASH_SEEDS_WITH_A_SET = 8
_MAKES_A_SET = re.compile(r"\b(frozen)?set\b|\{[^{}:\n]*(,| for )[^{}:\n]*\}|\.keys\(\) *[&|^-]")


def proved_course(folder: Path, solutions: bool = True) -> Course:
    """Build a course and test it. Raise a ValueError that says why, if it cannot be used."""
    course = build_course(folder, solutions)
    if course.left_out:
        print(
            f"These are not lessons, and are left out: {', '.join(course.left_out)}",
            file=sys.stderr,
        )
    lessons = [built for built in course.lessons if built.answered and built.lesson.names]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(partial(_test_lessons, lessons), range(HASH_SEEDS_WITH_A_SET)))
    return course


def _test_lessons(lessons: list[BuiltLesson], hash_seed: int) -> None:
    """Mark the teacher's answers under one hash seed. Under the first, mark the blanks too."""
    for built in lessons:
        assert built.answered
        cells = built.answered["cells"]
        code = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
        answers = " ".join(solution[2] for solution in editions.SOLUTION.finditer(code))
        if hash_seed >= HASH_SEEDS and not _MAKES_A_SET.search(answers):
            continue
        settings = Settings([built.lesson.name], hash_seed, course=[built.lesson])
        with Supervisor(settings, hash_seed=hash_seed) as supervisor:
            _require_every_point(built, _mark_notebook(built, built.answered, supervisor), code)
            if hash_seed == 0:
                _require_no_point(built, _mark_notebook(built, built.edition, supervisor))


def _mark_notebook(
    built: BuiltLesson, notebook: editions.Notebook, supervisor: Supervisor
) -> Marks:
    with TemporaryDirectory(prefix="twentyone-") as folder:
        name = built.path.name
        Path(folder, name).write_bytes(editions.as_bytes(notebook))
        marks = Marks(files=[SubmittedFile(Path(folder), name, name)])
        mark(marks, supervisor)
    return marks


def _require_every_point(built: BuiltLesson, marks: Marks, code: str) -> None:
    (result,) = marks.results
    failed = next((exercise for exercise in result.exercises if not exercise.passed), None)
    if failed is None:
        return
    advice = (
        'The marker has only the files that you list, as in exercise(..., files=["words.txt"]).'
    )
    if _MAKES_A_SET.search(code):
        advice += " No result may depend on the order of a set: use sorted(...)."
    lines = [
        f"{built.path}: your own {failed.name} does not earn its point from the marker, so a "
        "right answer would get 0. This is what the marker says:",
        *filter(None, [result.held, failed.message, *result.for_the_teacher]),
        advice,
    ]
    raise ValueError("\n".join(dict.fromkeys(lines)))


def _require_no_point(built: BuiltLesson, marks: Marks) -> None:
    for name, point in marks.points.items():
        if point:
            raise ValueError(
                f"{built.path}: the students' edition earns the point for {name} with no work. "
                "Put more of the answer between ### BEGIN SOLUTION and ### END SOLUTION, or add a "
                "case that the blank gets wrong."
            )
