"""`extract`: choose some lines, predict what they need and give, and see the new function.

This module is only the widget. `Listing.cut` works out the cut itself.
"""

import re
from collections.abc import Callable
from textwrap import dedent
from typing import Any, overload

import ipywidgets as widgets

from twentyone_widget.checks.design import DEFAULT_FUNCTION_NAME, Cut, Listing
from twentyone_widget.panel.base import BaseWidget
from twentyone_widget.support.display import Code, Feedback, Part
from twentyone_widget.support.display.assets import render

NOTHING = "nothing"
HOW_TO_PREDICT = f'Type the names of the variables, or the word "{NOTHING}".'
_MISSED = {
    "needs": "You missed `{}`. The value that it has before these lines may still be used.",
    "gives": "You missed `{}`. These lines can give it a new value, which is read later.",
}
_EXTRA = {
    "needs": (
        "The new function does not need `{}`. It needs a variable that gets its value above these "
        "lines, and is used in them."
    ),
    "gives": (
        "The new function does not give `{}`. It gives a variable that gets a new value in these "
        "lines, and is read later. Printing is not giving. A change such as `hand.add(card)` needs "
        "no result, because the caller already sees it."
    ),
}


@overload
def extract(function: Callable[..., Any]) -> "Extractor": ...
@overload
def extract(function: Callable[..., Any], first: int, last: int, name: str = ...) -> Cut: ...
def extract(
    function: Callable[..., Any],
    first: Any = None,
    last: Any = None,
    name: str = DEFAULT_FUNCTION_NAME,
) -> "Extractor | Cut":
    """Return a widget for cutting lines out of a function, or the cut from `first` to `last`.

    The `def` is line 1, and the cut includes both ends. The function itself is never changed.
    """
    listing = Listing.of(function)
    if first is None and last is None:
        return Extractor(listing)
    return listing.cut(first, last, name)


class Extractor(BaseWidget):
    """A function's numbered lines, and the questions that a student answers before a cut."""

    def __init__(self, listing: Listing) -> None:
        super().__init__()
        if len(listing.lines) < 2:
            raise ValueError(f"`{listing.name}` has only one line, so there is nothing to cut out.")
        self.add_class("t21-cut")
        self._listing = listing
        below_the_def = enumerate(listing.lines[1:], start=2)
        options = [(f"{number}: {line.strip()}", number) for number, line in below_the_def]
        self.first = widgets.Dropdown(description="First line", options=options)
        self.last = widgets.Dropdown(description="Last line", options=options)
        self.name = widgets.Text(description="Name", placeholder=DEFAULT_FUNCTION_NAME)
        self.needs = widgets.Text(description="It needs", placeholder="its parameters")
        self.gives = widgets.Text(description="It gives", placeholder="its results")
        self.button = self._add_button("Show the cut", self._show_answer)
        self.answer = widgets.HTML()
        self.children = [
            widgets.HTML("<p><b>Choose</b> lines that do one job, and name the job.</p>"),
            self._view,
            self.first,
            self.last,
            self.name,
            widgets.HTML(
                f"<p><b>Predict</b> what the new function needs and gives. {HOW_TO_PREDICT}</p>"
            ),
            self.needs,
            self.gives,
            self.button,
            self.answer,
        ]
        self.first.observe(self._on_first_line_change, "value")
        self.last.observe(self._show_chosen_lines, "value")
        self._show_chosen_lines()

    def _on_first_line_change(self, _: object) -> None:
        self.last.value = max(self.first.value, self.last.value)
        self._show_chosen_lines()

    def _show_chosen_lines(self, _: object = None) -> None:
        """Mark the chosen lines, and clear the prediction, which was about other lines."""
        chosen = range(self.first.value, self.last.value + 1)
        self._show(render("panel/extractor.html", lines=self._listing.lines, chosen=chosen), "")
        self.needs.value = self.gives.value = self.answer.value = ""

    def _show_answer(self) -> None:
        """Show the cut, or the error. Jupyter would hide an error that is raised in a callback."""
        try:
            feedback = self._check_prediction()
        except ValueError as error:
            feedback = Feedback([str(error)], "fail", "✗ This cut cannot work")
        except Exception as error:
            feedback = Feedback([f"{type(error).__name__}: {error}"], "fail", "⚠ That did not work")
        self.answer.value = feedback.as_html()

    def _check_prediction(self) -> Feedback:
        name = self.name.value.strip() or DEFAULT_FUNCTION_NAME
        cut = self._listing.cut(self.first.value, self.last.value, name)
        if not self.needs.value.strip() or not self.gives.value.strip():
            return Feedback([f"Fill in both boxes. {HOW_TO_PREDICT}"], "plain", "Predict first")
        needs = _predicted_names(self.needs.value, cut.needs)
        gives = _predicted_names(self.gives.value, cut.gives)
        parts: list[Part] = [
            *_compare("needs", cut.needs, needs),
            *_compare("gives", cut.gives, gives),
            "Put the new function above the function that you are changing:",
            Code(cut.definition),
            "Replace the lines with this call. Keep the same indentation:",
            Code(dedent(cut.call)),
        ]
        if set(needs) == set(cut.needs) and set(gives) == set(cut.gives):
            return Feedback(parts, "pass", "✓ Your prediction is right")
        return Feedback(parts, "fail", "Compare this with your prediction")

    def _still(self) -> Feedback:
        lines = [f"{number:>3}  {line}" for number, line in enumerate(self._listing.lines, start=1)]
        return Feedback([Code("\n".join(lines))], "plain", "Run the cell to choose lines")

    def __repr__(self) -> str:
        return f"<extract from {self._listing.name}>"


def _predicted_names(typed: str, expected: list[str]) -> list[str]:
    """Return each name that the student typed, once, whatever separates the names.

    A word such as "nothing" or "and" is not a name, unless an expected variable is called that.
    """
    words = dict.fromkeys(re.findall(r"\w+", typed))
    fillers = (NOTHING, "none", "and")
    return [word for word in words if word in expected or word.lower() not in fillers]


def _compare(verb: str, expected: list[str], predicted: list[str]) -> list[str]:
    """Return what the cut "needs" or "gives", and a line for each name that was predicted wrong."""
    names = ", ".join(f"`{name}`" for name in expected)
    return [
        f"The new function {verb} {names or NOTHING}.",
        *(_MISSED[verb].format(name) for name in expected if name not in predicted),
        *(_EXTRA[verb].format(name) for name in predicted if name not in expected),
    ]
