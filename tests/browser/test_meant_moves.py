"""No move that the player did not mean, on a quick line or a slow one."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import button, command, press

pytestmark = pytest.mark.slow

IMPORTS = "from twentyone_widget import play, play_table\nfrom twentyone_widget.cards import Deck\n"
LOW_CARDS = IMPORTS + 'play(deck=Deck.stacked("2 10 3 8 4 2 2 2"))'
PHONE = {"viewport": {"width": 400, "height": 800}}
CUT_OFF = """panel => [...panel.querySelectorAll(".t21-note, .t21-footer, .t21-status")]
    .filter(part => part.scrollWidth > part.clientWidth || part.scrollHeight > part.clientHeight)
    .map(part => part.textContent)"""


@pytest.mark.parametrize("slow", [False, True])
def test_a_double_click_is_one_move(lab, slow):
    page = lab.run(LOW_CARDS, slow=slow)
    press(page, "Deal")
    button(page, "Hit").dblclick(delay=60)
    expect(page.get_by_role("img", name="4 of clubs")).to_be_visible()
    press(page, "Stand")
    expect(page.locator(".t21-status")).to_contain_text("The dealer's 18 beats your 9.")


def test_presses_made_before_the_answer_arrives_are_no_moves(lab):
    page = lab.run(LOW_CARDS, slow=True)
    press(page, "Deal")
    button(page, "Hit").evaluate("button => { button.click(); button.click() }")
    expect(page.get_by_role("img", name="4 of clubs")).to_be_visible()
    press(page, "Stand")
    expect(page.locator(".t21-status")).to_contain_text("beats your 9.")


def test_the_stake_is_where_the_slider_was_let_go_on_a_slow_line(lab):
    page = lab.run(LOW_CARDS, slow=True)
    slider = page.get_by_role("slider", name="Bet slider")
    slider.hover()
    start = slider.bounding_box()
    page.mouse.down()
    page.mouse.move(start["x"] + 300, start["y"], steps=20)
    page.mouse.up()
    amount = round(float(slider.get_attribute("aria-valuenow")))
    press(page, "Deal")
    assert amount > 50
    expect(page.locator(".t21-status")).to_contain_text(f"Your bet is ${amount}.")
    expect(page.get_by_label("Bet $")).to_have_value(str(amount))


def test_typed_bets_and_repeated_keys(lab):
    page = lab.run(IMPORTS + 'play(deck=Deck.stacked("K 10 9 8 Q 2 2 2 2"))')
    box, status = page.get_by_label("Bet $"), page.locator(".t21-status")
    for text in ("2.5", "5.0", "7,5"):
        box.clear()
        box.press_sequentially(text)
        box.press("Enter")
        expect(page.locator(".t21-error")).to_contain_text(f'not "{text}"')
    box.fill("60")
    page.keyboard.down("Enter")
    expect(button(page, "Hit")).to_be_focused()
    page.keyboard.down("Enter")  # held down
    page.keyboard.up("Enter")
    press(page, "New game")
    expect(status).to_contain_text("Your bet is $60.")
    button(page, "Hit").press("Enter")
    expect(status).to_be_focused()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(box).to_be_enabled()  # by a message of its own, after the table's
    page.keyboard.press("Tab")
    expect(box).to_be_focused()
    expect(status).to_contain_text("You lose $60.")
    expect(box).to_have_value("40")
    box.fill("0")
    box.press("Enter")
    expect(status).to_contain_text("You leave with $40.")


@pytest.mark.parametrize(
    ("call", "moves"),
    [
        ("play(9, coach=True)", ["Deal", "Hit", "Stand", "New game"]),
        (
            "play_table(name='Ada ' * 7, cards='9 9 9 6 10 10 8 7 7')",
            ["Deal", "Take", "Pass", "New game"],
        ),
    ],
)
def test_on_a_phone_a_panel_fits_and_its_buttons_never_move(lab, call, moves):
    page = lab.run(IMPORTS + call, **PHONE)
    places = """panel => [...panel.querySelectorAll("button")].map(each => {
        const [mine, all] = [each, panel].map(part => part.getBoundingClientRect());
        return mine.width ? [mine.x - all.x, mine.y - all.y, mine.width] : null;
    })"""
    expect(button(page, "Deal")).to_be_enabled()
    first, room = page.locator(".t21").evaluate(places), page.locator(".jp-Notebook").bounding_box()
    for move in moves:
        if move == "New game":
            assert page.locator(".t21").bounding_box()["height"] <= room["height"]
        press(page, move)
        assert page.locator(".t21").evaluate(places) == first
        assert page.locator(".t21").evaluate(CUT_OFF) == []


def test_words_can_be_read_on_white_under_a_dark_themes_ink(lab):
    page = lab.run(IMPORTS + "play(9, coach=True)")
    inks = ["ui-font-color0", "ui-font-color1", "content-font-color1", "widgets-label-color"]
    page.add_style_tag(content=f"body {{ {'; '.join(f'--jp-{ink}: #eee' for ink in inks)} }}")
    expect(page.locator(".t21")).to_have_css("background-color", "rgb(255, 255, 255)")
    for part in (".t21-status", ".t21-coach", ".t21-log pre", ".t21 label", ".t21-restart"):
        expect(page.locator(part).first).to_have_css("color", "rgb(17, 17, 17)")


def test_a_chart_has_alt_text_and_follows_the_dark_theme(lab):
    page = lab.run("from twentyone_widget import strategy_chart\nstrategy_chart()")
    chart = page.get_by_role("img", name="A chart. The best chart by totals")
    expect(chart).to_have_css("filter", "none")
    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(chart).not_to_have_css("filter", "none")
    command(page, "apputils:change-theme", theme="JupyterLab Light")
