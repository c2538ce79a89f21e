"""Leaving a notebook at any moment, and coming back to a live game or to a picture."""

import json

import nbformat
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


@pytest.mark.slow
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


def test_a_live_panel_does_not_make_a_script_beside_it_trusted(lab):
    page = lab.run(CELLS["classic"])
    press(page, "Deal")
    command(page, "docmanager:save")
    path = lab.folder / page.evaluate("jupyterapp.shell.currentWidget.context.path")
    notebook = nbformat.read(path, as_version=4)
    script = {"text/html": "<b>Planted</b><script>window.hasRun = true</script>"}
    notebook.cells[0].outputs.append(nbformat.v4.new_output("display_data", script))
    nbformat.write(notebook, path)
    page.reload()
    page.wait_for_function(KERNEL_IS_READY)
    expect(page.get_by_text("Planted")).to_be_visible()
    page.wait_for_timeout(2000)  # for the panel's own script to arrive
    expect_only_pictures(page, 1)
    assert not page.evaluate("window.hasRun")
    assert not page.evaluate("jupyterapp.shell.currentWidget.model.cells.get(0).trusted")


@pytest.mark.slow
def test_a_game_waits_for_a_busy_kernel_and_is_not_called_dead(lab):
    page = lab.run(CELLS["classic"], "# a long cell")
    press(page, "Deal")
    wait = "import os, time\nwhile not os.path.exists('{}'): time.sleep(0.1)  # a long cell"
    rewrite_cell(page, "a long cell", wait.format("first"), wait=False)
    button(page, "Hit").click()
    expect(page.locator(".t21-status")).to_contain_text("If a cell is running, wait for it.")
    (lab.folder / "first").touch()
    expect(page.locator(".t21-status")).to_contain_text("Hit or stand?")

    rewrite_cell(page, "a long cell", wait.format("second"), wait=False)
    command(page, "docmanager:save")
    page.reload()
    expect(
        page.get_by_text("If a cell is still running, wait").or_(button(page, "Hit"))
    ).to_be_visible()
    assert "not running" not in page.locator(".jp-Notebook").inner_text()
    (lab.folder / "second").touch()
    press(page, "Stand")
    expect(page.locator(".t21-top")).to_contain_text("Bankroll $90")


@pytest.mark.slow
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
            expect(
                page.get_by_text("If a cell is still running").filter(visible=True)
            ).to_have_count(stand_ins)
            expect_only_pictures(page, 3)
            page.context.close()
