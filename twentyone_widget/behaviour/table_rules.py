"""The table game, rule by rule. A round is read from the names and numbers that it prints."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from twentyone_widget.behaviour.behaviour import MINOR, Behaviour, Rule
from twentyone_widget.behaviour.stacked_games import run_game
from twentyone_widget.checks import around, first_difference
from twentyone_widget.running import Recording, Run
from twentyone_widget.table import Game, rules
from twentyone_widget.table.rules import COMPUTERS, LIMIT, PASSES_ON

ROUNDS = [
    "10 10 10 8 10 9",
    "10 10 10 10 9 8",
    "10 10 10 8 9 10",
    "5 2 9 3 8 10 3 10 8",
    "10 10 10 7 6 8 3",
    "10 10 10 5 9 8 6",
    "2 3 10 2 3 8 2 4 3 4 2 5 8",
    "10 10 10 9 9 8",
    "10 10 10 8 9 9",
    "10 10 10 9 9 9",
    "10 10 10 4 9 8 10",
    "10 10 10 8 5 4 7 9",
    "10 10 10 4 4 4 8 9 10",
]
RULES = {
    "deal": "Each player gets one card in turn, and then a second.",
    "threshold": f"A player takes a card below {PASSES_ON}, and otherwise passes.",
    "turns": "Players take turns in order, one card at a time.",
    "pass": "Each player passes once, and has no more turns.",
    "winner": "The best total wins.",
    "bust": f"A total over {LIMIT} cannot win.",
    "tie": "If the best total is shared, no one wins.",
    "totals": "The round ends with every player's total.",
    "wording": "Every line is worded and spaced as in the sample round.",
}
SPARE_TENS = 6  # after each round's own cards, for a program that takes too many
COST = 1.25  # for each of the eight rules
_NAMES = re.compile("|".join(COMPUTERS), re.I)


@dataclass
class Round:
    """A move is a name, with the card taken or with None for a pass."""

    cards: list[int]
    recording: Recording
    moves: list[tuple[str, int | None]] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)  # of each move's line, and of the ending
    ending: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        left, at, passed = list(self.cards), 0, set()
        for line in self.run.printed.splitlines(keepends=True):
            names = [name.title() for name in _NAMES.findall(line)]
            numbers = list(map(int, re.findall(r"\d+", line)))
            is_take = len(names) == 1 and any(card in numbers for card in (*left[:1], *left[-1:]))
            is_pass = (
                len(names) == 1
                and not is_take
                and (names[0] not in passed or "pass" in line.lower())
            )
            if (is_take or is_pass) and not (self.moves[5:] and re.search("w[io]n", line.lower())):
                card = (left.pop(0 if left[0] in numbers else -1)) if is_take else None
                passed |= set() if is_take else {names[0]}
                self.moves.append((names[0], card))
                self.starts.append(at)
                self.ending = []
            else:
                self.ending.append(line)
            at += len(line)
        self.starts.append(at - len("".join(self.ending)))

    @property
    def run(self) -> Run:
        return self.recording.run

    @property
    def totals(self) -> list[int]:
        return [sum(card or 0 for name, card in self.moves if name == who) for who in COMPUTERS]

    @property
    def winner(self) -> str | None:
        """The player whom it names alone, other than in a list of totals or in saying no one."""
        lines = [line for line in self.ending if len({*_NAMES.findall(line)}) == 1]
        names = [_NAMES.findall(line)[0].title() for line in lines]
        if len(set(names)) == len(COMPUTERS):
            names = [name for name in names if names.count(name) > 1]
        return names[0] if names else None


def play_round(function: Callable[..., Any], text: str, watched: bool = False) -> Round:
    cards = [*map(int, text.split()), *[10] * SPARE_TENS]
    return Round(cards, run_game(function, list(cards), [], watched))


def mark_table(function: Callable[..., Any]) -> Behaviour:
    failures: dict[str, str] = {}
    for text in ROUNDS:
        played = play_round(function, text)
        cards = f"The cards are {text.replace(' ', ', ')}, and then {SPARE_TENS} tens."
        for name, what in _broken(played):
            failures.setdefault(name, f"{cards} {what}")
    if "winner" in failures and "It named no one" in failures.get("bust", ""):
        del failures["bust"]  # it fails to name winners in any round
    return Behaviour(
        [
            Rule(name, words, failures.get(name, ""), MINOR if name == "wording" else COST)
            for name, words in RULES.items()
        ]
    )


def _broken(played: Round) -> Iterator[tuple[str, str]]:
    """Each rule is judged on the cards that the program itself handed out."""
    if len(played.moves) < 6:
        problem, dealt = played.run.error, sum(card is not None for _, card in played.moves)
        what = f"It {problem.summary}" if problem else f"It showed {dealt} of the deal's 6 cards."
        yield from ((name, what) for name in RULES)
        return
    faults = [*_broken_in_play(played), *_broken_at_the_end(played)]
    yield from faults
    game = Game(name=None, cards=" ".join(map(str, played.cards)))
    game.deal()
    while game.can_step:
        game.step()
    if not faults and (difference := first_difference(played.run.printed, game.transcript)):
        yield "wording", around(played.run.printed, game.transcript, difference.line)


def _broken_in_play(played: Round) -> Iterator[tuple[str, str]]:
    if played.moves[:6] != list(zip(COMPUTERS * 2, played.cards, strict=False)):
        dealt = ", ".join(f"{name} {card}" for name, card in played.moves[:6])
        yield "deal", f"It dealt {dealt}. Deal from the front of the list, one card each in turn."
    totals, waiting = dict.fromkeys(COMPUTERS, 0), list(COMPUTERS)
    for number, (name, card) in enumerate(played.moves):
        if number >= 6:
            if name not in waiting:
                yield "pass", f"{name} had another turn after passing."
            elif name != waiting[0]:
                yield "turns", f"{name} played when it was {waiting[0]}'s turn."
            if (card is None) == (totals[name] < PASSES_ON):
                yield (
                    "threshold",
                    f"{name} {'took a card' if card else 'passed'} on {totals[name]}.",
                )
            waiting = [other for other in waiting if other != name] + [name] * bool(card)
        totals[name] += card or 0
    if not played.moves[6:]:
        yield from ((name, "No one took a turn.") for name in ("threshold", "turns"))
    if waiting:
        yield "pass", f"The round ended before {waiting[0]} had passed."


def _broken_at_the_end(played: Round) -> Iterator[tuple[str, str]]:
    totals, seat = played.totals, rules.winner(played.totals)
    should = None if seat is None else COMPUTERS[seat]
    story = f"The totals are {', '.join(map(str, totals))}."
    if not played.ending:
        yield from ((name, f"{story} It printed no result.") for name in ("winner", "bust", "tie"))
    if played.winner != should or played.run.error:
        is_tie = len(rules.leaders(totals)) > 1
        name = "bust" if max(totals) > LIMIT else "tie" if is_tie and played.winner else "winner"
        said = (
            f"It {played.run.error.summary}"
            if played.run.error
            else f"It named {played.winner or 'no one'}."
        )
        yield name, f"{story} The winner is {should or 'no one'}. {said}"
    numbers = re.findall(r"\d+", "".join(played.ending))
    if any(numbers.count(str(total)) < totals.count(total) for total in totals):
        yield "totals", f"{story} It did not show them all."
