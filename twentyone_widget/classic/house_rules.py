"""The few rules that a teacher may change."""

from dataclasses import dataclass

from twentyone_widget.cards import Hand
from twentyone_widget.classic import rules

TIES = {"push": "push", "dealer": "lose"}  # for each choice of `ties`, the player's outcome


@dataclass(frozen=True)
class HouseRules:
    """A variant of the classic game. `HouseRules()` is the assignment's own.

    The dealer stands on `dealer_stands_on`, from 15 to 19, but with `dealer_hits_soft` draws on a
    soft total of exactly that. Equal totals are a "push", or go to the "dealer".
    """

    dealer_stands_on: int = rules.DEALER_STANDS_ON
    dealer_hits_soft: bool = False
    ties: str = "push"

    def __post_init__(self) -> None:
        if type(self.dealer_stands_on) is not int or not 15 <= self.dealer_stands_on <= 19:
            raise ValueError(
                f"dealer_stands_on is a whole number from 15 to 19, not {self.dealer_stands_on!r}."
            )
        if not isinstance(self.dealer_hits_soft, bool):
            raise ValueError(f"dealer_hits_soft is true or false, not {self.dealer_hits_soft!r}.")
        if self.ties not in tuple(TIES):
            raise ValueError(f'ties is "push" or "dealer", not {self.ties!r}.')

    @property
    def changes(self) -> str:
        """Return a sentence for each way in which these differ from the assignment's rules."""
        sentences = []
        if self.dealer_stands_on != rules.DEALER_STANDS_ON:
            sentences.append(f"The dealer stands on {self.dealer_stands_on}.")
        if self.dealer_hits_soft:
            sentences.append(f"The dealer draws on a soft {self.dealer_stands_on}.")
        if self.ties == "dealer":
            sentences.append("Ties go to the dealer.")
        return " ".join(sentences)

    def dealer_should_hit(self, hand: Hand) -> bool:
        return self.draws_on(rules.hand_value(hand), rules.is_soft(hand))

    def draws_on(self, total: int, soft: bool) -> bool:
        at_the_edge = total == self.dealer_stands_on and soft and self.dealer_hits_soft
        return total < self.dealer_stands_on or at_the_edge

    def outcome(self, player: Hand, dealer: Hand) -> str:
        result = rules.outcome(player, dealer)
        return TIES[self.ties] if result == "push" else result


STANDARD = HouseRules()
