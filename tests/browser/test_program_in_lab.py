"""A student's own program and `step_through`, in a real browser."""

from playwright.sync_api import expect

from tests.browser.lab import button, command, press, rewrite_cell
from tests.students import examples

GAME = dict(examples("programs.txt"))["03_asks_name"].partition("if __name__")[0]
PLAY = "from twentyone_widget import play\nplay(9, program=main)"


def test_it_plays_by_keyboard_alone_and_goes_on_with_mended_code(lab):
    page = lab.run(GAME.replace("return -stake", "return -steak"), PLAY)
    page.get_by_label("Answer").fill("")
    page.keyboard.type("y 2 n")
    page.keyboard.press("Enter")
    expect(page.locator(".t21-log")).to_contain_text("Hello, y 2 n")
    page.keyboard.type("25")
    page.keyboard.press("Enter")
    expect(page.locator(".t21-waiting b")).to_have_text(["main", "one_hand", "my_turn"])
    page.keyboard.press("n")
    expect(page.locator(".t21-error")).to_contain_text("return -steak")
    rewrite_cell(page, "def winnings", GAME)
    press(page, "Stand")
    expect(page.locator(".t21-top")).to_contain_text("Bankroll $75")


def test_on_a_phone_nothing_is_cut_off_and_the_buttons_stay_put(lab):
    game = GAME.replace('input("Who is playing? ")', '"you"')
    page = lab.run(game, PLAY, viewport={"width": 400, "height": 1000})
    places = set()
    for name in ("Deal", "Hit", "Stand"):
        press(page, name)
        top = page.locator(".t21").bounding_box()["y"]
        places.add(round(button(page, "Hit").bounding_box()["y"] - top))
    assert len(places) == 1
    assert page.evaluate(
        """[...document.querySelectorAll(".t21, .t21-chart ul")]
            .every(each => each.scrollWidth <= each.clientWidth + 1)"""
    )


def test_a_call_is_stepped_through_and_leaves_a_picture(lab):
    code = "from twentyone_widget import step_through\nstep_through(score, Hand('A 9'))"
    page = lab.run(GAME, code)
    expect(page.locator(".t21-words")).to_contain_text('In goes hand = Hand("A 9")')
    button(page, "Next").click()
    expect(page.locator(".t21-steps mark")).to_contain_text("high = hand.value_ace11()")
    command(page, "docmanager:save")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.reload()
    expect(page.locator(".t21-stand-in").get_by_text("score returns")).to_be_visible()
