"""Take the README's picture in real JupyterLab."""

import tempfile
from pathlib import Path

from tests.browser.lab import chromium, jupyter_lab, press
from twentyone_widget import solution

PICTURE = Path(__file__).parent.parent / "docs" / "panel.png"
IMPORTS = "from twentyone_widget import play\nfrom twentyone_widget.cards import Deck, Hand"
CLICKS = "Deal Hit Stand Deal Hit"

with (
    tempfile.TemporaryDirectory() as scratch,
    chromium() as browser,
    jupyter_lab(browser, Path(scratch)) as lab,
):
    cells = IMPORTS, repr(solution("untangled")), "play(9, program=untangled)"
    page = lab.run(*cells, device_scale_factor=1.5, viewport={"width": 1200, "height": 2600})
    press(page, *CLICKS.split())
    page.locator(".t21").screenshot(path=PICTURE, animations="disabled")
