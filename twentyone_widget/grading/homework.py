"""Marking a whole program under a teacher's assignment, from a file or live in a notebook."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any

from twentyone_widget.checks.functions import LESSON_SEED, Function, Script, Symptom, Verdict
from twentyone_widget.course.exercises import under
from twentyone_widget.course.games import ClassicGame, JoinedGame, verdict_from
from twentyone_widget.grading.assignment import from_tables
from twentyone_widget.grading.record import Record
from twentyone_widget.grading.reports.student_page import sections
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.work import Work
from twentyone_widget.student_code.reading import Program, is_blank
from twentyone_widget.student_code.running import like_a_script
from twentyone_widget.support.display import Feedback, Heading, Part


def mark_program(
    work: Work,
    main: Function,
    settings: Settings,
    files: Program | None = None,
    restart_clock: Callable[[], object] = lambda: None,
) -> Verdict:
    """Fill in its marks, and say whether it is wholly right. Only a script has `files`."""
    lesson, assignment = settings.lesson(work.lesson), settings.assignment
    name, work.house = lesson.names[-1], assignment.house
    game: ClassicGame | JoinedGame
    if lesson.game == "table":
        game = JoinedGame(main, files)
        verdict = verdict_from(game.found, work.file)
    else:
        game, whole = ClassicGame(main, assignment.house, files, True), under(assignment.house)
        if files:
            whole = Script(work.file, whole.lesson, whole.model, whole.cases, house=whole.house)
        program = main if files else like_a_script(main)
        verdict = replace(whole, starts_afresh=True).check(program, settings.seed)
    restart_clock()  # the check and the rules each have a budget of time, and one step fits one
    work.games[name] = game.behaviour(verdict).costing(assignment.costs)
    work.reviews[name] = game.review()
    work.behaviour, work.design = work.games[name].score, work.reviews[name].score
    return verdict


@dataclass(repr=False)
class Marked(Verdict):
    """A verdict with all that the student's page would say."""

    page: Feedback | None = None

    def feedback(self) -> Feedback:
        return self.page or super().feedback()


def check_homework(main: Function, tables: Mapping[str, Any]) -> Verdict:
    assignment = from_tables(tables)
    if not isinstance(main, FunctionType):
        raise ValueError("Give check your main function itself, with no ( ) after it.")
    if is_blank(main):
        return Verdict(False, "main is not attempted yet: write its body.", Symptom.NOT_ATTEMPTED)
    settings = Settings([assignment.lesson], LESSON_SEED, assignment)
    work, record = Work(assignment.lesson, main.__name__, is_a_program=True), Record()
    verdict = mark_program(work, main, settings)
    work.verdicts = dict.fromkeys(work.games, verdict)
    record.add_up([work], settings)
    parts: list[Part] = [f"{record.mark_line} {record.parts_line}"]
    lost = 0 if record.mark is None else 100 - record.mark
    for section in sections(work, assignment.design_share, lost):
        parts.append(Heading(section.heading))
        parts += [part for box in section.boxes for part in filter(None, [box.label, *box.parts])]
    passed = record.behaviour == 10
    page = Feedback(parts, "pass" if passed else "fail", "✓ Passed" if passed else "✗ Not yet")
    return Marked(passed, page.as_text(), None if passed else verdict.mistake, page=page)
