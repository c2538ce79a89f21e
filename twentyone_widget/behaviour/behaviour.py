"""The mark for behaviour: a program starts with 10, and pays for each rule that it breaks."""

from dataclasses import dataclass

FULL_MARKS = 10
MINOR = 0.5  # for the wording, and for using the seed


@dataclass(frozen=True)
class Rule:
    """One item of the mark. If it is broken, `failure` describes a short game that shows it."""

    id: str
    words: str
    failure: str = ""
    cost: float = 1


@dataclass(frozen=True)
class Behaviour:
    rules: list[Rule]

    @property
    def broken(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.failure]

    @property
    def score(self) -> float:
        return max(FULL_MARKS - sum(rule.cost for rule in self.broken), 0)

    def __str__(self) -> str:
        heading = f"Behaviour: {self.score:g} out of {FULL_MARKS}."
        lines = [f"Broken (-{rule.cost:g}): {rule.words}\n{rule.failure}" for rule in self.broken]
        return "\n".join([heading, *lines])
