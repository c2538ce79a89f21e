"""Leaving a notebook at any moment, and coming back to a live game or to a picture."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.lab import (
    KERNEL_IS_READY,
    button,
    command,
    jupyter_lab,
    press,
    rewrite_cell,
    run_all,
)

TALL = {"viewport": {"width": 1100, "height": 4000}}
CELLS = {
    "classic": "from twentyone_widget import play\nplay(9)",
    "table": "from twentyone_widget import play_table\nplay_table(9)",
    "using": "from twentyone_widget import play\n"
    "def is_bust(hand): return False\nplay(9, using=[is_bust])",
}


def save_and_reload(page):
    command(page, "docmanager:save")
    page.reload()
    page.wait_for_function(KERNEL_IS_READY)


def restart(page):
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")


def expect_only_pictures(page, count):
    pictures = page.get_by_role("img", name="Run the cell to play")
    expect(pictures).to_have_count(count)
    expect(page.locator(".t21 button:visible")).to_have_count(0)
    expect(page.locator(".jupyter-widgets:visible")).to_have_count(0)


@pytest.mark.parametrize("cell", CELLS.values(), ids=CELLS)
def test_a_game_outlives_a_reload_and_is_a_picture_after_a_restart(lab, cell):
    page = lab.run(cell)
    press(page, "Deal")
    status = page.locator(".t21-status").text_content()
    save_and_reload(page)
    expect(page.locator(".t21-status")).to_have_text(status)
    expect(page.get_by_role("img", name="Run the cell to play")).to_have_count(0)
    restart(page)
    expect_only_pictures(page, 1)
    save_and_reload(page)
    expect_only_pictures(page, 1)
    run_all(page)
    expect(button(page, "Deal")).to_be_enabled()
    expect(page.get_by_role("img", name="Run the cell to play")).to_have_count(0)


def test_a_game_outlives_a_reload_of_an_untrusted_lesson(lab):
    page = lab.open("worked/00_play.ipynb", **TALL)
    rewrite_cell(page, "play()", CELLS["classic"])
    press(page, "Deal", "Stand")
    save_and_reload(page)
    press(page, "Deal")
    expect(page.locator(".t21-top")).to_contain_text("Bankroll $90")
    expect(page.get_by_role("img", name="Run the cell to play")).to_have_count(2)


def test_lesson_00_on_a_new_server_trusted_and_not(browser, tmp_path):
    with jupyter_lab(browser, tmp_path) as lab:
        page = lab.open("00_play.ipynb", **TALL)
        run_all(page)
        expect(page.locator(".t21-felt")).to_have_count(3)
        command(page, "docmanager:save")
        page.context.close()
    elsewhere = json.loads((lab.folder / "00_play.ipynb").read_text())
    elsewhere["metadata"]["note"] = "Any change voids the signature that makes it trusted."
    (lab.folder / "untrusted.ipynb").write_text(json.dumps(elsewhere))
    with jupyter_lab(browser, tmp_path) as lab:
        for name, stand_ins in [("00_play.ipynb", 3), ("untrusted.ipynb", 0)]:
            page = lab.open(name, **TALL)
            expect(page.get_by_text("This game is not running").filter(visible=True)).to_have_count(
                stand_ins
            )
            expect_only_pictures(page, 3)
            page.context.close()
