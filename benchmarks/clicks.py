"""What a click costs: in the browser against a bare button, and late in a game against early."""

import tempfile
import time
from pathlib import Path
from statistics import mean, median

from tests.browser.lab import chromium, jupyter_lab
from tests.support import state
from twentyone_widget import play

TURNS = 40
BARE = """import ipywidgets as w
button, label = w.Button(description="Go"), w.HTML("0").add_class("watched")
button.on_click(lambda _: setattr(label, "value", str(int(label.value) + 1)))
w.VBox([button, label]).add_class("bare")"""
PANELS = {
    "classic": "from twentyone_widget import play\nplay(1, bankroll=10**6)",
    "coach": "from twentyone_widget import play\nplay(1, bankroll=10**6, coach=True)",
    "table": "from twentyone_widget import play_table\nplay_table(1)",
}

# From the click to just after the first frame that shows the change.
CLICK_TO_PAINT = """async ([box, watched]) => {
    const root = document.querySelector(box);
    root.scrollIntoView({ block: "center" });
    await new Promise(done => setTimeout(done, 450 + 17 * Math.random()));
    const buttons = [...root.querySelectorAll("button:enabled")];
    const button = buttons.find(each => /^(Go|Deal|Stand|Pass)$/.test(each.textContent));
    return new Promise(done => {
        new MutationObserver((_, observer) => {
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
        }).observe(root.querySelector(watched), { childList: true, subtree: true });
        const start = performance.now();
        button.click();
    });
}"""


def click_to_paint(lab, cell):
    """Median milliseconds until the cards, the log and the bare button's label are painted."""
    page = lab.run(BARE, cell, viewport={"width": 1100, "height": 1200})
    page.locator(".t21 button").first.wait_for()
    targets = [[".t21", ".t21-table"], [".t21", ".t21-log"], [".bare", ".watched"]]
    # Two clicks each, so that every target sees a deal and the end of a hand.
    times = [
        [mean(page.evaluate(CLICK_TO_PAINT, each) for _ in range(2)) for each in targets]
        for _ in range(TURNS)
    ]
    page.close()
    return [median(column) for column in zip(*times, strict=True)]


def play_a_hand(panel):
    """Seconds for one Deal and one Stand, in the kernel."""
    start = time.perf_counter()
    panel.deal_button.click()
    panel.stand_button.click()
    return time.perf_counter() - start


def cost_ratio(panel, peer, hands=100):
    times = [(play_a_hand(panel), play_a_hand(peer)) for _ in range(hands)]
    return median(mine for mine, _ in times) / median(theirs for _, theirs in times)


def after(hands):
    panel = play(1, bankroll=10**6)
    for _ in range(hands):
        play_a_hand(panel)
    return panel


def measure():
    early, late = after(100), after(5000)
    sizes = len(state(late)), len(state(early))
    ratio = cost_ratio(late, early)
    yield "a click after 5,000 hands, over one after 100", f"{ratio:.2f}", "1.2", ratio <= 1.2
    figure = f"{sizes[0]:,} against {sizes[1]:,} characters"
    yield "the widget's state then", figure, "no growth", sizes[0] < 1.05 * sizes[1]
    coached, plain = play(1, bankroll=10**6, coach=True), play(1, bankroll=10**6)
    ratio = cost_ratio(coached, plain, hands=500)
    yield "a click with the coach, over one without", f"{ratio:.2f}", "1.5", ratio <= 1.5

    with (
        tempfile.TemporaryDirectory() as scratch,
        chromium() as browser,
        jupyter_lab(browser, Path(scratch)) as lab,
    ):
        for name, cell in PANELS.items():
            panel, log, bare = click_to_paint(lab, cell)
            figure = f"{panel / bare:.2f} ({panel:.0f} ms against {bare:.0f}; log at {log:.0f})"
            yield f"click to paint, {name}, over a bare button", figure, "1.5", panel <= 1.5 * bare
