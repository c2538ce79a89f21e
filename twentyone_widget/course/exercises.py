"""The course's exercises: what each is called, what it must do, and what it is tried on.

Start with the table `EXERCISES`.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial

from twentyone_widget import supplied
from twentyone_widget.checks.functions import (
    BOOLEAN,
    HANDS,
    NUMBER,
    OUTCOME,
    AnyFunction,
    Case,
    Exercise,
    GameExercise,
    PrintingExercise,
    QuestionExercise,
    RuleExercise,
    cases,
    classic_games,
    game_under,
    games_with_bad_answers,
)
from twentyone_widget.checks.plans import CLASSIC_SPEC, TABLE_SPEC
from twentyone_widget.classic import STANDARD, HouseRules, rules
from twentyone_widget.course import cutting, models
from twentyone_widget.course.changes import ChangeExercise
from twentyone_widget.course.classes import TableGameExercise, class_exercise
from twentyone_widget.course.cutting import CuttingExercise
from twentyone_widget.course.examples import HAND_VALUE_BUGS, OUTCOME_BUGS, ExamplesExercise
from twentyone_widget.course.games import PURE_FUNCTIONS, ClassicGame, TableGame
from twentyone_widget.course.plan_exercises import OutlineExercise, PlanExercise
from twentyone_widget.course.table_round import RoundExercise
from twentyone_widget.course.teacher_exercises import TEACHER_EXERCISES
from twentyone_widget.student_code.running import did_you_mean, name_of, program_that_calls

SOFT_17 = HouseRules(dealer_hits_soft=True)
SOFT_17_AND_NO_PUSH = HouseRules(dealer_hits_soft=True, ties="dealer")


@cache
def game_exercise(house: HouseRules) -> GameExercise:
    """Return the exercise `main`, which is the whole classic game, under these rules."""
    games = partial(classic_games, house=house)
    return GameExercise("main", "06", game_under(house), games, house=house)


def _change_exercise(
    name: str, house: HouseRules, before: HouseRules, after: HouseRules | None = None
) -> ChangeExercise:
    """Return the exercise that changes a game from the rules `before` to the rules `house`."""
    game = game_exercise(house)
    return ChangeExercise(
        name,
        "08b",
        game.model,
        game.cases,
        house=house,
        before=game_exercise(before),
        after=replace(game_exercise(after), name=name) if after else None,
    )


def _by_name(*exercises: Exercise) -> dict[str, Exercise]:
    """Return the exercises by name, and tell each which earlier ones in its lesson it builds on.

    A whole classic game is never the helper of another exercise.
    """
    table: dict[str, Exercise] = {}
    for exercise in exercises:
        helpers = tuple(
            earlier
            for earlier in table.values()
            if earlier.lesson == exercise.lesson and not isinstance(earlier, GameExercise)
        )
        table[exercise.name] = replace(exercise, builds_on=helpers)
    return table


EXERCISES = _by_name(
    OutlineExercise("outline", "01", models.outline, lambda _: [Case(())], NUMBER, is_marked=False),
    PlanExercise("plan_game", "01", CLASSIC_SPEC, is_marked=False),
    RuleExercise("card_value", "02", supplied.card_value, cases.cards, NUMBER),
    RuleExercise(
        "low_total",
        "02",
        rules.hard_total,
        cases.any_hand,
        NUMBER,
        uses=("card_value",),
        is_marked=False,
    ),
    RuleExercise(
        "hand_value", "02", supplied.hand_value, cases.any_hand, NUMBER, uses=("card_value",)
    ),
    RuleExercise("is_bust", "02", supplied.is_bust, cases.any_hand, BOOLEAN, uses=("hand_value",)),
    RuleExercise(
        "dealer_should_hit",
        "03",
        supplied.dealer_should_hit,
        cases.any_hand,
        BOOLEAN,
        uses=("hand_value",),
    ),
    RuleExercise(
        "outcome", "03", supplied.outcome, cases.showdowns, OUTCOME, uses=("hand_value", "is_bust")
    ),
    RuleExercise("settle", "03", supplied.settle, cases.bets, NUMBER),
    ExamplesExercise("test_hand_value", "03b", supplied.hand_value, HAND_VALUE_BUGS),
    ExamplesExercise("test_outcome", "03b", supplied.outcome, OUTCOME_BUGS),
    RuleExercise("deal", "04", supplied.deal, cases.decks, HANDS),
    PrintingExercise(
        "dealer_turn", "04", supplied.dealer_turn, cases.dealer_turns, uses=("dealer_should_hit",)
    ),
    QuestionExercise("ask_bet", "05", supplied.ask_bet, cases.typed_bets, NUMBER),
    QuestionExercise("wants_card", "05", supplied.wants_card, cases.yes_and_no, BOOLEAN),
    PrintingExercise(
        "player_turn", "05", supplied.player_turn, cases.player_turns, uses=("wants_card",)
    ),
    PrintingExercise("play_hand", "06", supplied.play_hand, cases.whole_hands, OUTCOME),
    game_exercise(STANDARD),
    CuttingExercise("play_bets", "06b", cutting.play_bets, cutting.play_bets_cases, NUMBER),
    CuttingExercise("report_bets", "06b", cutting.report_bets, cutting.report_bets_cases),
    GameExercise(
        "untangled", "07", game_under(STANDARD), games_with_bad_answers, ending_is_open=False
    ),
    PlanExercise("plan_round", "07b", TABLE_SPEC),
    RoundExercise("play_round", "08", models.play_round, cases.table_rounds),
    _change_exercise("soft_17", SOFT_17, before=STANDARD, after=SOFT_17_AND_NO_PUSH),
    _change_exercise("dealer_wins_ties", SOFT_17_AND_NO_PUSH, before=SOFT_17),
    class_exercise("Player"),
    class_exercise("Dealer"),
    TableGameExercise("table_game", "08c"),
    RuleExercise("like_the_dealer", "09", models.like_the_dealer, cases.situations, BOOLEAN),
    RuleExercise("watchful", "09", models.watchful, cases.situations, BOOLEAN),
)
# The exercises whose functions `play(using=...)` can run on.
PANEL_EXERCISES = {
    name: exercise
    for name, exercise in EXERCISES.items()
    if name in PURE_FUNCTIONS and isinstance(exercise, RuleExercise)
}


def is_a_game(exercise: Exercise) -> bool:
    return isinstance(exercise, GameExercise | RoundExercise | TableGameExercise)


def game_in(exercise: Exercise, function: AnyFunction) -> ClassicGame | TableGame | None:
    """Return the whole game that this answer is, if the exercise asks for one."""
    if isinstance(exercise, GameExercise):
        return ClassicGame(program_that_calls(function), exercise.as_played(function).house)
    if isinstance(exercise, RoundExercise):
        return TableGame.one_round(function)
    if isinstance(exercise, TableGameExercise):
        return TableGame(program_that_calls(function))
    return None


def has_design_mark(exercises: Iterable[Exercise]) -> bool:
    """Check whether a lesson with these exercises has a mark for design."""
    return any(exercise.uses or is_a_game(exercise) for exercise in exercises)


def find_exercise(function: object) -> Exercise:
    """Return the exercise for a function or for its name in quotes, or raise a ValueError."""
    if not callable(function) and not isinstance(function, str):
        raise ValueError("Give the function itself, such as `hand_value`, with no `( )` after it.")
    name = function if isinstance(function, str) else name_of(function)
    # After `is_bust = my_function`, the exercise's name is only an alias of the function.
    notebook_names = getattr(function, "__globals__", {})
    aliases = [alias for alias, value in notebook_names.items() if value is function]
    for candidate in (name, *aliases):
        if candidate in TEACHER_EXERCISES:
            return TEACHER_EXERCISES[candidate].exercise
        if candidate in EXERCISES:
            return EXERCISES[candidate]

    suggestion = did_you_mean(name, [*TEACHER_EXERCISES, *EXERCISES])
    if not suggestion:
        names = ", ".join(f"`{known}`" for known in TEACHER_EXERCISES or EXERCISES)
        suggestion = f" The exercises are {names}."
    if TEACHER_EXERCISES:
        suggestion += " If a cell above has `exercise(...)` for it, run that cell first."
    raise ValueError(f"No exercise is called `{name[:60]}`.{suggestion}")
