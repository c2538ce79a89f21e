"""The supplied game with some of its functions replaced: by a house rule, or by a faulty one."""

from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

from twentyone_widget import supplied
from twentyone_widget.classic import HouseRules, rules, transcript

AnyFunction = Callable[..., Any]

SUPPLIED = {getattr(supplied, name).__code__: name for name in supplied.__all__}


def variant(house: HouseRules, **parts: AnyFunction) -> dict[str, AnyFunction]:
    """Copies of the supplied functions, by name, that call each other and these parts."""
    names: dict[str, Any] = vars(rules) | vars(supplied)
    for name, value in names.items():
        if isinstance(value, FunctionType) and value.__module__ in (
            rules.__name__,
            names["__name__"],
        ):
            names[name] = FunctionType(value.__code__, names, name, value.__defaults__)
    if house.dealer_stands_on != rules.DEALER_STANDS_ON or house.dealer_hits_soft:
        names["dealer_should_hit"] = house.dealer_should_hit
    if house.ties != "push":
        names["outcome"] = house.outcome
    names["ask_bet"] = ask_bet
    names.update(parts)
    return names


@cache
def game_under(house: HouseRules) -> AnyFunction:
    """`main`, under these rules."""
    return variant(house)["main"]


def ask_bet(bankroll: int) -> int:
    """As the lessons have it. The supplied one also says what is wrong with an answer."""
    while True:
        print(transcript.BET_QUESTION.format(bankroll))
        bet = int(input())
        if 0 <= bet <= bankroll:
            return bet
