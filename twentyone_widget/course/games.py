"""A student's whole game, classic or table: its marks for behaviour and for design."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from types import FunctionType
from typing import Any

from twentyone_widget import supplied
from twentyone_widget.checks.design import Review, assess, in_use
from twentyone_widget.checks.functions import SAMPLE, Symptom, Verdict, attempt_once
from twentyone_widget.checks.games import (
    MINOR,
    OTHER,
    Behaviour,
    Conversation,
    Judgement,
    Rule,
    Ruling,
    Seen,
    TableTalk,
    all_kept,
    map_classic,
    map_joined,
    map_table,
    mark_classic,
    mark_joined,
    mark_table,
    own_work_only,
    takes_cards,
)
from twentyone_widget.classic import STANDARD, HouseRules
from twentyone_widget.student_code.reading import (
    TOP_LEVEL,
    Library,
    Program,
    Source,
    from_function,
    from_sources,
    functions_reached,
    holders,
    with_imports,
)
from twentyone_widget.student_code.running import brief, like_a_script
from twentyone_widget.table import Dealer
from twentyone_widget.table.rules import COMPUTERS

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


@dataclass
class ClassicGame:
    """A `main(seed)`, or a script with its `files`. In a homework, `supplied` earns nothing."""

    main: Game
    house: HouseRules = STANDARD
    files: Program | None = None
    is_homework: bool = False

    def __post_init__(self) -> None:
        self._talk = Conversation(self.main)

    def behaviour(self, verdict: Verdict) -> Behaviour:
        found = all_kept(self.house) if verdict else mark_classic(self._talk, self.house)
        if found.next_step and not found.having(Ruling.KEPT):
            # So little is written that the first line to differ from the sample says the most.
            found = replace(found, next_step=verdict.message)
        if self.is_homework:
            sample = attempt_once(like_a_script(self.main), SAMPLE).run
            ran = self._talk.runner.borrowed | {*sample.borrowed.values()}
            found = own_work_only(found, self.house, ran)
        return _with_what_the_check_found(found, verdict)

    def review(self) -> Review:
        return _review(self.main, map_classic(self._talk), self.files, self.is_homework)


@dataclass
class TableGame:
    """A `play_round(cards)`."""

    play_round: Game

    def behaviour(self, verdict: Verdict) -> Behaviour:
        return _with_what_the_check_found(mark_table(self.play_round), verdict)

    def review(self) -> Review:
        return _review(self.play_round, map_table(self.play_round), None)


@dataclass
class JoinedGame:
    """The table game with a seat for the user: a `main(seed)`, or a script with its `files`."""

    main: Game
    files: Program | None = None

    def __post_init__(self) -> None:
        self._talk = TableTalk(self.main)

    @cached_property
    def found(self) -> Behaviour:
        found = mark_joined(self._talk)
        if Dealer.deal.__code__ in self._talk.runner.borrowed:
            return _earning_nothing(found, Verdict.borrowed("the table game"))
        return found

    def behaviour(self, verdict: Verdict) -> Behaviour:
        return self.found

    def review(self) -> Review:
        return _review(self.main, map_joined(self._talk), self.files)


def verdict_from(found: Behaviour, name: str) -> Verdict:
    """What to do next, or else the first rule that is broken, and then those that are kept."""
    kept = found.having(Ruling.KEPT)
    if not (found.broken or found.unreached):
        return Verdict(True, f"{name} broke no rule, in hundreds of rounds.")
    broken = [f"This rule is broken: {e.words}\n{e.judgement.message}" for e in found.broken]
    lines = [found.attention or found.next_step or broken[0]]
    lines += [f"Rules kept so far: {len(kept)} of {len(found.rules)}."] if kept else []
    return Verdict(False, "\n".join([*lines, *(f"✓ {e.words}" for e in kept)]), Symptom.BROKEN_RULE)


def names_the_computers(function: Game) -> bool:
    """As the table game must, and no classic game does."""
    constants = [each.__code__.co_consts for each in functions_reached(function)]
    values = [each.value for each in holders(function) if isinstance(each.value, str | tuple)]
    return COMPUTERS[0] in str([constants, list(map(brief, values))])


def game_of(function: Game) -> ClassicGame | TableGame | JoinedGame:
    """One round of the table game is what takes cards out of a list that it is given."""
    if getattr(function, "__globals__", {}).get("play_round") is function:
        return TableGame(function)
    if function.__name__ in ("main", "table_game") and names_the_computers(function):
        return JoinedGame(function)
    if function.__name__ in ("main", "untangled"):
        return ClassicGame(function)
    try:
        inspect.signature(function).bind(0)
    except TypeError:
        message = "run=True plays a whole game, so give main(seed) or play_round(cards)."
        raise ValueError(message) from None
    return TableGame(function) if takes_cards(function) else ClassicGame(function)


def _with_what_the_check_found(found: Behaviour, verdict: Verdict) -> Behaviour:
    """What only the exercise's own cases catch costs no more than the least other slip."""
    if verdict.mistake == Symptom.BORROWED:
        return _earning_nothing(found, verdict)
    if verdict or found.broken or found.unreached:
        return found
    other = Rule("other", OTHER, MINOR, Judgement.broken(verdict.message))
    return replace(found, rules=[*found.rules, other])


def _earning_nothing(found: Behaviour, verdict: Verdict) -> Behaviour:
    borrowed = Judgement.unreached("The package's own answer plays the game.")
    return Behaviour([replace(rule, judgement=borrowed) for rule in found.rules], verdict.message)


def review_file(path: Path, source: Source) -> Review:
    """Review a file and the modules that it imports, without running them."""
    program = from_sources(with_imports(path, source), LIBRARY)
    return assess(program, in_use(program))


def review_by_reading(game: Game, files: Program | None) -> Review:
    """Review all of a game's code, for when no run shows which parts do its jobs."""
    return _review(game, None, files)


def _review(game: Game, seen: Seen | None, files: Program | None, own_work: bool = False) -> Review:
    """The design of the code that runs, or of all of it if it could not be followed."""
    if files is None:
        if not isinstance(game, FunctionType):
            raise ValueError("The game must be a function, written with def.")
        program, root = from_function(game, LIBRARY)
        functions = program.reached([root])
    else:
        program, functions = files, in_use(files)
    if seen is None:
        return assess(program, functions)
    if files:
        functions = [*(each for each in functions if each.is_top_level), *files.functions.values()]
    ran = [each for each in functions if each.name.partition(" (in ")[0] in {*seen.ran, TOP_LEVEL}]
    return assess(program, ran, seen.jobs, own_work)
