"""What the cases that a function gets wrong have in common. It names no cause."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from twentyone_widget.cards import Card, Hand
from twentyone_widget.checks.functions.causes.evidence import Evidence, Subject
from twentyone_widget.checks.functions.difference import Attempt, Difference, Symptom
from twentyone_widget.checks.functions.transcripts import are_alike
from twentyone_widget.classic import rules
from twentyone_widget.student_code.running import written

MOST_TRAITS = 3
WORTH_TELLING = 0.6  # the share of the cases with all the traits that must be wrong

Features = dict[str, Any]  # by their words. Those with a gap hold a value, and the rest are tests


@dataclass(frozen=True)
class Trait:
    """A feature, and the values that it has in the wrong cases."""

    feature: str
    lowest: Any
    highest: Any

    def holds(self, case: Features) -> bool:
        return bool(self.lowest <= case[self.feature] <= self.highest)

    def __str__(self) -> str:
        if self.lowest == self.highest:
            return self.feature.format(self.lowest)
        return self.feature.format(f"from {self.lowest} to {self.highest}")


def shared_by_wrong_cases(evidence: Evidence, differences: Sequence[Difference | None]) -> str:
    exercise, found = evidence.exercise, [each for each in differences if each]
    first = evidence.failure.difference
    if len(found) < 2 or (first.line and are_alike(first.got, first.expected)):
        return ""
    wrong: list[Features] = []
    right: list[Features] = []
    for trial, difference in zip(exercise.trials, differences, strict=True):
        (wrong if difference else right).append(_features(exercise, trial))
    shared = [*map(str, _telling_traits(wrong, right)), *_same_error(found)]
    if not shared:
        return ""
    listed = "; ".join(shared)
    count = f"{len(wrong):,} of the {len(differences):,} cases" if right else "every case"
    return f"It is wrong on {count}. In each of those: {listed}."


def _telling_traits(wrong: list[Features], right: list[Features]) -> list[Trait]:
    """The few traits of all the wrong cases that leave out the most right ones."""
    candidates = _traits_of(wrong)
    chosen: list[Trait] = []
    while candidates and right and len(chosen) < MOST_TRAITS:
        best = min(candidates, key=lambda trait: len(list(filter(trait.holds, right))))
        left = list(filter(best.holds, right))
        if len(left) > 0.7 * len(right):
            break
        chosen.append(best)
        right = left
    return chosen if len(wrong) >= WORTH_TELLING * (len(wrong) + len(right)) else []


def _traits_of(cases: list[Features]) -> list[Trait]:
    traits = []
    for feature in cases[0]:
        values = {case[feature] for case in cases}
        if "{}" not in feature:
            is_shared = values == {True}
        else:
            is_shared = len(values) == 1 or all(type(value) is int for value in values)
        if is_shared:
            traits.append(Trait(feature, min(values), max(values)))
    return traits


def _same_error(differences: list[Difference]) -> list[str]:
    if any(each.kind != Symptom.WRONG_ANSWER or type(each.got) is not int for each in differences):
        return []
    errors = {each.got - each.expected for each in differences}
    if len(errors) > 1:
        return []
    (error,) = errors
    return [f"its answer is {abs(error)} too {'high' if error > 0 else 'low'}"]


def _features(exercise: Subject, model: Attempt) -> Features:
    """Of the arguments as the model leaves them."""
    features: Features = {}
    for name, value in zip(exercise.parameters, model.args, strict=False):
        if isinstance(value, Hand):
            features |= _of_a_hand(_in_words(name, is_played="deck" in exercise.parameters), value)
        elif isinstance(value, Card):
            features |= {"the rank is {}": value.rank, "the suit is {}": value.suit}
            features["the rank is a number"] = value.rank.isdigit()
        elif type(value) in (bool, str, int) and name != "seed":
            features[f"{name} is {{}}"] = value if type(value) is int else written(value)
    totals = [rules.hand_value(each) for each in model.args if isinstance(each, Hand)]
    if len(totals) == 2:
        features["the two totals are equal"] = totals[0] == totals[1]
    if isinstance(model.run.value, str):
        features["the right answer is {}"] = written(model.run.value)
    return features


def _in_words(name: str, is_played: bool) -> str:
    words = "the hand" if name == "hand" else f"the {name}'s hand"
    return f"{words} that it should end with" if is_played else words


def _of_a_hand(subject: str, hand: Hand) -> Features:
    ranks = [card.rank for card in hand]
    features = {
        "is bust": rules.is_bust(hand),
        "is not bust": not rules.is_bust(hand),
        "has an ace": "Ace" in ranks,
        "has no ace": "Ace" not in ranks,
        "has more than one ace": ranks.count("Ace") > 1,
        "has an ace that counts 11": rules.is_soft(hand),
        "has an ace, which has to count 1": "Ace" in ranks and not rules.is_soft(hand),
        "does not start with an ace": ranks[0] != "Ace",
        "does not end with an ace": ranks[-1] != "Ace",
        "has no ace in its first two cards": "Ace" not in ranks[:2],
        "has a jack, a queen or a king": bool({"Jack", "Queen", "King"} & {*ranks}),
        "has two cards of one rank": len(set(ranks)) < len(ranks),
        "is worth {}": rules.hand_value(hand),
        "has {} cards": len(hand),
    }
    return {f"{subject} {words}": value for words, value in features.items()}
