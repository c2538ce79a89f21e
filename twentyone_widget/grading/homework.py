"""Marking a whole program as the teacher's homework, from a file or live in a notebook."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from types import FunctionType
from typing import Any

from twentyone_widget.checks.design import Finding, Review, assess
from twentyone_widget.checks.functions import (
    LESSON_SEED,
    AnyFunction,
    CheckResult,
    HomeworkExercise,
    Symptom,
)
from twentyone_widget.classic import STANDARD, HouseRules
from twentyone_widget.course.exercises import game_exercise
from twentyone_widget.course.games import ClassicGame, TableGame, check_result_from, code_of
from twentyone_widget.course.lesson import GAMES
from twentyone_widget.grading.assignment import from_tables
from twentyone_widget.grading.deductions import add_game, add_review, hold_if_zero, weigh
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
    """Fill in the result. Return whether the program is wholly right, and its review."""
    house, source = settings.assignment.house, program.sources.get(result.file)
    is_notebook = source is None or source.is_notebook
    game: ClassicGame | TableGame
    if GAMES[result.lesson] == "table":
        game = TableGame(program)
        verdict = check_result_from(game.found, result.file)
    else:
        game, sample = ClassicGame(program, house, is_homework=True), game_exercise(house)
        script = HomeworkExercise(
            result.file,
            sample.lesson,
            sample.model,
            sample.cases,
            house=house,
            has_fresh_globals=True,
            is_notebook=is_notebook,
        )
        verdict = script.check(program.play, settings.seed)
    restart_clock()  # the sample's games and the rules' games each get a full time limit
    costs = {**settings.costs[game.name], **settings.assignment.costs}
    rules = game.behaviour(verdict).costing(costs)
    if rules.score == 0 and _never_calls_main(program):
        rules = replace(rules, stopped_short=NEVER_CALLED)
    to_play = "main" if is_notebook else repr(result.file)
    add_game(result, rules, verdict, "", partial(_replay, to_play, house))

    if is_starter:
        words = "This is still the starter. Give each job of the game a function of its own."
        review = Review([Finding("no-function", None, 0, words, cost=10)], 0, (), [], False)
    else:
        hold_if_zero(result, rules, result.file)
        review = assess(*code_of(program), is_whole=True) if result.held else game.review()
    add_review(result, review)
    result.behaviour, result.design = rules.score, review.score
    if not result.held:
        weigh(result, settings.assignment.design_share)
    return verdict, review


def _never_calls_main(program: WholeProgram) -> bool:
    """Whether a script has a `main`, and runs to its end without calling it."""
    if program.main or not any(source.defines("main") for source in program.sources.values()):
        return False
    recording = record(program.play, 9, lines=False)
    return not recording.run.error and all(call.name != "main" for call in recording.every(Called))


def _replay(program: str, house: HouseRules, cards: str) -> str:
    """These lines set no name but the package's, so they cannot replace a student's own `play`."""
    rules = "" if house == STANDARD else f", rules=twentyone_widget.{house!r}"
    return (
        "To play it yourself, run this in a notebook:\n"
        "    import twentyone_widget\n"
        f'    twentyone_widget.play(program={program}, deck="{cards}"{rules})'
    )


@dataclass(repr=False)
class HomeworkResult(CheckResult):
    """What `check` gives for a homework. It shows all that the student's page would say."""

    page: Feedback | None = None

    def feedback(self) -> Feedback:
        return self.page or super().feedback()


def check_homework(main: AnyFunction, tables: Mapping[str, Any]) -> CheckResult:
    """Mark a notebook's `main` under an assignment, which is given as its file's tables."""
    assignment = from_tables(tables)
    if not isinstance(main, FunctionType):
        raise ValueError("Give check your main function itself, with no ( ) after it.")
    if is_blank(main):
        return CheckResult(
            False, "main is not attempted yet: write its body.", Symptom.NOT_ATTEMPTED
        )
    program = program_of(main)
    result, marks = FileResult(assignment.lesson, "main"), Marks()
    starter = bool(program.sources) and all(map(is_starter, program.sources.values()))
    verdict, _ = mark_homework(
        result, program, Settings([result.lesson], LESSON_SEED, assignment), starter
    )
    marks.set_results([result])
    passed, parts = marks.behaviour == 10, notebook_feedback(marks)
    page = Feedback(parts, "pass", "✓ Passed") if passed else Feedback(parts, "fail", "✗ Not yet")
    return HomeworkResult(passed, page.as_text(), None if passed else verdict.mistake, page=page)
