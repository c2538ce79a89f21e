"""What every widget shares: its buttons, its link to the browser, and its still picture.

`view.js` is the other half. It keeps each key from Jupyter's shortcuts, sends each press here, and
tells the user when the kernel does not answer.
"""

from collections.abc import Callable
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets
from IPython.display import display

from twentyone_widget.support.display import Feedback
from twentyone_widget.support.display.assets import asset, render

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
FROM_THE_TOP = "Choose Run → Run All Cells, since this cell needs the cells above it."
UNANSWERED = (
    "No answer yet. If a cell is running, wait for it. If not, the kernel has stopped. "
    + FROM_THE_TOP
)


class View(anywidget.AnyWidget):
    """A picture and a status line, which reach the browser in one message."""

    _esm = asset("panel/view.js")
    _css = "".join(asset(f"panel/{name}.css") for name in ("panel", "stepper", "extractor"))
    shown = traitlets.Dict().tag(sync=True)


class BaseWidget(widgets.VBox):  # type: ignore[misc]
    """A subclass makes its buttons with `_button`, puts `_view` among its children, and shows."""

    # The students' edition of a lesson keeps the picture of a table, and no other output.
    _is_a_table = False

    def __init__(self) -> None:
        super().__init__()
        self.add_class("t21")
        self._view = View()
        self._view.on_msg(lambda _, message, __: self._on_message(message))
        self._legal: dict[widgets.Widget, Callable[[], bool]] = {}  # when each control is enabled
        self._buttons: list[widgets.Button] = []  # in the order of the page
        self._keys: dict[str, widgets.Button] = {}  # each key presses that button

    def _button(
        self,
        label: str,
        action: Callable[[], None],
        legal: Callable[[], bool] = lambda: True,
        style: str = "main",
    ) -> widgets.Button:
        button = widgets.Button(description=label).add_class(f"t21-{style}")
        self._buttons.append(button)
        self._legal[button] = legal
        # In Python, .click() works on a disabled button too.
        button.on_click(lambda _: self._attempt(action) if legal() else None)
        return button

    def _attempt(self, action: Callable[[], None]) -> None:
        action()

    def _on_message(self, message: dict[str, Any]) -> None:
        """Every message gets an answer, so that the browser knows that the kernel is alive."""
        if "button" in message:
            self._on_press(message)
        self._view.send({})

    def _on_press(self, press: dict[str, Any]) -> None:
        self._buttons[press["button"]].click()

    def _show(self, picture: str, words: str, **more: object) -> None:
        """Send this HTML to the browser, and enable the controls that can be used now."""
        self._view.shown = {
            "picture": picture,
            "words": words,
            "unanswered": UNANSWERED,
            "legal": [self._legal[button]() for button in self._buttons],
            "keys": {key: self._buttons.index(button) for key, button in self._keys.items()},
            **more,
        }
        for control, legal in self._legal.items():
            control.disabled = not legal()

    def _still(self) -> Feedback:
        """What to show where no kernel answers. A subclass supplies this or the next two."""
        raise NotImplementedError

    def _without_widgets(self) -> dict[str, str]:
        """The output for a viewer that shows no widgets, such as GitHub's."""
        return {"text/html": self._still().as_html()}

    def _stand_in(self) -> str:
        """The HTML that takes the widget's place while its kernel is gone or busy."""
        return self._still().as_html()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return {WIDGET_VIEW: view, **self._without_widgets(), "text/plain": repr(self)}

    def _ipython_display_(self, **_: Any) -> None:
        """Show the widget, and then its stand-in. See stand_in.css."""
        # Colab must be told to load anywidget. Where it is not Colab, the metadata is empty.
        _, for_colab = getattr(self._view, "_repr_mimebundle_", lambda: ({}, {}))()
        metadata = for_colab | {"twentyone": {"panel": self._is_a_table}}
        display(self._repr_mimebundle_(), metadata=metadata, raw=True)
        stand_in = render("panel/stand_in.html", still=self._stand_in(), advice=FROM_THE_TOP)
        display({"text/html": stand_in}, raw=True)
