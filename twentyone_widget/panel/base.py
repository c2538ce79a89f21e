"""What every widget shares: its buttons, its link to the browser, and its still picture.

`view.js` is the browser's half. It keeps key presses away from Jupyter's shortcuts, sends each
press of a button here, and tells the user when the kernel does not answer.

A widget works only while its kernel does. So each widget also leaves a *still* picture in the
notebook, for a viewer such as GitHub and for when the kernel has stopped.
"""

from collections.abc import Callable
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets
from IPython.display import display
from markupsafe import Markup

from twentyone_widget.support.display import Feedback
from twentyone_widget.support.display.assets import asset, render, with_code

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
RUN_ALL_CELLS = "Choose Run → Run All Cells, because this cell needs the cells above it."
UNANSWERED = (
    "Python has not answered yet. If a cell is running, wait for it. If not, Python has stopped. "
    + RUN_ALL_CELLS
)


def message_html(message: str) -> Markup:
    """Return a message as HTML, with each `name` in backticks set as code.

    An indented line quotes the student's code or output, so its backticks stay as they are.
    """
    lines = [line if line.startswith("    ") else with_code(line) for line in message.split("\n")]
    return Markup("\n").join(lines)


class View(anywidget.AnyWidget):
    """A picture and a status line, which reach the browser together in one message."""

    _esm = asset("panel/view.js")
    _css = "".join(asset(f"panel/{name}.css") for name in ("panel", "stepper", "extractor"))
    shown = traitlets.Dict().tag(sync=True)


class BaseWidget(widgets.VBox):  # type: ignore[misc]
    """A box that holds a `View` and some controls.

    A subclass makes its buttons with `_add_button`, puts `_view` among its children, and calls
    `_show` whenever the picture changes.
    """

    # The students' edition of a lesson keeps the picture of a card table, and no other output.
    _is_a_card_table = False

    def __init__(self) -> None:
        super().__init__()
        self.add_class("t21")
        self._view = View()
        self._view.on_msg(lambda _view, message, _buffers: self._on_message(message))
        self._enabled_when: dict[widgets.Widget, Callable[[], bool]] = {}
        self._buttons: list[widgets.Button] = []  # in their order on the page
        self._button_for_key: dict[str, widgets.Button] = {}

    def _add_button(
        self,
        label: str,
        action: Callable[[], None],
        is_legal: Callable[[], bool] = lambda: True,
        style: str = "main",
    ) -> widgets.Button:
        """Return a new button, which is enabled whenever `is_legal` returns True."""
        button = widgets.Button(description=label).add_class(f"t21-{style}")
        self._buttons.append(button)
        self._enabled_when[button] = is_legal
        # In Python, .click() works on a disabled button too, so the click is checked again.
        button.on_click(lambda _: self._run_action(action) if is_legal() else None)
        return button

    def _run_action(self, action: Callable[[], None]) -> None:
        action()

    def _on_message(self, message: dict[str, Any]) -> None:
        """Handle a message from `view.js`, and always answer, to show that the kernel is alive."""
        if "button" in message:
            self._on_press(message)
        self._view.send({})

    def _on_press(self, press: dict[str, Any]) -> None:
        self._buttons[press["button"]].click()

    def _legal_buttons(self) -> list[bool]:
        """Return, for each button in order, whether it can be pressed now."""
        return [self._enabled_when[button]() for button in self._buttons]

    def _show(self, picture: str, status: str, **extra: object) -> None:
        """Send this HTML to the browser, and enable the controls that can be used now."""
        keys = {key: self._buttons.index(button) for key, button in self._button_for_key.items()}
        self._view.shown = {
            "picture": picture,
            "words": status,
            "unanswered": UNANSWERED,
            "legal": self._legal_buttons(),
            "keys": keys,
            **extra,
        }
        for control, is_legal in self._enabled_when.items():
            control.disabled = not is_legal()

    def _still(self) -> Feedback:
        """Return the still picture. A subclass overrides this method, or else the next two."""
        raise NotImplementedError

    def _output_without_widgets(self) -> dict[str, str]:
        """Return the output, by MIME type, for a viewer that shows no widgets, such as GitHub."""
        return {"text/html": self._still().as_html()}

    def _stand_in(self) -> str:
        """Return the HTML that takes the widget's place while its kernel is gone or busy."""
        return self._still().as_html()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return {WIDGET_VIEW: view, **self._output_without_widgets(), "text/plain": repr(self)}

    def _ipython_display_(self, **_: Any) -> None:
        """Display the widget, and then its stand-in. `stand_in.css` shows only one of the two."""
        # Colab needs this metadata to load anywidget. Anywhere else, the metadata is empty.
        _, colab_metadata = getattr(self._view, "_repr_mimebundle_", lambda: ({}, {}))()
        metadata = colab_metadata | {"twentyone": {"panel": self._is_a_card_table}}
        display(self._repr_mimebundle_(), metadata=metadata, raw=True)
        stand_in = render("panel/stand_in.html", still=self._stand_in(), advice=RUN_ALL_CELLS)
        display({"text/html": stand_in}, raw=True)
