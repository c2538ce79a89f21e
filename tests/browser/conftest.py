import os

import pytest
from playwright.sync_api import expect

from tests.browser.lab import CHROMIUM, chromium, jupyter_lab

expect.set_options(timeout=30_000)


def need(program, reason):
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="package")
def browser():
    need(CHROMIUM, "no chromium on the PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    with jupyter_lab(browser, tmp_path_factory.mktemp("lab")) as server:
        yield server


@pytest.fixture
def lab(server):
    yield server
    for context in server.browser.contexts:
        context.close()
