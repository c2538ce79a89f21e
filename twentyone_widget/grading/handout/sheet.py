"""The homework sheet. Its rules and lines come from the code that marks them, so they agree."""

import re

import mistune

from twentyone_widget.cards import Hand
from twentyone_widget.checks.design import PRICES
from twentyone_widget.classic import HouseRules, transcript
from twentyone_widget.grading.assignment import Assignment
from twentyone_widget.grading.handout.sample import Sample
from twentyone_widget.support.display import shell_quote
from twentyone_widget.support.display.assets import render
from twentyone_widget.table import events
from twentyone_widget.table import transcript as table_transcript
from twentyone_widget.table.rules import COMPUTERS

_RULE_NAMES = {"dealer_stands_on": "dealer", "dealer_hits_soft": "soft", "ties": "tie"}


def sheet(assignment: Assignment, sample: Sample, in_a_notebook: bool = False) -> str:
    """Return the sheet as Markdown, for README.md or for the first cell of game.ipynb."""
    lines = _table_lines() if assignment.game == "table" else _classic_lines(assignment.house)
    markdown = render(
        f"grading/handout/{assignment.game}.md",
        assignment=assignment,
        sample=sample,
        prices=PRICES,
        in_a_notebook=in_a_notebook,
        install=assignment.install_from and shell_quote(assignment.install_from),
        lines={when: _with_visible_spaces(text).splitlines() for when, text in lines.items()},
        rules_shown=[
            (hand, assignment.rules[_RULE_NAMES[key]]) for key, hand in sample.shows.items()
        ],
    )
    return re.sub(r"\n{3,}", "\n\n", markdown)


def as_a_page(markdown: str) -> str:
    """Return the sheet as a web page. The sample run is unfolded, so that it can be printed."""
    title, _, rest = markdown.partition("\n")
    body = mistune.html(rest.replace("<details>", "<details open>"))
    return render("grading/handout/sheet.html", title=title.removeprefix("# "), body=body)


def _table_lines() -> dict[str, str]:
    """Return an example of each line that the table game prints, by when it is printed."""
    names = (*COMPUTERS, "Ada")
    examples: dict[str, events.Event] = {
        "Another player's hidden card": events.Took("Manny", None, hidden=True),
        "Your hidden card": events.Took("Ada", 8, hidden=True),
        "Any other card": events.Took("Moe", 10),
        "A player passes, or is over 21 on their turn": events.Passed("Jack"),
        "A win": events.Ended(names, ((20,), (18,), (19,), (25,))),
        "No winner": events.Ended(names, ((20,), (18,), (20,), (17,))),
    }
    lines = {when: table_transcript.printed([event]) for when, event in examples.items()}
    return lines | {
        "On your turn, unless you are over 21": table_transcript.CARD_QUESTION.format(15),
        "After each round": table_transcript.ROUND_QUESTION,
    }


def _classic_lines(house: HouseRules) -> dict[str, str]:
    """Return an example of each line that the classic game prints, by when it is printed."""
    lines = {
        "At the start": transcript.WELCOME,
        "Before each hand": transcript.BET_QUESTION.format(100),
        "After the deal": transcript.DEALT.format(Hand("5 8"), Hand("K 4").show_one()),
        "On your turn, until you answer `n` or are bust": transcript.CARD_QUESTION,
        "After each card that you draw": transcript.HIT.format(Hand("5 8 7")),
        "After your turn, even if you are bust": transcript.REVEALED.format(Hand("K 4")),
        "For each card that the dealer draws": transcript.DEALER_DREW.format(Hand("K 4 6")),
        "You win": transcript.RESULTS["win"],
        "You lose": transcript.RESULTS["lose"],
        "Equal totals (a push)": transcript.RESULTS["push"],
        "You have no money left": transcript.BROKE,
    }
    if house.ties != "push":
        del lines["Equal totals (a push)"]
    return lines


def _with_visible_spaces(text: str) -> str:
    """Put a dot in place of each space that is easy to miss."""
    return re.sub(r"  +| $", lambda spaces: "·" * len(spaces[0]), text, flags=re.M)
