"""Playing a classic program of any design on cards of our choosing."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.checks import SUPPLIED
from twentyone_widget.classic import rules
from twentyone_widget.running import Guard, Recording, Run, record, stacked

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
    recording: Recording
    drawn: int
    shuffles: list[int]  # how many cards were out at each
    decks: list[Deck]

    @property
    def run(self) -> Run:
        return self.recording.run

    @property
    def read_them_all(self) -> bool:
        is_even = (
            self.run.read_ahead or not self.run.reads or len(self.run.reads) == len(self.answers)
        )
        return is_even and not self.run.error

    @property
    def ended_early(self) -> bool:
        """Whether it ended in place of the last question, as when it thinks the money is gone."""
        return not self.run.error and len(self.run.reads) == len(self.answers) - 1

    def before_answer(self, number: int) -> str:
        """All that was printed by then, or for a program that reads ahead, up to the question."""
        if self.run.read_ahead or not any(self.run.reads):
            asked = list(re.finditer(r"\?.*\n?", self.run.printed))
            return (
                self.run.printed[: asked[number].end()] if number < len(asked) else self.run.printed
            )
        end = self.run.reads[number] if number < len(self.run.reads) else None
        return self.run.printed[:end]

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
    main: Callable[..., Any], cards: list[Card], answers: list[str], watched: bool = False
) -> Played:
    """Tens follow these cards, and bust a dealer who draws too long."""
    with stacked([*cards, *[Card("10:spades")] * 30]) as dealing:
        recording = run_game(main, SEED, answers, watched)
    return Played(answers, recording, dealing.drawn, dealing.shuffles, dealing.decks)


def run_game(
    game: Callable[..., Any], given: object, answers: list[str], watched: bool
) -> Recording:
    """Only a game that is watched has events, since they take time."""
    if watched:
        return record(game, given, answers=answers, also=SUPPLIED, lines=False, steps=STEPS)
    with Guard(game, steps=STEPS) as guard:
        return Recording([], guard.run(given, answers=answers))


def words_of(text: str) -> set[str]:
    """The lines of some output, without their cards and numbers."""
    return {re.sub(r"[\d\s]+", " ", _CARD.sub("", line)) for line in text.splitlines()}
