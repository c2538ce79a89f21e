"""The mark for behaviour: a program starts with 10, and pays for each rule that it lacks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

FULL_MARKS = 10
MINOR = 0.5  # for the wording, and for using the seed


class Ruling(StrEnum):
    KEPT = "kept"
    BROKEN = "broken"
    NOT_JUDGED = "not-judged"


@dataclass(frozen=True)
class Judgement:
    """What the games showed of one rule."""

    verdict: Ruling
    message: str = ""  # a game that shows it broken, or why it is not judged
    cards: str = ""  # that game's deck, to play it again
    is_charged: bool = False
    is_a_crash: bool = False

    @classmethod
    def broken(cls, message: str, cards: str = "", is_a_crash: bool = False) -> "Judgement":
        return cls(Ruling.BROKEN, message, cards, True, is_a_crash)

    @classmethod
    def unreached(cls, why: str = "It does not get that far.") -> "Judgement":
        """The program stops short of the rule, which then earns nothing."""
        return cls(Ruling.NOT_JUDGED, why, is_charged=True)

    @classmethod
    def unseen(cls, why: str = "Another fault hides it.") -> "Judgement":
        """No game could show it either way, so it costs nothing."""
        return cls(Ruling.NOT_JUDGED, why)


KEPT = Judgement(Ruling.KEPT)


@dataclass(frozen=True)
class Rule:
    id: str
    words: str
    cost: float
    judgement: Judgement = KEPT

    @property
    def verdict(self) -> Ruling:
        return self.judgement.verdict


@dataclass(frozen=True)
class Behaviour:
    rules: list[Rule]
    next_step: str = ""  # for a program that crashes or is unfinished, and so stops short of rules
    attention: str = ""  # why a person must mark it

    def costing(self, costs: Mapping[str, float]) -> "Behaviour":
        """With a teacher's own costs for some rules."""
        rules = [replace(rule, cost=costs.get(rule.id, rule.cost)) for rule in self.rules]
        return replace(self, rules=rules)

    def having(self, verdict: Ruling) -> list[Rule]:
        return [rule for rule in self.rules if rule.verdict == verdict]

    @property
    def broken(self) -> list[Rule]:
        return self.having(Ruling.BROKEN)

    @property
    def unreached(self) -> list[Rule]:
        return [rule for rule in self.having(Ruling.NOT_JUDGED) if rule.judgement.is_charged]

    @property
    def score(self) -> float:
        """A game that keeps no rule earns nothing, however cheap the rules are."""
        lost = sum(rule.cost for rule in self.broken + self.unreached)
        return max(FULL_MARKS - lost, 0) if self.having(Ruling.KEPT) else 0
