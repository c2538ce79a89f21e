"""Lesson 08c: the classes `Player` and `Dealer`, and then the whole table game."""

import ast
import re
import tomllib
from dataclasses import dataclass, replace
from functools import cache

from twentyone_widget.checks.functions import (
    AnyFunction,
    Attempt,
    Case,
    CheckResult,
    Difference,
    Exercise,
    Failure,
    GeneralExercise,
    Symptom,
    Test,
    attempt_once,
    helpers_of,
)
from twentyone_widget.checks.functions.causes import explain
from twentyone_widget.checks.games import CannotFollow, quoted_log, threshold_fault
from twentyone_widget.course import editions
from twentyone_widget.course.games import TableGame, check_result_from, rules_kept
from twentyone_widget.student_code.reading import is_blank, notebook_cell
from twentyone_widget.student_code.running import Guard, Run, program_that_calls
from twentyone_widget.support.display.assets import asset

LESSON = "08c"
GAMES_TO_SEARCH = 250  # short ones, for one that crashes as a long one did


@cache
def given() -> set[str]:
    """The methods that the lesson gives whole."""
    cells = [cell for cell in editions.for_students(LESSON)["cells"] if cell["cell_type"] == "code"]
    nodes = [node for cell in cells for node in ast.walk(notebook_cell(cell["source"]).tree)]
    return {ast.dump(e) for e in nodes if isinstance(e, ast.FunctionDef) and not is_blank(e)}


def class_exercise(name: str) -> GeneralExercise:
    """Return the unmarked exercise for `Player` or `Dealer`, which has tests as a teacher's may."""
    texts = tomllib.loads(asset("course/class_tests.toml"))
    codes = texts[name].split("\n\n")
    tests = [Test(code[4 : code.index("(")], code.strip(), texts["helpers"]) for code in codes]
    trials = [Attempt(Case((), test=test), Run(), []) for test in tests]
    return GeneralExercise.of(name, trials, LESSON, is_marked=False, given=given)


class TableGameExercise(Exercise):
    """It makes its own cards, so there is no model to compare it with. A referee judges it."""

    def judge(self, function: AnyFunction, seed: int) -> CheckResult:
        game = TableGame(program_that_calls(function))
        verdict = check_result_from(game.found, self.name)
        if game.found.broken and not game.found.stopped_short:
            # What was seen is sure. Which rule to charge for it is a matter for the marker.
            verdict.message = game.found.broken[0].result.message
        if verdict:  # the homework asks for no more, but the lesson does
            fault = _seed_fault(function) or threshold_fault(game.driver)
            if not fault:
                return verdict
            verdict = CheckResult(False, fault, Symptom.BROKEN_RULE)

        helpers = helpers_of(function)
        for earlier in (each for each in self.builds_on if each.name in helpers):
            first = earlier.check(helpers[earlier.name])
            if not first and _has_the_lessons_shape(helpers[earlier.name]):
                words = f"This uses {earlier.name}, which is not right yet. Start with that one."
                return CheckResult(False, f"{words}\n{first.message}", Symptom.BROKEN_RULE)
        blank = [name for name, helper in helpers.items() if is_blank(helper)]
        lines = [f"These have no body yet: {', '.join(blank)}."] if blank else []
        lines += _with_its_cause(game, verdict.message, is_finished=not blank)
        return replace(verdict, message="\n".join(filter(None, lines)))


@dataclass(frozen=True, eq=False, kw_only=True)
class _FailedGame(GeneralExercise):
    """One game of a program that is known to be wrong, to search for a cause."""

    def compare(self, theirs: Attempt, model: Attempt) -> Difference:
        error = theirs.run.error
        return Difference(error.kind if error and not error.lacks_answers else Symptom.BROKEN_RULE)


def _with_its_cause(game: TableGame, fault: str, is_finished: bool) -> list[str]:
    """Return what the referee saw, and any cause. A crash gets the lines that ran, too."""
    crashes = [e.result.message for e in game.found.broken if e.result.is_a_crash]
    try:
        games = (game.driver.play(n, rounds=3) for n in range(1, GAMES_TO_SEARCH if crashes else 2))
        played = next((each for each in games if each.run.error), None) or game.driver.play(1, 3)
    except CannotFollow:
        return crashes[:1] or [fault]
    case = Case((played.seed,), tuple(played.typed))
    exercise = _FailedGame.of("table_game(seed)", [], LESSON, given=given, has_fresh_globals=True)
    theirs = attempt_once(game.program.play, case)
    difference = exercise.compare(theirs, theirs)
    assert difference and game.program.main
    failure = Failure(game.program.main, theirs, theirs, difference, start=game.program.play)
    found = explain(exercise, failure, ready=[])
    error = theirs.run.error
    if error and not error.lacks_answers:
        what = f"table_game({played.seed}) {error.words}"
        return [what, found.cause, found.lines_that_ran, quoted_log(theirs.run.printed)]
    return crashes[:1] or [fault, found.cause if is_finished else "", rules_kept(game.found)]


def _has_the_lessons_shape(kind: AnyFunction) -> bool:
    """A student may have designed a class of their own, which our tests would not fit."""
    return {"take", "take_hidden", "wants_card"} <= vars(kind).keys() or {"draw", "deal"} <= vars(
        kind
    ).keys()


def _seed_fault(table_game: AnyFunction) -> str:
    """Play a round from the seeds 1, 1 and 2, whatever state `random` was in before."""
    play, logs = program_that_calls(table_game, lambda number: number % 10).play, []
    with Guard(play) as guard:
        for number in (
            71,
            81,
            72,
        ):  # `play` seeds `random` with all of it, and passes the last digit
            logs.append(guard.run(number, answers=["n"] * 20).printed)
    if logs[0] != logs[1]:
        return "table_game(1) dealt other cards the second time. Begin it with random.seed(seed)."
    if logs[0] == logs[2] and re.search(r"\d", logs[0]):
        return "table_game(1) and table_game(2) dealt the same cards. Give random.seed the seed."
    return ""
