"""`extract`: choose some lines, predict what crosses the cut, and see the new function."""

import re
from collections.abc import Callable
from textwrap import dedent
from typing import Any, overload

import ipywidgets as widgets

from twentyone_widget.checks.design import NEW_NAME, Cut, Listing
from twentyone_widget.panel.base import BaseWidget
from twentyone_widget.support.display import Code, Feedback, Part
from twentyone_widget.support.display.assets import render

NOTHING = "nothing"
ASK = f"Type the names of the variables, or the word '{NOTHING}'."
_REASONS = {
    "needs": (
        "the value that it has before the cut may still be used.",
        "it is not a variable that gets its value above these lines and is used in them.",
    ),
    "gives": (
        "it can get a new value here, and that value is read later.",
        "a result is a variable that gets a new value here, and is read later. Printing gives "
        "nothing back, and the caller already sees a change such as hand.add(card).",
    ),
}


@overload
def extract(function: Callable[..., Any]) -> "Extractor": ...
@overload
def extract(function: Callable[..., Any], first: int, last: int, name: str = ...) -> Cut: ...
def extract(
    function: Callable[..., Any], first: Any = None, last: Any = None, name: str = NEW_NAME
) -> "Extractor | Cut":
    """A widget for cutting lines out of a function, or the cut from `first` to `last`.

    The `def` is line 1, and both ends count. The function itself is never changed.
    """
    listing = Listing.of(function)
    if first is None and last is None:
        return Extractor(listing)
    return listing.cut(first, last, name)


class Extractor(BaseWidget):
    """A function's numbered lines, and the questions to ask before a cut."""

    def __init__(self, listing: Listing) -> None:
        super().__init__()
        if len(listing.lines) < 2:
            raise ValueError(f"{listing.name} has only one line, so there is nothing to cut out.")
        self.add_class("t21-cut")
        self._listing = listing
        lines = [(f"{n}: {line.strip()}", n) for n, line in enumerate(listing.lines, start=1)][1:]
        self.first = widgets.Dropdown(description="First line", options=lines)
        self.last = widgets.Dropdown(description="Last line", options=lines)
        self.name = widgets.Text(description="Name", placeholder=NEW_NAME)
        self.needs = widgets.Text(description="It needs", placeholder="its parameters")
        self.gives = widgets.Text(description="It gives", placeholder="its results")
        self.button = self._button("Show the cut", self._answer)
        self.answer = widgets.HTML()
        self.children = [
            _step("Choose", "lines that do one job, and name the job."),
            *(self._view, self.first, self.last, self.name),
            _step("Predict", f"what it needs and what it gives. {ASK}"),
            *(self.needs, self.gives, self.button, self.answer),
        ]
        self.first.observe(self._on_first_line, "value")
        self.last.observe(self._start_again, "value")
        self._start_again()

    def _on_first_line(self, _: object) -> None:
        self.last.value = max(self.first.value, self.last.value)
        self._start_again()

    def _start_again(self, _: object = None) -> None:
        """Other lines need another prediction."""
        lines, chosen = self._listing.lines, range(self.first.value, self.last.value + 1)
        self._show(render("panel/extractor_lines.html", lines=lines, chosen=chosen), "")
        self.needs.value = self.gives.value = self.answer.value = ""

    def _answer(self) -> None:
        """Jupyter hides an error in a callback, so the widget shows it."""
        try:
            reply = self._reply()
        except ValueError as reason:
            reply = Feedback([str(reason)], "fail", "✗ This cut cannot work")
        except Exception as error:
            reply = Feedback([f"{type(error).__name__}: {error}"], "fail", "⚠ That did not work")
        self.answer.value = reply.as_html()

    def _reply(self) -> Feedback:
        name = self.name.value.strip() or NEW_NAME
        cut = self._listing.cut(self.first.value, self.last.value, name)
        if not self.needs.value.strip() or not self.gives.value.strip():
            return Feedback([f"Fill in both boxes. {ASK}"], "plain", "Predict first")
        needs, gives = _named(self.needs.value, cut.needs), _named(self.gives.value, cut.gives)
        parts: list[Part] = [
            *_compared("needs", cut.needs, needs),
            *_compared("gives", cut.gives, gives),
            "The new function goes above the one that you are writing:",
            Code(cut.definition),
            "Put this call in place of the lines, with the same indentation:",
            Code(dedent(cut.call)),
        ]
        if (set(needs), set(gives)) == (set(cut.needs), set(cut.gives)):
            return Feedback(parts, "pass", "✓ Your prediction is right")
        return Feedback(parts, "fail", "Compare this with your prediction")

    def _still(self) -> Feedback:
        numbered = (f"{n:>3}  {line}" for n, line in enumerate(self._listing.lines, start=1))
        return Feedback([Code("\n".join(numbered))], "plain", "Run the cell to choose lines")

    def __repr__(self) -> str:
        return f"<extract from {self._listing.name}>"


def _step(verb: str, words: str) -> widgets.HTML:
    return widgets.HTML(f"<p><b>{verb}</b> {words}</p>")


def _named(typed: str, right: list[str]) -> list[str]:
    """The variables in a prediction, however they are separated."""
    words = dict.fromkeys(re.findall(r"\w+", typed))
    return [each for each in words if each in right or each.lower() not in (NOTHING, "none", "and")]


def _compared(verb: str, right: list[str], predicted: list[str]) -> list[str]:
    why, why_not = _REASONS[verb]
    return [
        f"It {verb}: {', '.join(right) or NOTHING}.",
        *(f"You missed {name}: {why}" for name in right if name not in predicted),
        *(f"Not {name}: {why_not}" for name in predicted if name not in right),
    ]
