"""The course's exercises: what each is called, what it must do, and what it is tried on."""

from dataclasses import replace
from functools import cache, partial

from twentyone_widget import supplied, table
from twentyone_widget.checks import (
    HANDS,
    NUMBER,
    RESULT,
    TRUTH,
    Case,
    Exercise,
    Kind,
    Program,
    careless_games,
    cases,
    classic_games,
)
from twentyone_widget.classic import STANDARD, HouseRules, rules
from twentyone_widget.course import cutting, examples, planning
from twentyone_widget.course.changes import CHANGES
from twentyone_widget.reading import Library
from twentyone_widget.running import name_of, nearest

RULE, STEP, GAME, STRATEGY, _ = Kind


def _play_round(cards: list[int]) -> None:
    game = table.Game(name=None, cards=" ".join(map(str, cards)))
    game.deal()
    while game.can_step:
        game.step()
    print(game.transcript, end="")


def _like_the_dealer(total: int, soft: bool, upcard: int) -> bool:
    return total < rules.DEALER_STANDS_ON


def _watchful(total: int, soft: bool, upcard: int) -> bool:
    return total < (18 if soft else 13 if 2 <= upcard <= 6 else 17)


def _outline() -> int:
    """What lesson 01's stubs print when they are called as they should be."""
    for money in (100, 110, 120):
        print(f"  (asking for a bet of up to {money} dollars)")
        print("  (dealing, both turns, and deciding who won)")
        print("  (settling a win of 10 dollars)")
    return money + 10


def _under(house: HouseRules, name: str, lesson: str) -> Exercise:
    games = partial(classic_games, house=house)
    return Exercise(name, lesson, GAME, Program(house).main, games, prints=True, house=house)


def _in_order(*exercises: Exercise) -> dict[str, Exercise]:
    """By name. Each builds on those before it in its own lesson."""
    table: dict[str, Exercise] = {}
    for each in sorted(exercises, key=lambda each: each.lesson):
        earlier = tuple(
            other
            for other in table.values()
            if other.lesson == each.lesson and other.kind is not GAME
        )
        table[each.name] = replace(each, builds_on=earlier)
    return table


EXERCISES = _in_order(
    *cutting.EXERCISES,
    *planning.EXERCISES,
    *examples.EXERCISES,
    *(_under(house, name, "08b") for name, (_, house) in CHANGES.items()),
    Exercise(
        "outline",
        "01",
        STEP,
        _outline,
        lambda _: [Case(())],
        NUMBER,
        prints=True,
        is_marked=False,
        judged_lines="  (",
    ),
    Exercise("card_value", "02", RULE, supplied.card_value, cases.cards, NUMBER),
    Exercise(
        "low_total",
        "02",
        STEP,
        rules.hard_total,
        cases.player_hands,
        NUMBER,
        is_marked=False,
        uses=("card_value",),
    ),
    Exercise(
        "hand_value",
        "02",
        RULE,
        supplied.hand_value,
        cases.player_hands,
        NUMBER,
        uses=("card_value",),
    ),
    Exercise(
        "is_bust", "02", RULE, supplied.is_bust, cases.player_hands, TRUTH, uses=("hand_value",)
    ),
    Exercise(
        "dealer_should_hit",
        "03",
        RULE,
        supplied.dealer_should_hit,
        cases.dealer_hands,
        TRUTH,
        uses=("hand_value",),
    ),
    Exercise(
        "outcome",
        "03",
        RULE,
        supplied.outcome,
        cases.showdowns,
        RESULT,
        uses=("hand_value", "is_bust"),
    ),
    Exercise("settle", "03", RULE, supplied.settle, cases.bets, NUMBER),
    Exercise("deal", "04", STEP, supplied.deal, cases.decks, HANDS),
    Exercise(
        "dealer_turn",
        "04",
        STEP,
        supplied.dealer_turn,
        cases.dealer_turns,
        prints=True,
        uses=("dealer_should_hit",),
    ),
    Exercise("ask_bet", "05", STEP, supplied.ask_bet, cases.typed_bets, NUMBER),
    Exercise("wants_card", "05", STEP, supplied.wants_card, cases.yes_and_no, TRUTH),
    Exercise(
        "player_turn",
        "05",
        STEP,
        supplied.player_turn,
        cases.player_turns,
        prints=True,
        uses=("wants_card",),
    ),
    Exercise("play_hand", "06", STEP, supplied.play_hand, cases.whole_hands, RESULT, prints=True),
    Exercise("main", "06", GAME, supplied.main, classic_games, prints=True),
    Exercise(
        "untangled", "07", GAME, Program().main, careless_games, prints=True, ending_is_open=False
    ),
    Exercise(
        "play_round",
        "08",
        GAME,
        _play_round,
        cases.table_rounds,
        prints=True,
        grows_from_stubs=True,
    ),
    Exercise("like_the_dealer", "09", STRATEGY, _like_the_dealer, cases.situations, TRUTH),
    Exercise("watchful", "09", STRATEGY, _watchful, cases.situations, TRUTH),
)
# What a review needs to know of the functions that a lesson hands a student.
LIBRARY = Library(
    functions={name: EXERCISES[name].parameters for name in supplied.__all__},
    pure=frozenset(name for name, each in EXERCISES.items() if each.kind is RULE),
    giving=frozenset(name for name, each in EXERCISES.items() if each.returns),
    stateful=frozenset({"Deck", "Hand"}),
    callbacks=(["total", "showing"], ["total", "soft", "upcard"]),
)


@cache
def under(house: HouseRules) -> Exercise:
    """The whole game, under a teacher's rules."""
    return EXERCISES["main"] if house == STANDARD else _under(house, "main", "06")


def exercises_of(lesson: str) -> list[str]:
    """The names of a lesson's marked exercises."""
    marked = [exercise for exercise in EXERCISES.values() if exercise.is_marked]
    names = [exercise.name for exercise in marked if exercise.lesson == lesson]
    if not names:
        lessons = ", ".join(sorted({exercise.lesson for exercise in marked}))
        raise ValueError(f"Lesson {lesson[:20]} has no exercises to check. Choose from {lessons}.")
    return names


def find(function: object) -> Exercise:
    """The exercise that a function, or a name in quotes, stands for."""
    if not callable(function) and not isinstance(function, str):
        raise ValueError("Give the function itself, such as hand_value, with no ( ) after it.")
    name = function if isinstance(function, str) else name_of(function)
    aliases = [
        key for key, value in getattr(function, "__globals__", {}).items() if value is function
    ]
    for candidate in (name, *aliases):
        if candidate in EXERCISES:
            return EXERCISES[candidate]
    suggestion = nearest(name, EXERCISES) or f" The exercises are {', '.join(EXERCISES)}."
    raise ValueError(f"No exercise is called {name[:60]}.{suggestion}")
