"""Lesson 08c: the classes `Player` and `Dealer`, and then the whole table game.

The two classes are checked by the tests in class_tests.toml. The game is checked by playing it.
"""

import ast
import re
import tomllib
from dataclasses import replace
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
from twentyone_widget.checks.games import (
    Behaviour,
    CannotFollow,
    Verdict,
    quoted_log,
    threshold_fault,
)
from twentyone_widget.course import editions
from twentyone_widget.course.games import TableGame, check_result_from
from twentyone_widget.student_code.reading import is_blank, notebook_cell
from twentyone_widget.student_code.running import Guard, Run, program_that_calls
from twentyone_widget.support.display.assets import asset

LESSON = "08c"
PLAYER_METHODS = {"take", "take_hidden", "wants_card"}
DEALER_METHODS = {"draw", "deal"}
# After a crash in a long game, these seeds are searched for a short game that crashes too.
SEEDS_TO_SEARCH = range(1, 250)


@cache
def _given_methods() -> set[str]:
    """Return the methods that the lesson gives complete, as `ast.dump` writes them."""
    return {
        ast.dump(node)
        for code in editions.code_in(editions.for_students(LESSON))
        for node in ast.walk(notebook_cell(code).tree)
        if isinstance(node, ast.FunctionDef) and not is_blank(node)
    }


def class_exercise(name: str) -> GeneralExercise:
    """Return the unmarked exercise for `Player` or `Dealer`, whose cases are test functions."""
    sources = tomllib.loads(asset("course/class_tests.toml"))
    trials = []
    for code in sources[name].split("\n\n"):
        test_name = code.removeprefix("def ").partition("(")[0]
        test = Test(test_name, code.strip(), sources["helpers"])
        trials.append(Attempt(Case((), test=test), Run(), []))
    return GeneralExercise.of(name, trials, LESSON, is_marked=False, given=_given_methods)


class TableGameExercise(Exercise):
    """The whole table game. It makes its own cards, so the marker judges it without a model."""

    def judge(self, function: AnyFunction, seed: int) -> CheckResult:
        game = TableGame(program_that_calls(function))
        result = check_result_from(game.judged_rules, self.name)
        if game.judged_rules.broken and not game.judged_rules.stopped_short:
            # Say only what happened. That is certain, but which rule it breaks may not be.
            result.message = game.judged_rules.broken[0].result.message
        if result:  # the lesson asks for two more things than the homework does
            fault = _seed_fault(function) or threshold_fault(game.driver)
            if not fault:
                return result
            result = CheckResult(False, fault, Symptom.BROKEN_RULE)

        helpers = helpers_of(function)
        for earlier in self.builds_on:
            if earlier.name in helpers and _has_the_lessons_methods(helpers[earlier.name]):
                class_result = earlier.check(helpers[earlier.name])
                if not class_result:
                    message = (
                        f"Your game uses `{earlier.name}`, which is not right yet. "
                        f"Fix `{earlier.name}` first.\n{class_result.message}"
                    )
                    return CheckResult(False, message, Symptom.BROKEN_RULE)

        blank = [f"`{name}`" for name, helper in helpers.items() if is_blank(helper)]
        lines = [f"These have no body yet: {', '.join(blank)}."] if blank else []
        lines += _explain_fault(game, result.message, is_finished=not blank)
        return replace(result, message="\n".join(filter(None, lines)))


class _FailedGame(GeneralExercise):
    """One game of a program that is known to be wrong, in the form that `explain` needs."""

    def compare(self, actual: Attempt, expected: Attempt) -> Difference:
        error = actual.run.error
        return Difference(error.kind if error and not error.lacks_answers else Symptom.BROKEN_RULE)


def _explain_fault(game: TableGame, fault: str, is_finished: bool) -> list[str]:
    """Return what the marker saw, with its cause if a short game shows one.

    A crash is told instead of any other fault, with the lines that ran before it.
    """
    crashes = [rule.result.message for rule in game.judged_rules.broken if rule.result.is_a_crash]
    seeds = SEEDS_TO_SEARCH if crashes else []
    try:
        short_games = (game.driver.play(seed, rounds=3) for seed in seeds)
        crashed = next((played for played in short_games if played.run.error), None)
        played = crashed or game.driver.play(1, rounds=3)
    except CannotFollow:
        return [crashes[0] if crashes else fault]

    exercise = _FailedGame.of(
        "table_game(seed)", [], LESSON, given=_given_methods, has_fresh_globals=True
    )
    actual = attempt_once(game.program.play, Case((played.seed,), tuple(played.typed)))
    difference = exercise.compare(actual, actual)  # there is no model, so it stands in for one
    assert difference and game.program.main
    failure = Failure(game.program.main, actual, actual, difference, start=game.program.play)
    explanation = explain(exercise, failure, ready=[])

    error = actual.run.error
    if error and not error.lacks_answers:
        return [
            f"`table_game({played.seed})` {error.words}",
            explanation.cause,
            explanation.lines_that_ran,
            quoted_log(actual.run.printed),
        ]
    if crashes:
        return [crashes[0]]
    return [fault, explanation.cause if is_finished else "", _rules_kept(game.judged_rules)]


def _rules_kept(behaviour: Behaviour) -> str:
    """Return a list of the rules that are kept so far, unless that is none of them, or all."""
    kept = [f"✓ {rule.words}" for rule in behaviour.having(Verdict.KEPT)]
    if len(kept) in (0, len(behaviour.rules)):
        return ""
    return "\n".join([f"Rules kept so far: {len(kept)} of {len(behaviour.rules)}.", *kept])


def _has_the_lessons_methods(students_class: AnyFunction) -> bool:
    """Check that our tests fit the class, since a student may have designed a different one."""
    methods = vars(students_class)
    return PLAYER_METHODS.issubset(methods) or DEALER_METHODS.issubset(methods)


def _seed_fault(table_game: AnyFunction) -> str:
    """Return a message if the seed does not decide the cards, or else ""."""
    # `play` seeds `random` with the whole number, but gives the game only its last digit. So the
    # game gets the seeds 1, 1 and 2, and finds `random` in a different state each time.
    play = program_that_calls(table_game, lambda number: number % 10).play
    with Guard(play) as guard:
        seed_1, seed_1_again, seed_2 = (
            guard.run(number, answers=["n"] * 20).printed for number in (71, 81, 72)
        )
    if seed_1 != seed_1_again:
        return (
            "`table_game(1)` was called twice, and dealt different cards the second time. "
            "Begin it with `random.seed(seed)`."
        )
    if seed_1 == seed_2 and re.search(r"\d", seed_1):
        return (
            "`table_game(1)` and `table_game(2)` dealt the same cards. "
            "Give the parameter `seed` to `random.seed`."
        )
    return ""
