import pytest
from playwright.sync_api import expect

from tests.browser.lab import rewrite_cell, run_all

CARD_VALUE = """def card_value(card):
    return {{"Ace": 1, "Jack": 10, "Queen": 10, "King": {}}}.get(card.rank) or int(card.rank)

check(card_value)"""


@pytest.mark.slow
def test_from_a_wrong_answer_through_its_fix_to_playing_on_it(lab):
    page = lab.open("02_values.ipynb", viewport={"width": 1100, "height": 4000})
    run_all(page)
    expect(page.get_by_text("○ Not attempted")).to_have_count(4)

    rewrite_cell(page, "def card_value", CARD_VALUE.format(13))
    expect(page.locator(".t21-fail")).to_contain_text("card_value gave 13 for the card King")
    expect(page.locator(".t21-fail").get_by_role("img", name="King:clubs")).to_be_visible()

    rewrite_cell(page, "def card_value", CARD_VALUE.format(10))
    expect(page.locator(".t21-pass")).to_contain_text("card_value is right")

    rewrite_cell(page, "play(9", "play(9, using=[card_value])")
    expect(page.locator(".t21-bench")).to_contain_text("Built in: hand_value")
    page.get_by_role("button", name="Deal").click()
    expect(page.locator(".t21-calls")).to_contain_text('card_value(Card("4")) → 4')


@pytest.mark.slow
def test_exit_in_a_checked_function_does_not_end_the_kernel(lab):
    page = lab.run(
        "from twentyone_widget import check, review",
        "def is_bust(hand):\n    exit()\ncheck(is_bust)",
        "def main(seed):\n    print(is_bust(seed))\nreview(main)",
    )
    expect(page.locator(".t21-fail")).to_contain_text("tried to end the program")
    expect(page.get_by_role("img", name="A structure chart")).to_be_visible()
