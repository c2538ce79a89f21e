"""Marking a whole program as the teacher's homework.

`mark_homework` does the marking. A worker calls it for a file, and `check_homework` calls it in a
student's own notebook, so that both give the same mark.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from types import FunctionType
from typing import Any

from twentyone_widget.checks.design import Finding, Review, review_functions
from twentyone_widget.checks.functions import (
    LESSON_SEED,
    AnyFunction,
    CheckResult,
    HomeworkExercise,
    Symptom,
)
from twentyone_widget.checks.games import SECONDS_PER_PROGRAM
from twentyone_widget.classic import STANDARD, HouseRules
from twentyone_widget.course.exercises import game_exercise
from twentyone_widget.course.games import (
    ClassicGame,
    TableGame,
    check_result_from,
    read_whole_program,
)
from twentyone_widget.course.lesson import GAME_OF_LESSON
from twentyone_widget.grading.assignment import assignment_from_tables
from twentyone_widget.grading.deductions import (
    add_game,
    add_review,
    hold_if_unmarkable,
    scale_deductions,
)
from twentyone_widget.grading.marks import FileResult, Marks
from twentyone_widget.grading.reports.student_page import notebook_feedback
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.submitted_file import is_starter
from twentyone_widget.student_code.reading import is_blank
from twentyone_widget.student_code.running import Called, WholeProgram, program_of, record
from twentyone_widget.support.display import Feedback

NEVER_CALLED = (
    "Your program defines `main`, but never calls it. End the file with these lines:\n"
    '    if __name__ == "__main__":\n'
    "        main(int(sys.argv[1]) if len(sys.argv) > 1 else None)"
)


def mark_homework(
    result: FileResult,
    program: WholeProgram,
    settings: Settings,
    is_starter: bool,
    restart_clock: Callable[[], object] = lambda: None,
) -> tuple[CheckResult, Review]:
    """Fill in `result`. Return the check of the whole program, and the review of its design."""
    house = settings.assignment.house
    source = program.sources.get(result.file)
    is_notebook = source is None or source.is_notebook
    game: ClassicGame | TableGame
    if GAME_OF_LESSON[result.lesson] == "table":
        game = TableGame(program)
        check_result = check_result_from(game.judged_rules, result.file)
    else:
        game = ClassicGame(program, house, is_homework=True)
        sample = game_exercise(house)
        sample_check = HomeworkExercise(
            result.file,
            sample.lesson,
            sample.model,
            sample.cases,
            house=house,
            has_fresh_globals=True,
            seconds_for_all_cases=SECONDS_PER_PROGRAM,
            is_notebook=is_notebook,
        )
        check_result = sample_check.check(program.play, settings.seed)
    restart_clock()  # the sample's games and the rules' games each get a full time limit
    costs = {**settings.costs[game.name], **settings.assignment.costs}
    behaviour = game.behaviour(check_result).costing(costs)
    if behaviour.score == 0 and _never_calls_main(program):
        behaviour = replace(behaviour, stopped_short=NEVER_CALLED)
    program_argument = "main" if is_notebook else repr(result.file)
    add_game(result, behaviour, check_result, "", partial(_how_to_replay, program_argument, house))

    if is_starter:
        message = "This is still the starter code. Give each job of the game a function of its own."
        review = Review([Finding("no-function", None, 0, message, cost=10)], 0, (), [], False)
    else:
        hold_if_unmarkable(result, behaviour, result.file)
        # Held work gets its design mark by reading alone.
        review = (
            review_functions(*read_whole_program(program), is_whole=True)
            if result.held
            else game.review()
        )
    add_review(result, review)
    result.behaviour = behaviour.score
    result.design = review.score
    if not result.held:
        scale_deductions(result, settings.assignment.design_share)
    return check_result, review


def _never_calls_main(program: WholeProgram) -> bool:
    """Return whether a script has a `main`, and runs to its end without calling it."""
    if program.main or not any(source.defines("main") for source in program.sources.values()):
        return False
    recording = record(program.play, 9, lines=False)
    return not recording.run.error and all(call.name != "main" for call in recording.every(Called))


def _how_to_replay(program: str, house: HouseRules, cards: str) -> str:
    """Return the instructions for playing the program with these cards.

    They import only the package's name, so they cannot replace a student's own `play`.
    """
    rules = "" if house == STANDARD else f", rules=twentyone_widget.{house!r}"
    return (
        "To play it yourself, run this in a notebook:\n"
        "    import twentyone_widget\n"
        f'    twentyone_widget.play(program={program}, deck="{cards}"{rules})'
    )


@dataclass(repr=False)
class HomeworkResult(CheckResult):
    """What `check` returns for a homework. It shows all that the student's page would say."""

    page: Feedback | None = None

    def feedback(self) -> Feedback:
        return self.page or super().feedback()


def check_homework(main: AnyFunction, tables: Mapping[str, Any]) -> CheckResult:
    """Mark a notebook's `main` under an assignment, which is given as its file's tables."""
    assignment = assignment_from_tables(tables)
    if not isinstance(main, FunctionType):
        raise ValueError("Give `check` your `main` function itself, with no `()` after its name.")
    if is_blank(main):
        message = "`main` is not attempted yet: write its body."
        return CheckResult(False, message, Symptom.NOT_ATTEMPTED)
    program = program_of(main)
    result = FileResult(assignment.lesson, "main")
    settings = Settings([result.lesson], LESSON_SEED, assignment)
    is_only_starter = bool(program.sources) and all(map(is_starter, program.sources.values()))
    check_result, _ = mark_homework(result, program, settings, is_only_starter)
    marks = Marks()
    marks.set_results([result])
    if marks.behaviour == 10:
        page = Feedback(notebook_feedback(marks), "pass", "✓ Passed")
        return HomeworkResult(True, page.as_text(), page=page)
    page = Feedback(notebook_feedback(marks), "fail", "✗ Not yet")
    return HomeworkResult(False, page.as_text(), check_result.mistake, page=page)
