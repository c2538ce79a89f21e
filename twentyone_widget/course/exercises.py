"""The course's exercises: what each is called, what it must do, and what it is tried on."""

from dataclasses import replace
from functools import cache, partial

from twentyone_widget import supplied
from twentyone_widget.checks.functions import (
    HANDS,
    NUMBER,
    RESULT,
    TRUTH,
    Case,
    Exercise,
    Function,
    Question,
    Rule,
    Step,
    WholeGame,
    careless_games,
    cases,
    classic_games,
    game_under,
)
from twentyone_widget.checks.plans import CLASSIC_GAME, TABLE_GAME
from twentyone_widget.classic import STANDARD, HouseRules, rules
from twentyone_widget.course import cutting, models
from twentyone_widget.course.changes import Change
from twentyone_widget.course.classes import Joined, class_exercise
from twentyone_widget.course.cutting import Cut
from twentyone_widget.course.examples import HAND_VALUE_BUGS, OUTCOME_BUGS, Examples
from twentyone_widget.course.games import PURE, ClassicGame, TableGame
from twentyone_widget.course.outlines import Outline, Plan
from twentyone_widget.course.own import OWN
from twentyone_widget.course.rounds import Round
from twentyone_widget.student_code.running import name_of, nearest, simply_called

SOFT_17 = HouseRules(dealer_hits_soft=True)
NO_PUSH = HouseRules(dealer_hits_soft=True, ties="dealer")


@cache
def under(house: HouseRules) -> WholeGame:
    """The whole game, under a teacher's rules."""
    games = partial(classic_games, house=house)
    return WholeGame("main", "06", game_under(house), games, house=house)


def _change(name: str, house: HouseRules, before: HouseRules, after: HouseRules | None) -> Change:
    game, later = under(house), replace(under(after), name=name) if after else None
    return Change(
        name, "08b", game.model, game.cases, house=house, before=under(before), after=later
    )


def _in_order(*exercises: Exercise) -> dict[str, Exercise]:
    """By name. Each builds on those before it in its own lesson, but for whole games."""
    table: dict[str, Exercise] = {}
    for exercise in exercises:
        earlier = [each for each in table.values() if each.lesson == exercise.lesson]
        helpers = tuple(each for each in earlier if not isinstance(each, WholeGame))
        table[exercise.name] = replace(exercise, builds_on=helpers)
    return table


# fmt: off
EXERCISES = _in_order(
    Outline("outline", "01", models.outline, lambda _: [Case(())], NUMBER, is_marked=False),
    Plan("plan_game", "01", CLASSIC_GAME, is_marked=False),
    Rule("card_value", "02", supplied.card_value, cases.cards, NUMBER),
    Rule("low_total", "02", rules.hard_total, cases.any_hand, NUMBER,
         uses=("card_value",), is_marked=False),
    Rule("hand_value", "02", supplied.hand_value, cases.any_hand, NUMBER, uses=("card_value",)),
    Rule("is_bust", "02", supplied.is_bust, cases.any_hand, TRUTH, uses=("hand_value",)),
    Rule("dealer_should_hit", "03", supplied.dealer_should_hit, cases.any_hand, TRUTH,
         uses=("hand_value",)),
    Rule("outcome", "03", supplied.outcome, cases.showdowns, RESULT,
         uses=("hand_value", "is_bust")),
    Rule("settle", "03", supplied.settle, cases.bets, NUMBER),
    Examples("test_hand_value", "03b", supplied.hand_value, HAND_VALUE_BUGS),
    Examples("test_outcome", "03b", supplied.outcome, OUTCOME_BUGS),
    Rule("deal", "04", supplied.deal, cases.decks, HANDS),
    Step("dealer_turn", "04", supplied.dealer_turn, cases.dealer_turns,
         uses=("dealer_should_hit",)),
    Question("ask_bet", "05", supplied.ask_bet, cases.typed_bets, NUMBER),
    Question("wants_card", "05", supplied.wants_card, cases.yes_and_no, TRUTH),
    Step("player_turn", "05", supplied.player_turn, cases.player_turns, uses=("wants_card",)),
    Step("play_hand", "06", supplied.play_hand, cases.whole_hands, RESULT),
    under(STANDARD),
    Cut("play_bets", "06b", cutting.play_bets, cutting.runs_of_hands, NUMBER),
    Cut("report_bets", "06b", cutting.report_bets, cutting.lists_of_bets),
    WholeGame("untangled", "07", game_under(STANDARD), careless_games, ending_is_open=False),
    Plan("plan_round", "07b", TABLE_GAME),
    Round("play_round", "08", models.play_round, cases.table_rounds),
    _change("soft_17", SOFT_17, before=STANDARD, after=NO_PUSH),
    _change("dealer_wins_ties", NO_PUSH, before=SOFT_17, after=None),
    class_exercise("Player"),
    class_exercise("Dealer"),
    Joined("table_game", "08c"),
    Rule("like_the_dealer", "09", models.like_the_dealer, cases.situations, TRUTH),
    Rule("watchful", "09", models.watchful, cases.situations, TRUTH),
)
# fmt: on
# Those that the panel can run on.
GAME_RULES = {
    name: each for name, each in EXERCISES.items() if name in PURE and isinstance(each, Rule)
}


def is_a_game(exercise: Exercise) -> bool:
    return isinstance(exercise, WholeGame | Round | Joined)


def game_in(exercise: Exercise, function: Function) -> ClassicGame | TableGame | None:
    """Return the whole game that this answer is, if the exercise asks for one."""
    if isinstance(exercise, WholeGame):
        return ClassicGame(simply_called(function), exercise.as_played(function).house)
    if isinstance(exercise, Round):
        return TableGame.one_round(function)
    return TableGame(simply_called(function)) if isinstance(exercise, Joined) else None


def has_design_mark(lesson: str) -> bool:
    return any(each.uses or is_a_game(each) for each in EXERCISES.values() if each.lesson == lesson)


def find(function: object) -> Exercise:
    """The exercise that a function, or a name in quotes, stands for."""
    if not callable(function) and not isinstance(function, str):
        raise ValueError("Give the function itself, such as hand_value, with no ( ) after it.")
    name = function if isinstance(function, str) else name_of(function)
    aliases = [
        key for key, value in getattr(function, "__globals__", {}).items() if value is function
    ]
    for candidate in (name, *aliases):
        if candidate in OWN:
            return OWN[candidate].exercise
        if candidate in EXERCISES:
            return EXERCISES[candidate]
    suggestion = nearest(name, [*OWN, *EXERCISES])
    suggestion = suggestion or f" The exercises are {', '.join(OWN or EXERCISES)}."
    suggestion += " If a cell above has exercise(...) for it, run that first." * bool(OWN)
    raise ValueError(f"No exercise is called {name[:60]}.{suggestion}")
