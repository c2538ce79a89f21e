"""Marking a whole program as the teacher's homework, from a file or live in a notebook."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from textwrap import dedent
from types import FunctionType
from typing import Any

from twentyone_widget.checks.design import Review
from twentyone_widget.checks.functions import LESSON_SEED, Function, Script, Symptom, Verdict
from twentyone_widget.classic import STANDARD, HouseRules
from twentyone_widget.course.exercises import under
from twentyone_widget.course.games import ClassicGame, JoinedGame, review_by_reading, verdict_from
from twentyone_widget.grading.assignment import Assignment, from_tables
from twentyone_widget.grading.deductions import add_game, add_review, hold_if_zero, weigh
from twentyone_widget.grading.marks import FileResult, Marks
from twentyone_widget.grading.reports.student_page import notebook_feedback
from twentyone_widget.grading.submitted import is_starter
from twentyone_widget.student_code.reading import Program, Source, is_blank, python_cell
from twentyone_widget.student_code.running import like_a_script
from twentyone_widget.support.display import Feedback


@dataclass
class Homework:
    """A program to mark. A file has `files` to read, and a notebook's live `main` has none."""

    main: Function
    files: Program | None
    is_starter: bool

    def mark(
        self,
        result: FileResult,
        assignment: Assignment,
        seed: int,
        restart_clock: Callable[[], object] = lambda: None,
    ) -> tuple[Verdict, Review]:
        """Fill in the result. Return whether the program is wholly right, and its review."""
        game: ClassicGame | JoinedGame
        if assignment.game == "table":
            game = JoinedGame(self.main, self.files)
            verdict = verdict_from(game.found, result.file)
        else:
            game = ClassicGame(self.main, assignment.house, self.files, is_homework=True)
            verdict = self._beside_the_sample(result.file, assignment.house, seed)
        restart_clock()  # the sample's games and the rules' games each get a full time limit
        rules = game.behaviour(verdict).costing(assignment.costs)
        add_game(result, rules, verdict, "", partial(_replay, result.file, assignment.house))
        if not self.is_starter:
            hold_if_zero(result, rules, result.file)

        review = review_by_reading(self.main, self.files) if result.held else game.review()
        add_review(result, review)
        result.behaviour, result.design = rules.score, review.score
        if not result.held:
            weigh(result, assignment.design_share)
        return verdict, review

    def _beside_the_sample(self, name: str, house: HouseRules, seed: int) -> Verdict:
        """Compare whole games with the sample solution's, line by line."""
        sample = replace(under(house), starts_afresh=True)
        if not self.files:
            return sample.check(like_a_script(self.main), seed)
        script = Script(
            name, sample.lesson, sample.model, sample.cases, house=house, starts_afresh=True
        )
        return script.check(self.main, seed)


def _replay(file: str, house: HouseRules, cards: str) -> str:
    program = repr(file) if file.lower().endswith(".py") else "main"
    names, rules = ("play", "") if house == STANDARD else ("HouseRules, play", f", rules={house!r}")
    return (
        "To play it yourself, run this in a notebook:\n"
        f"    from twentyone_widget import {names}\n"
        f'    play(program={program}, deck="{cards}"{rules})'
    )


@dataclass(repr=False)
class HomeworkVerdict(Verdict):
    """What `check` gives for a homework. It shows all that the student's page would say."""

    page: Feedback | None = None

    def feedback(self) -> Feedback:
        return self.page or super().feedback()


def check_homework(main: Function, tables: Mapping[str, Any]) -> Verdict:
    """Mark a notebook's `main` under an assignment, which is given as its file's tables."""
    assignment = from_tables(tables)
    if not isinstance(main, FunctionType):
        raise ValueError("Give check your main function itself, with no ( ) after it.")
    if is_blank(main):
        return Verdict(False, "main is not attempted yet: write its body.", Symptom.NOT_ATTEMPTED)
    try:
        source = Source([python_cell(dedent(inspect.getsource(main)))], is_notebook=False)
    except OSError:
        raise ValueError("The source of main cannot be found. Define it in a cell.") from None
    result, marks = FileResult(assignment.lesson, main.__name__), Marks()
    verdict, _ = Homework(main, None, is_starter(source)).mark(result, assignment, LESSON_SEED)
    marks.set_results([result])
    passed, parts = marks.behaviour == 10, notebook_feedback(marks)
    page = Feedback(parts, "pass", "✓ Passed") if passed else Feedback(parts, "fail", "✗ Not yet")
    return HomeworkVerdict(passed, page.as_text(), None if passed else verdict.mistake, page=page)
