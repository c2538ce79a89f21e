"""The students' sheet. Its rules and lines come from the code that marks them."""

import re

from twentyone_widget.behaviour import cost_of, rules_of
from twentyone_widget.cards import Hand
from twentyone_widget.classic import HouseRules, transcript
from twentyone_widget.display.assets import render
from twentyone_widget.grading.assignment import Assignment
from twentyone_widget.grading.handout.sample import Sample

_RULE_NAMES = {"dealer_stands_on": "dealer", "dealer_hits_soft": "soft", "ties": "tie"}


def sheet(assignment: Assignment, sample: Sample) -> str:
    house = assignment.house
    words = {name: sentence for name, (sentence, _) in rules_of(house).items()}
    return render(
        "grading/handout/sheet.md",
        seed=sample.seed,
        changes=house.changes,
        rules=[(words[name], cost_of(name)) for name in words],
        lines={when: _dotted(text).splitlines() for when, text in _lines(house).items()},
        shown=[(hand, words[_RULE_NAMES[key]]) for key, hand in sample.shows.items()],
        weights=assignment.weights,
    )


def _lines(house: HouseRules) -> dict[str, str]:
    lines = {
        "At the start": transcript.WELCOME,
        "Before each hand": transcript.BET_QUESTION.format(100),
        "After the deal": transcript.DEALT.format(Hand("5 8"), Hand("K 4").show_one()),
        "Until you say `n` or are bust": transcript.CARD_QUESTION,
        "After each card that you draw": transcript.HIT.format(Hand("5 8 7")),
        "After your turn, even if you are bust": transcript.REVEALED.format(Hand("K 4")),
        "For each card that the dealer draws": transcript.DEALER_DREW.format(Hand("K 4 6")),
        "You win": transcript.RESULTS["win"],
        "You lose": transcript.RESULTS["lose"],
        "A push": transcript.RESULTS["push"],
        "You have no money left": transcript.BROKE,
    }
    if house.ties != "push":
        del lines["A push"]
    return lines


def _dotted(text: str) -> str:
    """With a dot for each space that is easy to miss."""
    return re.sub(r"  +| $", lambda spaces: "·" * len(spaces[0]), text, flags=re.M)
