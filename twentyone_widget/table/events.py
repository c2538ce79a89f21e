"""What can happen in a round, as the person at the table is allowed to see it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Began:
    round: int


@dataclass(frozen=True)
class Took:
    name: str
    card: int | None  # None for another player's hidden card, when a person is seated
    hidden: bool = False


@dataclass(frozen=True)
class Passed:
    name: str


@dataclass(frozen=True)
class Ended:
    names: tuple[str, ...]
    hands: tuple[tuple[int, ...], ...]

    @property
    def totals(self) -> list[int]:
        return [sum(hand) for hand in self.hands]


Event = Began | Took | Passed | Ended
