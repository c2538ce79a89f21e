import pytest
from playwright.sync_api import expect

from tests.browser.lab import KERNEL_IS_READY, button, command

CELL = """from twentyone_widget import extract
def report(name, values):
    total = 0
    for value in values:
        total = total + value
    print(name, "has a hand that is worth this many points, or $1 and $2 <b>:", total)
extract(report)"""


@pytest.mark.slow
def test_a_cut_is_predicted_on_a_phone_and_is_a_listing_after_a_restart(lab):
    page = lab.run(CELL, viewport={"width": 420, "height": 1300})
    widget = page.locator(".t21-cut")
    widget.get_by_label("Last line").select_option(index=2)
    expect(widget.locator("mark")).to_have_count(3)
    button(page, "Show the cut").click()
    expect(widget).to_contain_text("Predict first")
    widget.get_by_label("It needs").fill("values")
    widget.get_by_label("It gives").fill("total")
    button(page, "Show the cut").click()
    expect(widget).to_contain_text("Your prediction is right")
    expect(widget).to_contain_text("total = new_function(values)")
    expect(widget).to_contain_text("$1 and $2 <b>")
    assert widget.evaluate("node => node.scrollWidth <= node.clientWidth")
    expect(page.locator(".t21-stand-in")).to_be_hidden()

    command(page, "docmanager:save")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(page.locator(".t21-stand-in")).to_be_visible()
    page.reload()
    page.wait_for_function(KERNEL_IS_READY)
    expect(page.get_by_text("Run the cell to choose lines").locator("visible=true")).to_have_count(
        1
    )
    expect(page.locator(".jupyter-widgets:visible")).to_have_count(0)
