"""`hint` and `solution`."""

import ast
import sys
import tomllib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from twentyone_widget.checks.functions import Exercise
from twentyone_widget.course import editions
from twentyone_widget.course.exercises import EXERCISES, find_exercise
from twentyone_widget.course.teacher_exercises import TEACHER_EXERCISES
from twentyone_widget.student_code.running import name_of
from twentyone_widget.support.display import Code, Feedback, Heading, Shown

_asked: Counter[str] = Counter()


@dataclass(repr=False)
class Note(Shown):
    title: str
    text: str
    is_code: bool = False

    def feedback(self) -> Feedback:
        if self.is_code:
            return Feedback([Code(f"# {self.title}\n{self.text}")])
        return Feedback([Heading(self.title), self.text])


def hint(function: object) -> Note:
    """The next hint for an exercise. After the last, they start again."""
    name = function if isinstance(function, str) else name_of(function)
    try:
        name = (
            name if name in _hints() else find_exercise(function).name
        )  # an extension has only hints
    except ValueError as error:
        return Note("No hint", str(error)).show()
    hints = _hints()[name]
    if not hints:
        return Note("No hint", f"Your teacher gave no hints for {name}.").show()
    number = _asked[name] % len(hints) + 1
    _asked[name] += 1
    # A teacher can hand out lessons that do not import solution.
    has_solution = (
        name in EXERCISES.keys() - TEACHER_EXERCISES
        and sys._getframe(1).f_globals.get("solution") is solution
    )
    last = f"Next is solution({name})." if has_solution else "That is the last hint."
    more = "Run this again for another." if number < len(hints) else last
    return Note(f"Hint {number} of {len(hints)} for {name}", f"{hints[number - 1]}\n{more}").show()


def solution(function: object) -> Note:
    """The answer to an exercise, as it stands in the worked notebook."""
    try:
        exercise = find_exercise(function)
    except ValueError as error:
        return Note("No solution", str(error)).show()
    if exercise.name in TEACHER_EXERCISES:
        return Note("No solution", f"Only your teacher has the answer to {exercise.name}.").show()
    return Note(f"One way to write {exercise.name}", worked_source(exercise), is_code=True).show()


def _hints() -> dict[str, list[str]]:
    files = (Path(__file__).parent / "advice").glob("*.toml")
    ours = dict(pair for file in files for pair in tomllib.loads(file.read_text("utf-8")).items())
    return ours | {name: list(each.hints) for name, each in TEACHER_EXERCISES.items()}


def worked_source(exercise: Exercise) -> str:
    """As it stands at its last check, after those of its helpers that are not marked themselves."""
    cells = editions.worked(exercise.lesson)["cells"]
    codes = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    last = max(place for place, code in enumerate(codes) if f"check({exercise.name})" in code)
    sources = {}
    for marked_up in codes[: last + 1]:
        code = editions.SOLUTION.sub(lambda found: found[2].rstrip(), marked_up)
        for node in ast.parse(code).body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                sources[node.name] = ast.get_source_segment(code, node) or ""
            elif isinstance(node, ast.Import):
                sources[node.names[0].name] = ast.unparse(node)
    checked = {each.name for each in exercise.builds_on if each.is_marked}
    needed = [exercise.name]
    for name in needed:
        used = {
            node.id for node in ast.walk(ast.parse(sources[name])) if isinstance(node, ast.Name)
        }
        needed += sorted((used & sources.keys()) - {*needed, *checked})
    helpers = [source for name, source in sources.items() if name in needed[1:]]
    return "\n\n\n".join([*helpers, sources[exercise.name]])
