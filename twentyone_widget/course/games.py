"""A student's whole game, classic or table: its marks for behaviour and for design."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from types import FunctionType
from typing import Any

from twentyone_widget import supplied
from twentyone_widget.behaviour import (
    Behaviour,
    Rule,
    map_classic,
    map_table,
    mark_classic,
    mark_table,
)
from twentyone_widget.checks import Verdict
from twentyone_widget.classic import HouseRules
from twentyone_widget.design import Review, assess, in_use
from twentyone_widget.reading import TOP_LEVEL, Library, Program, from_function

Game = Callable[..., Any]

PURE = ("card_value", "hand_value", "is_bust", "dealer_should_hit", "outcome", "settle")
_SIGNATURES = {name: inspect.signature(getattr(supplied, name)) for name in supplied.__all__}
# What a review needs to know of the functions that a lesson hands a student.
LIBRARY = Library(
    functions={name: list(each.parameters) for name, each in _SIGNATURES.items()},
    pure=frozenset(PURE),
    giving=frozenset(name for name, each in _SIGNATURES.items() if each.return_annotation),
    stateful=frozenset({"Deck", "Hand"}),
    callbacks=(["total", "showing"], ["total", "soft", "upcard"]),
)


def behaviour_of(
    game: Game, house: HouseRules, verdict: Verdict, own_work: bool = False
) -> Behaviour:
    """Rule by rule. What only the exercise's own cases catch is one more item."""
    found = mark_table(game) if _is_table(game) else mark_classic(game, house, own_work)
    if verdict.mistake == "borrowed":
        return Behaviour([replace(rule, failure=verdict.message, cost=2) for rule in found.rules])
    if verdict or found.broken:
        return found
    other = Rule(
        "other", "Rarer hands and longer games are right too.", verdict.message.split("\n")[0]
    )
    return Behaviour([*found.rules, other])


def review_game(game: Game, house: HouseRules, files: Program | None = None) -> Review:
    """The design of the code that runs. A script comes with its `files`, and is all own work."""
    if not _is_table(game) and not _takes_one_argument(game):
        raise ValueError("run=True plays a whole game, so give main(seed) or play_round(cards).")
    seen = map_table(game) if _is_table(game) else map_classic(game, house)
    if files is None:
        if not isinstance(game, FunctionType):
            raise ValueError("The game must be a function, written with def.")
        program, root = from_function(game, LIBRARY)
        functions = program.reached([root])
    else:
        program, functions = files, [each for each in in_use(files) if each.name == TOP_LEVEL]
        functions += files.functions.values()
    ran = [each for each in functions if each.name.partition(" (in ")[0] in {*seen.ran, TOP_LEVEL}]
    return assess(program, ran, seen.jobs, own_work=files is not None)


def _is_table(game: Game) -> bool:
    is_the_exercise = getattr(game, "__globals__", {}).get("play_round") is game
    return is_the_exercise or [*inspect.signature(game).parameters] == ["cards"]


def _takes_one_argument(game: Game) -> bool:
    try:
        inspect.signature(game).bind(0)
    except TypeError:
        return game.__name__ in ("main", "untangled")
    return True
