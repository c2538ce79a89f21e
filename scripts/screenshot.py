"""Take the README's picture in real JupyterLab."""

import tempfile
from pathlib import Path

from tests.browser.lab import chromium, jupyter_lab, press

PICTURE = Path(__file__).parent.parent / "docs" / "panel.png"
CELL = "from twentyone_widget import play\nplay(9)"
CLICKS = "Deal Hit Stand Deal Hit Stand Deal Stand Deal Stand Deal Stand Deal Stand Deal Hit"

with (
    tempfile.TemporaryDirectory() as scratch,
    chromium() as browser,
    jupyter_lab(browser, Path(scratch)) as lab,
):
    page = lab.run(CELL, device_scale_factor=1.5)
    press(page, *CLICKS.split())
    page.locator(".t21").screenshot(path=PICTURE, animations="disabled")
