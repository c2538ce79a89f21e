"""The supplied game with some functions replaced, either by house rules or by faulty ones."""

from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

from twentyone_widget import supplied
from twentyone_widget.classic import HouseRules, rules, transcript

AnyFunction = Callable[..., Any]

_GAME_MODULES = (rules.__name__, supplied.__name__)
# The name of each supplied function, by its code object.
SUPPLIED_NAMES = {getattr(supplied, name).__code__: name for name in supplied.__all__}


def variant(house: HouseRules, **replacements: AnyFunction) -> dict[str, AnyFunction]:
    """Return copies of the supplied functions, by name, with some of them replaced.

    The copies share one new set of globals, so they call each other and the replacements.
    """
    names: dict[str, Any] = vars(rules) | vars(supplied)
    for name, value in names.items():
        if isinstance(value, FunctionType) and value.__module__ in _GAME_MODULES:
            names[name] = FunctionType(value.__code__, names, name, value.__defaults__)
    if house.dealer_stands_on != rules.DEALER_STANDS_ON or house.dealer_hits_soft:
        names["dealer_should_hit"] = house.dealer_should_hit
    if house.ties != "push":
        names["outcome"] = house.outcome
    names["ask_bet"] = ask_bet
    names.update(replacements)
    return names


@cache
def game_under(house: HouseRules) -> AnyFunction:
    """Return a `main` that plays by these house rules."""
    return variant(house)["main"]


def ask_bet(bankroll: int) -> int:
    """Ask for a bet as the lessons do. The supplied `ask_bet` also says why it refuses a bet."""
    while True:
        print(transcript.BET_QUESTION.format(bankroll))
        bet = int(input())
        if 0 <= bet <= bankroll:
            return bet
