"""A teacher's own assignment: its house rules, and the weights of its two marks."""

from dataclasses import dataclass

from twentyone_widget.classic import STANDARD, HouseRules


@dataclass(frozen=True)
class Assignment:
    house: HouseRules = STANDARD
    design_share: float = 0.5  # of the mark. The rest is for behaviour
