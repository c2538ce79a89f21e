"""A seat at the table, and who may take one."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field

from twentyone_widget.table.rules import COMPUTERS, Strategy, take_below_17

LONGEST_NAME = 30


@dataclass
class Player:
    """One seat. The first card is the hidden one, and a person has no strategy."""

    name: str
    strategy: Strategy | None = None
    cards: list[int] = field(default_factory=list)
    passed: bool = False

    @property
    def total(self) -> int:
        return sum(self.cards)

    @property
    def showing(self) -> int:
        """The total of the cards that everyone can see."""
        return sum(self.cards[1:])


def seat_players(name: str | None, strategies: Mapping[str, Strategy]) -> list[Player]:
    """Return the three computer players, and then the person if there is one."""
    if not isinstance(strategies, Mapping):
        raise TypeError('Give strategies by name, such as `{"Moe": my_function}`.')
    for who, strategy in strategies.items():
        if who not in COMPUTERS:
            raise ValueError(f"{who!r} is not a computer player: choose Manny, Moe or Jack.")
        if not callable(strategy):
            raise TypeError(f"{who}'s strategy must be a function. Give its name, without `( )`.")
    players = [Player(who, strategies.get(who, take_below_17)) for who in COMPUTERS]
    return players if name is None else [*players, Player(_checked(name))]


def _checked(name: str) -> str:
    """Return the name without spaces around it, or raise an error that says what is wrong."""
    if not isinstance(name, str):
        raise TypeError(f'Write the name in quotes, such as "Ada", not {name!r}.')
    name = name.strip()
    categories = {unicodedata.category(letter) for letter in name}
    if categories <= {"Cf", "Zs"}:  # only spaces and invisible characters
        raise ValueError("The name is empty. Give a name, such as Ada.")
    if len(unicodedata.normalize("NFC", name)) > LONGEST_NAME:
        raise ValueError(f"The name is too long: at most {LONGEST_NAME} characters fit.")
    if categories & {"Cc", "Cs", "Zl", "Zp"}:
        raise ValueError("The name has a line break or another character that cannot be shown.")
    if name.casefold() in map(str.casefold, COMPUTERS):
        raise ValueError(f"{name} is already seated: choose another name.")
    return name
