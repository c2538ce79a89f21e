import pytest
from playwright.sync_api import expect

from tests.browser.lab import button, new_page, press
from tests.support import SAMPLE_IN, SAMPLE_OUT

IMPORTS = "from twentyone_widget import play\nfrom twentyone_widget.cards import Deck\n"


@pytest.mark.slow
def test_lab_opens_on_the_first_lesson_with_a_picture_of_the_table(lab):
    page = new_page(lab.browser)
    page.goto(f"{lab.url}/?token={lab.token}")
    expect(page.get_by_role("img", name="A card table").first).to_be_in_viewport()
    assert "model not found" not in page.content()


@pytest.mark.slow
def test_the_sample_run_clicked_through(lab):
    page = lab.run(IMPORTS + "play(9)")
    names = {"10": "Deal", "y": "Hit", "n": "Stand", "0": "Quit"}
    for answer in SAMPLE_IN.split():
        press(page, names[answer])
    press(page, "Yes, quit")
    expect(page.locator(".t21-status")).to_contain_text("You leave with $110.")
    log = page.get_by_role("region", name="Game log")
    expect(log).to_contain_text(SAMPLE_OUT)
    assert log.locator("pre").text_content() == SAMPLE_OUT
    frame, text = log.bounding_box(), log.locator("pre").bounding_box()
    assert abs(frame["y"] + frame["height"] - text["y"] - text["height"]) < 20


@pytest.mark.slow
def test_a_game_by_keyboard_alone(lab):
    page = lab.run(IMPORTS + 'play(deck=Deck.stacked("2 10 3 8 4"))')
    page.get_by_role("textbox", name="Bet $").focus()
    page.keyboard.press("Control+a")
    page.keyboard.type("25")
    page.keyboard.press("Tab")
    slider = page.get_by_role("slider", name="Bet slider")
    expect(slider).to_be_focused()
    expect(slider).to_have_attribute("aria-valuenow", "25.0")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_label("Bet $")).to_have_value("26")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(button(page, "Hit")).to_be_focused()
    page.keyboard.press("Space")
    expect(page.get_by_role("img", name="4 of clubs")).to_be_visible()
    assert "8 of clubs" not in page.locator(".t21").inner_html()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".t21-status")).to_be_focused()
    expect(page.locator(".t21").get_by_role("status")).to_contain_text("You lose $26.")
    expect(slider).to_have_attribute("aria-valuemax", "74.0")


def test_what_the_log_invites_works_and_no_key_reaches_the_notebook(lab):
    page = lab.run(IMPORTS + 'play(deck=Deck.stacked("2 10 3 8 4 K 9 Q 8"))')
    status, box = page.locator(".t21-status"), page.get_by_label("Bet $")
    box.fill("500")
    button(page, "Deal").click()
    expect(page.locator(".t21-error")).to_contain_text("You can bet from $1 to $100.")
    page.get_by_role("slider", name="Bet slider").click()
    expect(box).not_to_have_value("500")
    bet = int(box.input_value())
    press(page, "Deal")
    expect(status).to_contain_text(f"Your bet is ${bet}.")
    page.keyboard.press("y")
    expect(page.get_by_role("img", name="4 of clubs")).to_be_visible()
    page.keyboard.press("N")
    expect(status).to_contain_text(f"You lose ${bet}.")
    for place in (status, page.locator(".t21-felt"), page.locator(".t21-log")):
        place.click()
        for key in ("d", "d", "b", "m", "Shift+M", "x", "ArrowUp", "Escape", "Enter"):
            page.keyboard.press(key)
        expect(page.locator(".t21:focus-within")).to_have_count(1)
    page.keyboard.type("050\n")
    expect(status).to_contain_text("Your bet is $50.")
    expect(page.locator(".jp-Cell")).to_have_count(1)
    expect(page.locator(".jp-Dialog")).to_have_count(0)
    page.keyboard.press("Control+s")
    page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    button(page, "Hit").click()
    expect(status).to_contain_text("Python has stopped. Choose Run → Run All Cells")


@pytest.mark.slow
def test_going_broke_and_starting_again(lab):
    page = lab.run(IMPORTS + 'play(deck=Deck.stacked("K 10 7 8"))')
    page.get_by_label("Bet $").fill("100")
    button(page, "Deal").click()
    button(page, "Stand").click()
    expect(page.locator(".t21-status")).to_contain_text("out of money. Press New game")
    expect(page.locator(".t21-status")).to_be_focused()
    button(page, "New game").focus()
    page.keyboard.press("Enter")
    expect(page.get_by_role("slider", name="Bet slider")).to_have_attribute(
        "aria-valuemax", "100.0"
    )
    expect(page.get_by_label("Bet $")).to_have_value("10")


@pytest.mark.slow
def test_a_long_hand_fits_a_phone_and_stays_still_under_reduced_motion(lab):
    page = lab.run(
        IMPORTS + 'panel = play(deck=Deck.stacked("A K A K A A 2 2 2 2 3 3 3"))\n'
        "panel.deal_button.click()\n"
        "for _ in range(9): panel.hit_button.click()\n"
        "panel",
        viewport={"width": 400, "height": 900},
        reduced_motion="reduce",
    )
    cards = page.get_by_role("group", name="You").get_by_role("img")
    expect(cards).to_have_count(11)
    frame = page.locator(".t21").bounding_box()
    for part in [*cards.all(), *page.locator(".t21 button").all()]:
        box = part.bounding_box()
        assert box["x"] + box["width"] <= frame["x"] + frame["width"] <= 400
    expect(page.locator(".t21-new")).to_have_css("animation-name", "none")
