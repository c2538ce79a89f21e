"""Playing a classic program on chosen hands, and reading who won."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any

from twentyone_widget.behaviour.stacked_games import BET, Deal, Played, play, words_of
from twentyone_widget.cards import Hand
from twentyone_widget.checks import SUPPLIED
from twentyone_widget.classic import Game, HouseRules

WIN, LOSS, TIE = Deal("10 10", "10 9"), Deal("10 8", "10 9"), Deal("10 9", "10 9")
DEALER_BUST, BUST = Deal("10 8", "10 4 10"), Deal("10 8 10", "10 9")


@dataclass
class ClassicGames:
    """It allows for a program that deals or pays wrongly, so that one fault breaks one rule."""

    main: Callable[..., Any]
    house: HouseRules
    borrowed: set[str] = field(default_factory=set)
    _games: dict[tuple[Deal, ...], Played] = field(default_factory=dict)

    @cached_property
    def start(self) -> float | None:
        return self.game().bankroll

    @cached_property
    def order(self) -> str:
        """Who gets each of the first four cards: yours are the two that are shown together."""
        cards = Hand("6 7 8 9")
        lines = play(self.main, list(cards), [str(BET), "n", "0"]).before_answer(1).splitlines()
        for pair in [(0, 2), *combinations(range(4), 2)]:
            if any(all(str(cards[place]) in line for place in pair) for line in lines):
                return "".join("p" if place in pair else "d" for place in range(4))
        return "pdpd"

    def game(self, *deals: Deal) -> Played:
        """These hands and then a bet of 0, allowing for one question too few or too many."""
        if deals not in self._games:
            answers = [answer for deal in deals for answer in deal.answers]
            other = answers[:-1] if answers[-1:] == ["n"] else [*answers, "n"]
            played = self._play(deals, [*answers, "0"])
            if len(deals) == 1 and not played.read_them_all:
                again = self._play(deals, [*other, "0"])
                played = again if again.read_them_all and not played.ended_early else played
            self._games[deals] = played
        return self._games[deals]

    def _play(self, deals: Iterable[Deal], answers: list[str]) -> Played:
        played = play(
            self.main, [card for deal in deals for card in deal.cards(self.order)], answers
        )
        ran = played.run.borrowed.values()
        self.borrowed |= {SUPPLIED[code] for code in ran if code in SUPPLIED}
        self.borrowed |= {"Game" for code in ran if code is Game.bet.__code__}
        return played

    def _result(self, played: Played, should: str = "") -> str:
        """By the bankroll. If that is kept wrongly, by likeness to its own plain win and loss."""
        if trouble(played):
            return ""
        start = self.start or 0
        amounts = {"win": start + BET, "lose": start - BET, "push": start}
        if self._pays_rightly:
            return next((name for name in amounts if amounts[name] == played.bankroll), "")
        plain = {"win": self.game(WIN), "lose": self.game(LOSS)}
        amounts |= {name: each.bankroll or 0 for name, each in plain.items()}
        win, loss = (words_of(each.ending) for each in plain.values())
        if len(set(amounts.values())) < 3:
            said = words_of(played.ending)
            by_words = "win" if said & (win - loss) else "lose" if said & (loss - win) else ""
            return by_words or ((should or "push") if win != loss else "")
        return next((name for name in amounts if amounts[name] == (played.bankroll or 0)), "")

    @cached_property
    def _pays_rightly(self) -> bool:
        shown = {self.game(deal).bankroll for deal in (WIN, DEALER_BUST, LOSS, BUST)}
        return {(self.start or 0) + BET, (self.start or 0) - BET} <= shown


def trouble(played: Played) -> str:
    if played.run.error:
        return f"It {played.run.error.summary} {played.run.error.detail}".strip()
    return "It dealt no hand." if played.drawn < 4 else ""
