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

_GAME_MODULES = tuple(
    f"twentyone_widget.{name}" for name in ("cards", "classic", "table", "supplied")
)
_OS_CALLS_WITH_EFFECTS = (
    "remove",
    "unlink",
    "rename",
    "replace",
    "mkdir",
    "rmdir",
    "chdir",
    "system",
    "open",
)


def patch(undo: ExitStack, owner: object, name: str, new: object) -> None:
    """Set an attribute of a module or a class, until `undo` closes."""
    if name in vars(owner):
        undo.callback(setattr, owner, name, vars(owner)[name])
    else:
        undo.callback(delattr, owner, name)
    setattr(owner, name, new)


@contextmanager
def with_chosen_cards(
    draw: Callable[[Deck], Card], shuffle: Callable[[Deck], None]
) -> Iterator[None]:
    """Make every deck deal what `draw` returns, and call `shuffle` in place of shuffling."""
    one_card_deck = Deck.stacked([])
    real_draw = Deck.draw

    def draw_chosen_card(deck: Deck) -> Card:
        # A recording looks for the real `draw`, so the card must pass through it.
        one_card_deck.order = (draw(deck),)
        one_card_deck.drawn = 0
        return real_draw(one_card_deck)

    with interrupts.postponed(), ExitStack() as undo:
        patch(undo, Deck, "draw", draw_chosen_card)
        # `shuffle` may be a bound method, which would not be given the deck.
        patch(undo, Deck, "shuffle", lambda deck: shuffle(deck))
        yield


@contextmanager
def with_fresh_globals(variables: Iterable[Reference], seed: int) -> Iterator[None]:
    """Give the block copies of these variables and seeded random numbers, so that it repeats."""
    copies: dict[int, Any] = {}  # shared, so that two names for one list get one copy
    with interrupts.postponed(), ExitStack() as undo:
        undo.callback(random.setstate, random.getstate())
        for variable in variables:
            undo.callback(variable.put, variable.value)
            with suppress(Exception):  # some values, such as an open file, cannot be copied
                variable.put(deepcopy(variable.value, copies))
        random.seed(seed)
        picker = random.Random(seed)
        patch(undo, JavaRandom, "picker", picker)
        patch(undo, random.Random, "seed", _repeatable(random.Random.seed, 1, picker))
        patch(undo, random, "seed", _repeatable(random.seed, 0, picker))
        yield


def _repeatable(real_seed: Callable[..., None], position: int, picker: random.Random) -> Any:
    """Wrap a `seed` function, so that no seed, or the time of day, becomes the picker's number.

    `position` is the index of the seed among the arguments: 1 for a method, after `self`.
    """

    def repeatable(*args: Any, a: Any = None, **_: Any) -> None:  # `a` is the library's name
        seed = args[position] if len(args) > position else a
        is_the_time = isinstance(seed, int | float) and abs(seed - time.time()) < 60
        if seed is None or is_the_time:
            seed = picker.getrandbits(32)
        real_seed(*args[:position], seed)

    return repeatable


@contextmanager
def with_function_replaced(
    function: object, old: Callable[..., Any], new: Callable[..., Any]
) -> Iterator[None]:
    """Make a student's function use `new` wherever it has `old`, or a function of that name."""
    with interrupts.postponed(), ExitStack() as undo:
        for reference in list(references_from(function)):
            has_the_same_name = callable(reference.value) and reference.name == old.__name__
            if reference.value is old or has_the_same_name:
                reference.put(new)
                undo.callback(reference.put, reference.value)
        yield


@contextmanager
def without_side_effects(allows_files: bool) -> Iterator[None]:
    """Make our tools raise an error, and likewise the calls that change files or use the network.

    A notebook's old cells are run again to find its program, and that must do no harm.
    """
    real_open = io.open

    def refuse(*_: object, **__: object) -> None:
        # Not PermissionError: if Python collects a temporary folder now, it retries that forever.
        raise OSError("this statement is not part of the program")

    def open_to_read(file: Any, mode: str = "r", *args: Any, **keywords: Any) -> Any:
        if opens_to_write(mode):
            refuse()
        return real_open(file, mode, *args, **keywords)

    package = sys.modules["twentyone_widget"]
    with ExitStack() as undo:
        for tool in set(package.__all__) - {"HouseRules"}:
            patch(undo, package, tool, refuse)
        if not allows_files:
            for name in _OS_CALLS_WITH_EFFECTS:
                patch(undo, os, name, refuse)
            patch(undo, builtins, "open", open_to_read)
            patch(undo, io, "open", open_to_read)
            patch(undo, subprocess.Popen, "_execute_child", refuse)
            patch(undo, socket.socket, "connect", refuse)
        yield


def opens_to_write(mode: str = "r", *_: object, **__: object) -> bool:
    """Return whether `open` may change its file, given the arguments that follow the file."""
    return not set(mode) <= set("rbt")


def pretend_kernel(shell: object) -> None:
    """Add the built-in names that a kernel provides. This is never undone."""
    vars(builtins).update(display=lambda *_, **__: None, get_ipython=lambda: shell)


def silence_tools(result: object, but: Collection[str]) -> None:
    """Make `check`, `play` and our other tools only return this result. This is never undone."""
    package = sys.modules["twentyone_widget"]
    for tool in set(package.__all__) - set(but):
        setattr(package, tool, lambda *_, **__: result)


@contextmanager
def restoring_games() -> Iterator[None]:
    """Put back what the block replaces in our games or Python's built-ins. What it adds stays."""
    old_builtins = vars(builtins).copy()
    old_namespaces = [(owner, vars(owner).copy()) for owner in _game_namespaces()]
    old_dicts = [(constant, dict(constant)) for constant in _constant_dicts()]
    old_recursion_limit = sys.getrecursionlimit()
    try:
        yield
    finally:
        vars(builtins).update(old_builtins)  # first, because the next lines use built-ins
        for owner, old_names in old_namespaces:
            _put_back(owner, old_names)
        for constant, old_items in old_dicts:
            constant.update(old_items)
        sys.setrecursionlimit(old_recursion_limit)


def _put_back(owner: object, old_names: dict[str, Any]) -> None:
    names = vars(owner)
    if all(map(is_, names.values(), old_names.values())) and len(names) >= len(old_names):
        return  # nearly always nothing has changed, and this test is much quicker than the loop
    for name, value in old_names.items():
        if names.get(name) is not value:
            setattr(owner, name, value)


@cache
def _game_namespaces() -> list[object]:
    """Return the games' modules and their classes."""
    modules = [module for name, module in sys.modules.items() if name.startswith(_GAME_MODULES)]
    values = [value for module in modules for value in vars(module).values()]
    classes = {value for value in values if isinstance(value, type)}
    return [*modules, *(cls for cls in classes if cls.__module__.startswith(_GAME_MODULES))]


@cache
def _constant_dicts() -> list[dict[object, object]]:
    """Return the dicts that the games keep as constants, such as each rank's points."""
    members = [pair for owner in _game_namespaces() for pair in vars(owner).items()]
    return [value for name, value in members if name.isupper() and isinstance(value, dict)]
