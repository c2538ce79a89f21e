"""Playing a classic program of any design on cards of our choosing."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from twentyone_widget.behaviour.watching import Watch
from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.classic import rules
from twentyone_widget.running import Guard, Run

SEED = 2112
BET = 37  # so that no bankroll can be mistaken for a bet or a total
STEPS = 20_000
_CARD = re.compile(r"\w+:(?:clubs|diamonds|hearts|spades)")


@dataclass(frozen=True)
class Deal:
    """One hand: all the cards that each side ends with, if the rules are kept."""

    player: str
    dealer: str
    bet: int = BET

    @property
    def hands(self) -> tuple[Hand, Hand]:
        both, count = Hand(f"{self.player} {self.dealer}"), len(self.player.split())
        return both[:count], both[count:]

    @property
    def answers(self) -> list[str]:
        player, _ = self.hands
        return [str(self.bet), *["y"] * (len(player) - 2), *["n"] * (not rules.is_bust(player))]

    def cards(self, order: str) -> list[Card]:
        """As a deck must give them to a program that deals in this order, such as "pdpd"."""
        hands = dict(zip("pd", map(iter, self.hands), strict=True))
        return [*(next(hands[who]) for who in order), *hands["p"], *hands["d"]]

    def __str__(self) -> str:
        player, dealer = ([card.rank for card in hand] for hand in self.hands)
        hits = f" and take {', '.join(player[2:])}" if player[2:] else ""
        draws = f", with {', '.join(dealer[2:])} next in the deck" if dealer[2:] else ""
        return (
            f"You get {', '.join(player[:2])}{hits}. The dealer has {', '.join(dealer[:2])}{draws}."
        )


@dataclass
class Played:
    """What a program did that no wording changes."""

    answers: list[str]
    run: Run = field(default_factory=Run)
    drawn: int = 0
    shuffles: list[int] = field(default_factory=list)  # how many cards were out at each
    decks: list[Deck] = field(default_factory=list)

    @property
    def read_them_all(self) -> bool:
        is_even = (
            self.run.read_ahead or not self.run.reads or len(self.run.reads) == len(self.answers)
        )
        return is_even and not self.run.problem

    @property
    def ended_early(self) -> bool:
        """Whether it ended in place of the last question, as when it thinks the money is gone."""
        return not self.run.problem and len(self.run.reads) == len(self.answers) - 1

    def before_answer(self, number: int) -> str:
        """All that was printed by then, or for a program that reads ahead, up to the question."""
        if self.run.read_ahead or not any(self.run.reads):
            asked = list(re.finditer(r"\?.*\n?", self.run.printed))
            return (
                self.run.printed[: asked[number].end()] if number < len(asked) else self.run.printed
            )
        end = self.run.reads[number] if number < len(self.run.reads) else None
        return self.run.printed.encode()[:end].decode(errors="replace")

    @property
    def ending(self) -> str:
        """What it printed between the hand's last answer and the next bet."""
        last = len(self.answers) - 1
        return self.before_answer(last)[len(self.before_answer(last - 1)) :]

    @property
    def bankroll(self) -> float | None:
        """The last large number that it shows before the last answer."""
        text = self.ending if self.answers[1:] else self.before_answer(0)
        numbers = re.findall(
            r"-?\d+(?:\.\d+)?", _CARD.sub("", text).replace(",", "").replace("1-", "1 ")
        )
        large = [each for each in map(float, numbers) if not 0 <= abs(each) <= BET]
        return large[-1] if large else None


def play(
    main: Callable[..., Any], cards: list[Card], answers: list[str], watch: Watch | None = None
) -> Played:
    played = Played(answers)
    with _stacked(cards, played, watch), Guard(main, watch, STEPS) as guard:
        played.run = guard.run(SEED, answers=answers)
    return played


def words_of(text: str) -> set[str]:
    """The lines of some output, without their cards and numbers."""
    return {re.sub(r"[\d\s]+", " ", _CARD.sub("", line)) for line in text.splitlines()}


@contextmanager
def _stacked(cards: list[Card], played: Played, watch: Watch | None) -> Iterator[None]:
    """Every deck deals these cards and then tens, which bust a dealer who draws too long."""
    supply = Deck.stacked([*cards, *[Card("10:spades")] * 30])
    real_draw, real_shuffle = Deck.draw, Deck.shuffle

    def draw(deck: Deck) -> Card:
        played.decks += [] if deck in played.decks else [deck]
        played.drawn += 1
        if watch:
            watch.draws.append(watch.stack)
        return real_draw(supply)

    every_deck: Any = Deck
    every_deck.draw, every_deck.shuffle = draw, lambda _: played.shuffles.append(played.drawn)
    try:
        yield
    finally:
        every_deck.draw, every_deck.shuffle = real_draw, real_shuffle
