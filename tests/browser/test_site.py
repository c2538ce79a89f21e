import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from scripts import build_site
from tests.browser import offline_runtime
from tests.browser.conftest import need
from tests.browser.lab import command, new_page, rewrite_cell, run_all

ENDLESS = """def card_value(card):
    while True:
        try:
            while True: pass
        except:
            pass
check(card_value)"""
CARD_VALUE = """def card_value(card):
    return {{"Ace": {}}}.get(card.rank) or int(card.rank if card.rank.isdigit() else 10)
check(card_value)"""


@pytest.fixture
def site(browser, tmp_path):
    need(shutil.which("npm"), "no npm on the PATH, to fetch Pyodide with")
    (tmp_path / "downloads").mkdir()
    build_site.prepare(tmp_path / "source")
    offline_runtime.add_to(tmp_path / "source", tmp_path / "downloads")
    build_site.build(tmp_path / "source", tmp_path / "host" / "course")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "host")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/course"
        server.shutdown()


def test_a_lesson_works_in_the_browser_alone_and_survives_a_reload(browser, site):
    page = new_page(browser, viewport={"width": 1100, "height": 4000})
    page.goto(f"{site}/lab/index.html?path=02_values.ipynb")
    run_all(page)
    expect(page.get_by_text("○ Not attempted")).to_have_count(3, timeout=120_000)

    rewrite_cell(page, "def card_value", CARD_VALUE.format(11))
    expect(page.locator(".t21-fail")).to_contain_text("an ace always counts 11")
    rewrite_cell(page, "def card_value", ENDLESS)
    expect(page.locator(".t21-fail")).to_contain_text("ran for too long")
    rewrite_cell(page, "def card_value", CARD_VALUE.format(1))
    expect(page.locator(".t21-pass")).to_contain_text("card_value is right")

    rewrite_cell(page, "play(9", "play(9, using=[card_value])")
    expect(page.locator(".t21-bench")).to_contain_text("Built in: hand_value")
    page.get_by_role("button", name="Deal").click()
    page.get_by_role("button", name="Stand").click()
    expect(page.locator(".t21-status")).to_contain_text("You lose $10.")

    command(page, "docmanager:save")
    page.reload()
    expect(page.get_by_text("card.rank.isdigit()")).to_be_visible()
    page.context.close()
