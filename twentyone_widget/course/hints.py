"""`hint`, which reads hints.toml, and `solution`, which reads the worked notebooks."""

import ast
import sys
import tomllib
from collections import Counter
from dataclasses import dataclass

from twentyone_widget.checks.functions import Exercise
from twentyone_widget.course import editions
from twentyone_widget.course.exercises import EXERCISES, find_exercise
from twentyone_widget.course.teacher_exercises import TEACHER_EXERCISES
from twentyone_widget.student_code.running import name_of
from twentyone_widget.support.display import Code, Feedback, Heading, Shown
from twentyone_widget.support.display.assets import asset

_times_asked: Counter[str] = Counter()


@dataclass(repr=False)
class Note(Shown):
    """The result of `hint` or `solution`."""

    title: str
    text: str
    is_code: bool = False

    def feedback(self) -> Feedback:
        if self.is_code:
            return Feedback([Code(f"# {self.title}\n{self.text}")])
        return Feedback([Heading(self.title), self.text])


def hint(function: object) -> Note:
    """Show the next hint for an exercise. After the last hint, the first one comes again."""
    our_hints = tomllib.loads(asset("course/hints.toml"))
    name = function if isinstance(function, str) else name_of(function)
    if name not in our_hints:  # `play_with_me` has hints, although it is not an exercise
        try:
            name = find_exercise(function).name
        except ValueError as error:
            return Note("No hint", str(error)).show()
    is_teachers = name in TEACHER_EXERCISES
    hints = TEACHER_EXERCISES[name].hints if is_teachers else our_hints[name]
    if not hints:
        return Note("No hint", f"Your teacher gave no hints for `{name}`.").show()

    number = _times_asked[name] % len(hints) + 1
    _times_asked[name] += 1
    # A teacher can hand out lessons that do not import `solution`.
    imports_solution = sys._getframe(1).f_globals.get("solution") is solution
    if number < len(hints):
        next_step = "Run this cell again for another hint."
    elif imports_solution and name in EXERCISES and not is_teachers:
        next_step = f"That is the last hint. To see an answer, run `solution({name})`."
    else:
        next_step = "That is the last hint."
    title = f"Hint {number} of {len(hints)} for {name}"
    return Note(title, f"{hints[number - 1]}\n{next_step}").show()


def solution(function: object) -> Note:
    """Show the worked notebook's answer to an exercise."""
    try:
        exercise = find_exercise(function)
    except ValueError as error:
        return Note("No solution", str(error)).show()
    if exercise.name in TEACHER_EXERCISES:
        return Note("No solution", f"Only your teacher has the answer to `{exercise.name}`.").show()
    return Note(f"One way to write {exercise.name}", worked_source(exercise), is_code=True).show()


def worked_source(exercise: Exercise) -> str:
    """Return the code of the worked answer, below the imports and helpers that it needs.

    A helper that is a marked exercise itself is left out, so that its answer is not shown too.
    """
    sources = _worked_definitions(exercise)
    marked_helpers = {helper.name for helper in exercise.builds_on if helper.is_marked}
    needed = [exercise.name]
    for name in needed:  # the list grows, so the helpers of helpers are found too
        nodes = ast.walk(ast.parse(sources[name]))
        used = {node.id for node in nodes if isinstance(node, ast.Name) and node.id in sources}
        needed += used.difference(needed, marked_helpers)
    helpers = [source for name, source in sources.items() if name in needed[1:]]
    return "\n\n\n".join([*helpers, sources[exercise.name]])


def _worked_definitions(exercise: Exercise) -> dict[str, str]:
    """Return the code of each def, class and import at the exercise's last check, by name."""
    cells = editions.code_in(editions.worked(exercise.lesson))
    while f"check({exercise.name})" not in cells[-1]:
        cells.pop()
    sources = {}
    for cell in cells:
        code = editions.SOLUTION.sub(lambda match: match[2].rstrip(), cell)
        for node in ast.parse(code).body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                sources[node.name] = ast.get_source_segment(code, node) or ""
            elif isinstance(node, ast.Import):
                sources[node.names[0].name] = ast.unparse(node)
    return sources
