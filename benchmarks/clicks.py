"""What a click costs: in the browser against a bare button, and late in a game against early."""

import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from tests.browser.lab import chromium, jupyter_lab
from tests.support import state
from twentyone_widget import play

TURNS = 75
BARE = """import ipywidgets as w
button, label = w.Button(description="Go"), w.HTML("0").add_class("watched")
button.on_click(lambda _: setattr(label, "value", str(int(label.value) + 1)))
w.VBox([button, label]).add_class("bare")"""
PANELS = {
    "classic": "from twentyone_widget import play\nplay(1, bankroll=10**6)",
    "coach": "from twentyone_widget import play\nplay(1, bankroll=10**6, coach=True)",
    "table": "from twentyone_widget import play_table\nplay_table(1)",
}
OWN_PROGRAM = """from twentyone_widget import play, solution
from twentyone_widget.cards import Deck, Hand
import linecache
code = repr(solution("untangled")).replace("bankroll = 100", "bankroll = 10**6")
linecache.cache["<game>"] = len(code), None, code.splitlines(True), "<game>"
exec(compile(code, "<game>", "exec"))
panel = play(1, program=untangled)
for _ in range(20):
    panel.deal_button.click()
    panel.stand_button.click()
panel"""
STEPPER = """from twentyone_widget import step_through, supplied
from twentyone_widget.cards import Deck, Hand
def deal(deck, hands):
    for hand in hands * 8:
        hand.add(deck.draw())
        print(hand)
def play_round(deck):
    deal(deck, [Hand(), Hand(), Hand()])
step_through(play_round, Deck(1))"""
PRESSES = 24  # so that they fall in hands 21 to 30

# From the click to just after the first frame in which all that it changes has changed.
# A new ResizeObserver is called just before the next paint. requestAnimationFrame would be a frame
# late for the log, which JupyterLab writes from within such a callback.
CLICK_TO_PAINT = """async ([box, names, watched]) => {
    const root = document.querySelector(box);
    root.scrollIntoView({ block: "center" });
    await new Promise(done => setTimeout(done, 450 + 17 * Math.random()));
    const enabled = () => [...root.querySelectorAll("button:enabled")];
    const button = names.map(name => enabled().find(b => b.textContent == name)).find(Boolean);
    const read = () => watched.map(each => root.querySelector(each).innerHTML);
    const lastLines = () => root.querySelector(".t21-log")?.textContent.trim() ?? Math.random();
    const [before, log] = [read(), lastLines()];
    const nextMoveIsReady = () => {
        const inPlay = /Hit or stand|Take or pass/.test(root.textContent);
        return enabled().some(b => (inPlay ? /Stand|Pass/ : /Deal|Go|Next/).test(b.textContent));
    };
    return new Promise(done => {
        new MutationObserver((_, observer) => {
            const changed = read().every((now, place) => now != before[place]);
            if (!changed || ["", log].includes(lastLines()) || !nextMoveIsReady()) return;
            observer.disconnect();
            const finish = () => done([button.textContent, performance.now() - start]);
            const beforePaint = (_, sizes) => (sizes.disconnect(), setTimeout(finish));
            new ResizeObserver(beforePaint).observe(root);
        }).observe(root, { childList: true, subtree: true, attributes: true, characterData: true });
        const start = performance.now();
        button.click();
    });
}"""


def click_to_paint(lab, cell, turns=TURNS):
    """The median milliseconds for each of the panel's buttons, and for the bare one, "Go"."""
    page = lab.run(BARE, cell, viewport={"width": 1100, "height": 1200})
    page.locator(".t21 button").first.wait_for()
    times = defaultdict(list)
    for turn in range(turns):
        names = ["Deal", *(["Hit", "Take"] if turn % 5 < 2 else []), "Stand", "Pass", "Next"]
        clicks = [[".t21", names, [".t21-picture", ".t21-status"]], [".bare", ["Go"], [".watched"]]]
        for click in clicks:
            name, milliseconds = page.evaluate(CLICK_TO_PAINT, click)
            times[name].append(milliseconds)
    page.close()
    return {name: median(each) for name, each in times.items()}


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
        games = [OWN_PROGRAM, PANELS["classic"]] * 3
        runs = [click_to_paint(lab, cell, PRESSES) for cell in games]
        for move in ("Deal", "Hit", "Stand"):
            own, ours = (median(each[move] for each in runs[start::2]) for start in (0, 1))
            figure = f"{own / ours:.2f} ({own:.0f} ms against {ours:.0f})"
            yield f"{move} in a program after 20 hands, over ours", figure, "2", own <= 2 * ours
        step = click_to_paint(lab, STEPPER, PRESSES)["Next"]
        ours = median(each["Hit"] for each in runs[1::2])
        figure = f"{step / ours:.2f} ({step:.0f} ms against {ours:.0f})"
        yield "a step of step_through, over our Hit", figure, "2", step <= 2 * ours
        for name, cell in PANELS.items():
            times = click_to_paint(lab, cell)
            bare = times.pop("Go")
            for move, took in times.items():
                figure = f"{took / bare:.2f} ({took:.0f} ms against {bare:.0f})"
                yield f"{move}, {name}, over a bare button", figure, "3.5", took <= 3.5 * bare
