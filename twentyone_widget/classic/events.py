"""What can happen in a classic game. The transcript and the picture are views of these."""

from dataclasses import dataclass

from twentyone_widget.cards import Card


@dataclass(frozen=True)
class Seen:
    """The face-up cards of a hand, and what the rules said that they are worth."""

    cards: tuple[Card, ...]
    values: tuple[int, ...]
    total: int


@dataclass(frozen=True)
class Started:
    bankroll: int


@dataclass(frozen=True)
class Dealt:
    bet: int
    player: Seen
    dealer: Seen
    bust: bool  # two cards are never bust, but a student's wrong `is_bust` may say so


@dataclass(frozen=True)
class Hit:
    player: Seen
    bust: bool


@dataclass(frozen=True)
class Stood:
    pass


@dataclass(frozen=True)
class Revealed:
    dealer: Seen


@dataclass(frozen=True)
class DealerDrew:
    dealer: Seen


@dataclass(frozen=True)
class Settled:
    result: str
    bankroll: int


@dataclass(frozen=True)
class Quit:
    pass


Event = Started | Dealt | Hit | Stood | Revealed | DealerDrew | Settled | Quit
