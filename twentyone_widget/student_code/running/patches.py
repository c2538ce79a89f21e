"""Changing what a student's code finds around it, for the length of a block."""

import builtins
import io
import os
import random
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from copy import deepcopy
from functools import cache
from operator import is_
from typing import Any

from twentyone_widget.cards import Card, Deck
from twentyone_widget.cards.java_random import JavaRandom
from twentyone_widget.student_code.reading import Reference, references_from
from twentyone_widget.student_code.running import interrupts

_GAMES = tuple(f"twentyone_widget.{name}" for name in ("cards", "classic", "table", "supplied"))


@contextmanager
def with_chosen_cards(
    draw: Callable[[Deck], Card], shuffle: Callable[[Deck], None]
) -> Iterator[None]:
    """Every deck deals what `draw` gives, whatever its seed, and only tells of its shuffles."""
    supply, real_draw, real_shuffle = Deck.stacked([]), Deck.draw, Deck.shuffle

    def draw_that(deck: Deck) -> Card:
        supply.order, supply.drawn = (draw(deck),), 0
        return real_draw(supply)  # which is what a recording looks for

    every_deck: Any = Deck
    with interrupts.held():
        every_deck.draw, every_deck.shuffle = draw_that, lambda deck: shuffle(deck)
        try:
            yield
        finally:
            every_deck.draw, every_deck.shuffle = real_draw, real_shuffle


@contextmanager
def with_fresh_globals(variables: Iterable[Reference], seed: int) -> Iterator[None]:
    """The block gets copies of these variables, and seeded chance, so a run can be repeated."""
    chance, copies = random.getstate(), dict[int, Any]()
    with interrupts.held(), ExitStack() as undo:
        undo.callback(random.setstate, chance)
        for each in variables:
            undo.callback(each.put, each.value)
            with suppress(Exception):  # an open file, say, has no copy
                each.put(deepcopy(each.value, copies))
        random.seed(seed)
        undo.callback(setattr, JavaRandom, "picker", JavaRandom.picker)
        JavaRandom.picker = picker = random.Random(seed)
        for owner, first in ((random.Random, 1), (random, 0)):
            undo.callback(setattr, owner, "seed", vars(owner)["seed"])
            setattr(owner, "seed", _repeatable(vars(owner)["seed"], first, picker))  # noqa: B010
        yield


def _repeatable(seed: Callable[..., None], place: int, picker: random.Random) -> Any:
    """`seed`, with a number from the picker in place of no seed, or of the time of day."""

    def repeatable(*args: Any, a: Any = None, **_: Any) -> None:
        given = [*args[place:], a][0]
        is_the_time = isinstance(given, int | float) and abs(given - time.time()) < 60
        seed(*args[:place], picker.getrandbits(32) if given is None or is_the_time else given)

    return repeatable


@contextmanager
def swapped(function: object, old: Callable[..., Any], new: Callable[..., Any]) -> Iterator[None]:
    """A student's function finds `new` wherever it holds `old`, or a function of that name."""
    with interrupts.held(), ExitStack() as undo:
        for each in list(references_from(function)):
            if each.value is old or (callable(each.value) and each.name == old.__name__):
                each.put(new)
                undo.callback(each.put, each.value)
        yield


@contextmanager
def without_side_effects(allows_files: bool) -> Iterator[None]:
    """Make our tools raise an error, and likewise the calls that change files or use the network.

    A notebook's old cells are run again to find its program, and that must do no harm.
    """

    def refuse(*_: object, **__: object) -> None:
        raise PermissionError("this statement is no part of the program")

    def open_to_read(file: Any, mode: str = "r", *args: Any, **keywords: Any) -> Any:
        return real_open(file, mode, *args, **keywords) if set(mode) <= set("rbt") else refuse()

    package, real_open = sys.modules["twentyone_widget"], io.open
    patches: list[tuple[Any, str, object]] = [
        (package, tool, refuse) for tool in package.__all__ if tool != "HouseRules"
    ]
    if not allows_files:
        calls = "remove unlink rename replace mkdir rmdir chdir system open"
        patches += [(os, name, refuse) for name in calls.split()]
        patches += [(builtins, "open", open_to_read), (io, "open", open_to_read)]
        patches += [
            (subprocess.Popen, "_execute_child", refuse),
            (socket.socket, "connect", refuse),
        ]
    with ExitStack() as undo:
        for owner, name, new in patches:
            if name in vars(owner):
                undo.callback(setattr, owner, name, vars(owner)[name])
            else:
                undo.callback(delattr, owner, name)
            setattr(owner, name, new)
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
def restoring_games() -> Iterator[None]:
    """Put back what the block replaces in our games or Python's built-ins. What it adds stays."""
    before = [(owner, vars(owner).copy()) for owner in _owners()]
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
    now = vars(owner)
    if all(map(is_, now.values(), names.values())) and len(now) >= len(names):
        return  # as nearly always, and this way of telling is much quicker
    for name, value in names.items():
        if now.get(name) is not value:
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
