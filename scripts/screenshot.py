"""Take the pictures in docs/, in real JupyterLab and from a real run of `grade`."""

import tempfile
from pathlib import Path

from tests.browser.lab import chromium, jupyter_lab, new_page, press
from tests.example_class import hand_in
from tests.grading.submissions import rows
from tests.support import twentyone
from twentyone_widget import solution

DOCS = Path(__file__).parent.parent / "docs"
IMPORTS = "from twentyone_widget import play\nfrom twentyone_widget.cards import Deck, Hand"
CLICKS = "Deal Hit Stand Deal Hit"


def photograph_the_panel(browser, scratch):
    with jupyter_lab(browser, scratch) as lab:
        cells = IMPORTS, repr(solution("untangled")), "play(9, program=untangled)"
        page = lab.run(*cells, device_scale_factor=1.5, viewport={"width": 1200, "height": 2600})
        press(page, *CLICKS.split())
        page.locator(".t21").screenshot(path=DOCS / "panel.png", animations="disabled")


def photograph_the_marks(browser, scratch):
    hand_in(scratch)
    flags = ["-o", "marks", "--gradebook", "export.csv", "--seed", 1]
    twentyone("grade", "submissions.zip", *flags, cwd=scratch).check_returncode()
    marks = scratch / "marks"
    page = new_page(browser, viewport={"width": 860, "height": 610}, device_scale_factor=1.25)
    page.goto((marks / "class.html").as_uri())
    page.screenshot(path=DOCS / "class-page.png")
    page.set_viewport_size({"width": 860, "height": 862})
    page.goto((marks / rows(marks)["heartsqueen"]["feedback"]).as_uri())
    page.screenshot(path=DOCS / "feedback.png")


with chromium() as browser:
    for photograph in (photograph_the_panel, photograph_the_marks):
        with tempfile.TemporaryDirectory() as folder:
            photograph(browser, Path(folder))
