"""The students' sheet. Its rules and lines come from the code that marks them."""

import re

import mistune

from twentyone_widget.cards import Hand
from twentyone_widget.checks.design import PRICES
from twentyone_widget.classic import HouseRules, transcript
from twentyone_widget.grading.assignment import Assignment
from twentyone_widget.grading.handout.sample import Sample
from twentyone_widget.support.display import quoted_for_a_shell
from twentyone_widget.support.display.assets import render
from twentyone_widget.table import events as ev
from twentyone_widget.table import transcript as table_transcript
from twentyone_widget.table.rules import COMPUTERS

_RULE_NAMES = {"dealer_stands_on": "dealer", "dealer_hits_soft": "soft", "ties": "tie"}


def sheet(assignment: Assignment, sample: Sample, in_a_notebook: bool = False) -> str:
    lines = _table_lines() if assignment.game == "table" else _lines(assignment.house)
    markdown = render(
        f"grading/handout/{assignment.game}.md",
        assignment=assignment,
        sample=sample,
        prices=PRICES,
        in_a_notebook=in_a_notebook,
        install=assignment.install_from and quoted_for_a_shell(assignment.install_from),
        lines={when: _dotted(text).splitlines() for when, text in lines.items()},
        shown=[(hand, assignment.rules[_RULE_NAMES[key]]) for key, hand in sample.shows.items()],
    )
    return re.sub(r"\n{3,}", "\n\n", markdown)


def as_a_page(markdown: str) -> str:
    """With the sample run unfolded, for paper."""
    title, _, rest = markdown.partition("\n")
    body = mistune.html(rest.replace("<details>", "<details open>"))
    return render("grading/handout/sheet.html", title=title.removeprefix("# "), body=body)


def _table_lines() -> dict[str, str]:
    names = (*COMPUTERS, "Ada")
    events: dict[str, ev.Event] = {
        "Another player's hidden card": ev.Took("Manny", None, hidden=True),
        "Your hidden card": ev.Took("Ada", 8, hidden=True),
        "Any other card": ev.Took("Moe", 10),
        "A pass, also that of a player who is over 21": ev.Passed("Jack"),
        "A win": ev.Ended(names, ((20,), (18,), (19,), (25,))),
        "No winner": ev.Ended(names, ((20,), (18,), (20,), (17,))),
    }
    lines = {when: table_transcript.printed([event]) for when, event in events.items()}
    return lines | {
        "On your turn, unless you are over 21": table_transcript.CARD_QUESTION.format(15),
        "After each round": table_transcript.ROUND_QUESTION,
    }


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
