"""A school's own Jupyter: the package installs beside it without changing it, and plays in it."""

import subprocess
import sys
import tomllib

import nbformat
import pytest
from nbclient import NotebookClient
from packaging.requirements import Requirement
from playwright.sync_api import expect

from tests.browser.lab import jupyter_lab, press
from tests.browser.test_coming_back import CELLS, expect_only_pictures, restart
from tests.support import ROOT

pytestmark = pytest.mark.slow

NEEDS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
FLOORS = [
    f"{need.name}=={bound.version}"
    for need in map(Requirement, NEEDS)
    for bound in need.specifier
    if bound.operator == ">="
]
SCHOOLS = {"notebook": ["notebook==7.4.7"], "lab": [*FLOORS, "jupyterlab_widgets<2"]}


@pytest.mark.parametrize("app", SCHOOLS, ids=["Notebook 7", "every floor"])
def test_both_games_play_beside_what_a_school_has(browser, tmp_path, monkeypatch, app):
    python = tmp_path / "venv" / "bin" / "python"
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    install = [python, "-m", "pip", "install", "--quiet", "--no-compile", *SCHOOLS[app], ROOT]
    installed = subprocess.run(install, capture_output=True, text=True)
    assert installed.returncode == 0, installed.stderr
    with jupyter_lab(browser, tmp_path, python, app) as lab:
        page = lab.run(CELLS["table"])
        press(page, "Deal", "Pass")
        expect(page.locator(".t21-log")).to_contain_text("You pass.")
        page = lab.run(CELLS["using"].replace("play(9", "play(9, coach=True"))
        page.locator(".t21 .widget-text input").fill("25")
        press(page, "Deal")
        page.keyboard.type("ddb")
        press(page, "Hit", "Stand")
        expect(page.locator(".jp-Cell")).to_have_count(1)
        expect(page.locator(".t21-status")).to_contain_text("You lose $25.")
        expect(page.locator(".t21-notes")).to_contain_text("worse move on average")
        restart(page)
        expect_only_pictures(page, 1)
    for context in browser.contexts:
        context.close()
    if app == "lab":
        install = [python, "-m", "ipykernel", "install", "--prefix", tmp_path, "--name", "school"]
        subprocess.run(install, check=True)
        monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "share" / "jupyter"))
        lessons = sorted((lab.folder / "worked").glob("*.ipynb"))
        assert lessons
        for path in lessons:
            resources = {"metadata": {"path": path.parent}}
            NotebookClient(
                nbformat.read(path, 4), kernel_name="school", resources=resources
            ).execute()
