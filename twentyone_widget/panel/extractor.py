"""`extract`: choose some lines, predict what crosses the cut, and see the new function."""

import re
from collections.abc import Callable
from html import escape
from textwrap import indent
from typing import Any, overload

import ipywidgets as widgets
from IPython.display import display

from twentyone_widget.design import NEW_NAME, Cut, Listing
from twentyone_widget.display import box, paragraphs
from twentyone_widget.display.assets import asset, fill
from twentyone_widget.panel.base import WIDGET_VIEW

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


class Extractor(widgets.VBox):  # type: ignore[misc]
    """A function's numbered lines, and the questions to ask before a cut."""

    def __init__(self, listing: Listing) -> None:
        super().__init__()
        if len(listing.lines) < 2:
            raise ValueError(f"{listing.name} has only one line, so there is nothing to cut out.")
        self.add_class("t21").add_class("t21-cut")
        self._listing = listing
        lines = [(f"{n}: {line.strip()}", n) for n, line in enumerate(listing.lines, start=1)][1:]
        self.numbered = widgets.HTML().add_class("t21-listing")
        self.first = widgets.Dropdown(description="First line", options=lines)
        self.last = widgets.Dropdown(description="Last line", options=lines)
        self.name = widgets.Text(description="Name", placeholder=NEW_NAME)
        self.needs = widgets.Text(description="It needs", placeholder="its parameters")
        self.gives = widgets.Text(description="It gives", placeholder="its results")
        self.button = widgets.Button(description="Show the cut")
        self.answer = widgets.HTML()
        style = f"<style>{asset('panel/extractor.css')}</style>"
        self.children = [
            widgets.HTML(f"{style}<p><b>Choose</b> lines that do one job, and name the job.</p>"),
            *(self.numbered, self.first, self.last, self.name),
            widgets.HTML(f"<p><b>Predict</b> what it needs and what it gives. {ASK}</p>"),
            *(self.needs, self.gives, self.button, self.answer),
        ]
        self.first.observe(self._on_first_line, "value")
        self.last.observe(self._start_again, "value")
        self.button.on_click(self._on_press)
        self._start_again()

    def _on_first_line(self, _: object) -> None:
        self.last.value = max(self.first.value, self.last.value)
        self._start_again()

    def _start_again(self, _: object = None) -> None:
        """Other lines need another prediction."""
        self.numbered.value = self._lines(range(self.first.value, self.last.value + 1))
        self.needs.value = self.gives.value = self.answer.value = ""

    def _on_press(self, _: object) -> None:
        """Jupyter hides an error in a callback, so the widget shows it."""
        try:
            self.answer.value = self._reply()
        except ValueError as reason:
            self.answer.value = box("fail", "✗ This cut cannot work", paragraphs(str(reason)))
        except Exception as error:
            words = paragraphs(f"{type(error).__name__}: {error}")
            self.answer.value = box("fail", "⚠ That did not work", words)

    def _reply(self) -> str:
        name = self.name.value.strip() or NEW_NAME
        cut = self._listing.cut(self.first.value, self.last.value, name)
        if not self.needs.value.strip() or not self.gives.value.strip():
            return box("plain", "Predict first", paragraphs(f"Fill in both boxes. {ASK}"))
        needs, gives = _named(self.needs.value, cut.needs), _named(self.gives.value, cut.gives)
        words = [
            *_compared("needs", cut.needs, needs),
            *_compared("gives", cut.gives, gives),
            f"Copy this above {self._listing.name}:",
            indent(cut.definition, "    ", lambda _: True),
            "Put this call in place of the lines, with the same indentation:",
            indent(cut.call, "    "),
        ]
        body = paragraphs("\n".join(words))
        if (set(needs), set(gives)) == (set(cut.needs), set(cut.gives)):
            return box("pass", "✓ Your prediction is right", body)
        return box("fail", "Compare this with your prediction", body)

    def _lines(self, chosen: range = range(0)) -> str:
        rows = (
            f"<mark>{n:>3}▌ {escape(line)}</mark>" if n in chosen else f"{n:>3}  {escape(line)}"
            for n, line in enumerate(self._listing.lines, start=1)
        )
        return "<pre>" + "\n".join(rows) + "</pre>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """The widget, and the numbered lines for wherever widgets are not shown."""
        return {
            WIDGET_VIEW: {"version_major": 2, "version_minor": 0, "model_id": self.model_id},
            "text/html": box("plain", "Run the cell to choose lines", self._lines()),
            "text/plain": repr(self),
        }

    def _ipython_display_(self, **_: Any) -> None:
        """The widget, and then its stand-in for when the kernel is gone. See stand_in.css."""
        bundle = self._repr_mimebundle_()
        display(bundle, raw=True)
        style = asset("panel/stand_in.css")
        stand_in = fill("panel/extractor.html", style=style, still=bundle["text/html"])
        display({"text/html": stand_in}, raw=True)

    def __repr__(self) -> str:
        return f"<extract from {self._listing.name}>"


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
