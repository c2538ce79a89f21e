"""Changing what a student's code finds around it, for the length of a block."""

import builtins
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from twentyone_widget.cards import Card, Deck
from twentyone_widget.reading import holders
from twentyone_widget.running import interrupts

_GAMES = tuple(f"twentyone_widget.{name}" for name in ("cards", "classic", "table", "supplied"))


@dataclass
class Dealing:
    """What was asked of the decks."""

    drawn: int = 0
    shuffles: list[int] = field(default_factory=list)  # how many cards were out at each
    decks: list[Deck] = field(default_factory=list)  # those that were drawn from


@contextmanager
def stacked(cards: Iterable[Card]) -> Iterator[Dealing]:
    """Every deck deals these cards, whatever its seed and however it is shuffled."""
    supply, dealing = Deck.stacked(cards), Dealing()
    real_draw, real_shuffle = Deck.draw, Deck.shuffle

    def draw(deck: Deck) -> Card:
        if deck not in dealing.decks:
            dealing.decks.append(deck)
        dealing.drawn += 1
        return real_draw(supply)

    def shuffle(deck: Deck) -> None:
        dealing.shuffles.append(dealing.drawn)

    every_deck: Any = Deck
    with interrupts.held():
        every_deck.draw, every_deck.shuffle = draw, shuffle
        try:
            yield dealing
        finally:
            every_deck.draw, every_deck.shuffle = real_draw, real_shuffle


@contextmanager
def swapped(function: object, old: Callable[..., Any], new: Callable[..., Any]) -> Iterator[None]:
    """A student's function finds `new` wherever it holds `old`, or a function of that name."""
    with interrupts.held(), ExitStack() as undo:
        for name, value, put in list(holders(function)):
            if value is old or (callable(value) and name == old.__name__):
                put(new)
                undo.callback(put, value)
        yield


def pretend_kernel(shell: object) -> None:
    """For good: the built-in names that a kernel provides."""
    vars(builtins).update(display=lambda *_, **__: None, get_ipython=lambda: shell)


def silence_tools(result: object, but: Collection[str]) -> None:
    """For good: `check`, `play` and the package's other tools then only give this result."""
    package = sys.modules["twentyone_widget"]
    for tool in set(package.__all__) - set(but):
        setattr(package, tool, lambda *_, **__: result)


@contextmanager
def games_kept() -> Iterator[None]:
    """Put back what the block replaces in our games or Python's built-ins. What it adds stays."""
    before = [(owner, dict(vars(owner))) for owner in _owners()]
    tables = [(table, dict(table)) for table in _tables()]
    depth = sys.getrecursionlimit()
    try:
        yield
    finally:
        vars(builtins).update(before[0][1])  # first, as the next lines use them
        for owner, names in before:
            _put_back(owner, names)
        for table, items in tables:
            table.update(items)
        sys.setrecursionlimit(depth)


def _put_back(owner: object, names: dict[str, Any]) -> None:
    for name, value in names.items():
        if vars(owner).get(name) is not value:
            setattr(owner, name, value)


@cache
def _owners() -> list[object]:
    """The built-ins, and the games' modules and classes."""
    modules = [module for name, module in sys.modules.items() if name.startswith(_GAMES)]
    values = [value for module in modules for value in vars(module).values()]
    classes = {each for each in values if isinstance(each, type)}
    return [builtins, *modules, *(each for each in classes if each.__module__.startswith(_GAMES))]


@cache
def _tables() -> list[dict[object, object]]:
    """Such as each rank's points."""
    named = [pair for owner in _owners() for pair in vars(owner).items()]
    return [value for name, value in named if name.isupper() and isinstance(value, dict)]
