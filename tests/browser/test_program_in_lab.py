"""A student's own program and `step_through`, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import KERNEL_IS_READY, button, command, press, rewrite_cell
from tests.students import examples

GAME = dict(examples("programs.txt"))["03_asks_name"].partition("if __name__")[0]
PLAY = "from twentyone_widget import play\nplay(9, program=main)"


def test_it_plays_by_keyboard_alone_and_goes_on_with_fixed_code(lab):
    page = lab.run(GAME.replace("return -stake", "return -steak"), PLAY)
    page.get_by_label("Answer").fill("")
    page.keyboard.type("y 2 n")
    page.keyboard.press("Enter")
    expect(page.locator(".t21-log")).to_contain_text("Hello, y 2 n")
    page.keyboard.type("25")
    page.keyboard.press("Enter")
    expect(page.locator(".t21-waiting > b")).to_have_text(["main", "one_hand", "my_turn"])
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
        """[...document.querySelectorAll(".t21, .t21-tree")]
            .every(each => each.scrollWidth <= each.clientWidth + 1)"""
    )


def test_a_call_is_stepped_through_and_leaves_a_picture(lab):
    code = "from twentyone_widget import step_through\nstep_through(score, Hand('A 9'))"
    page = lab.run(GAME, code)
    expect(page.locator(".t21-status")).to_contain_text('is called with hand = Hand("A 9")')
    button(page, "Next").click()
    expect(page.locator(".t21-steps mark")).to_contain_text("high = hand.value_ace11()")
    command(page, "docmanager:save")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.reload()
    expect(page.locator(".t21-stand-in").get_by_text("score returns")).to_be_visible()


def test_after_a_click_on_send_the_next_keys_are_an_answer(lab):
    game = 'def main():\n    print(input("One? "), input("Two? "), "were typed")\n    input()'
    page = lab.run(game, PLAY)
    page.get_by_label("Answer").fill("first")
    press(page, "Send")
    page.keyboard.type("y")
    page.keyboard.press("Enter")
    expect(page.locator(".t21-log")).to_contain_text("first y were typed")


SHARING = """def add(items):
    items.append([0] * 30)
mine = []
from twentyone_widget import extract, step_through"""
ARROWS_ARRIVE = """() => [...document.querySelectorAll(".t21-arrows path")].map(path => {
    const number = path.style.getPropertyValue("--hue");
    const box = document.querySelector(`[data-object="${number}"]`).getBoundingClientRect();
    const arrow = path.getBoundingClientRect();
    return arrow.left <= box.left && box.left - 3 <= arrow.right && arrow.bottom >= box.top;
})"""


def test_the_stepper_works_by_keyboard_on_a_phone_with_an_arrow_from_each_name(lab):
    page = lab.run(SHARING, "step_through(add, mine)", viewport={"width": 400, "height": 1000})
    button(page, "Next").click()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".t21-status")).to_contain_text("Step 3 of 4")
    assert page.evaluate(ARROWS_ARRIVE) == [True] * 3
    expect(page.locator(".jp-CodeCell .cm-lineNumbers").first).to_be_attached()  # for `check`
    page.get_by_text("10 more").press("Enter")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".t21-status")).to_contain_text("Step 4 of 4")
    expect(page.locator(".t21-object li:visible")).to_have_count(31)
    assert page.locator(".t21").evaluate("node => node.scrollWidth <= node.clientWidth")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("call", "name"), [("step_through(add, mine)", "Next"), ("extract(add)", "Show the cut")]
)
def test_no_key_reaches_jupyter_and_the_way_back_from_a_dead_kernel_works(lab, call, name):
    page = lab.run(SHARING, call)
    cells = "jupyterapp.shell.currentWidget.model.sharedModel.cells.map(each => each.cell_type)"
    button(page, name).click()
    page.keyboard.type("bmdd")
    assert page.evaluate(cells) == ["code", "code"]

    kernel = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
    page.evaluate(f"void {kernel}.requestExecute({{code: 'import time; time.sleep(60)'}})")
    button(page, name).click()
    expect(page.locator(".t21-status")).to_contain_text("Choose Run → Run All Cells")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(page.locator(".t21-stand-in")).to_contain_text("Choose Run → Run All Cells")
    page.wait_for_function(KERNEL_IS_READY)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    expect(button(page, name)).to_be_enabled()
    expect(page.locator(".t21-stand-in")).to_be_hidden()
