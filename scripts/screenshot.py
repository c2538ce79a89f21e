"""Take the README's picture in real JupyterLab."""

import tempfile
from pathlib import Path

from tests.browser.lab import chromium, jupyter_lab

PICTURE = Path(__file__).parent.parent / "docs" / "panel.png"
CELL = "from twentyone_widget import play\nplay(9)"
CLICKS = "Deal Hit Stand Deal Hit Stand Deal Stand Deal Stand Deal Stand Deal Stand Deal Hit"

with (
    tempfile.TemporaryDirectory() as scratch,
    chromium() as browser,
    jupyter_lab(browser, Path(scratch)) as lab,
):
    page = lab.run(CELL, device_scale_factor=1.5)
    panel = page.locator(".t21")
    for name in CLICKS.split():
        panel.get_by_role("button", name=name, exact=True).click()
        page.wait_for_timeout(600)
    panel.screenshot(path=PICTURE)
