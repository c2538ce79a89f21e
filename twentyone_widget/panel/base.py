"""What the panels share: the felt, a status line, buttons, the log and a still picture."""

import time
from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import ipywidgets as widgets

from twentyone_widget.assets import asset
from twentyone_widget.cards import drawing
from twentyone_widget.errors import IllegalMove
from twentyone_widget.guard import Problem
from twentyone_widget.panel import felt

LOG_LINES = 200
ONE_FRAME = 1 / 60


class Panel(widgets.VBox):  # type: ignore[misc]
    """A game on a card table. A subclass supplies the moves and the scene."""

    def __init__(self) -> None:
        super().__init__()
        self.add_class("t21")
        self.log_output = widgets.Output().add_class("t21-log")
        self._felt = widgets.HTML().add_class("t21-table")
        self._status = widgets.HTML().add_class("t21-status")
        self._legal: dict[widgets.Widget, Callable[[], bool]] = {}
        self._on_table: list[tuple[str, ...]] = []
        self._clicked_in_browser = False

    def _scene(self) -> felt.Scene:
        """What the player may see now."""
        raise NotImplementedError

    def _recent_text(self) -> str:
        """The end of the transcript: at least LOG_LINES lines of it, if there are that many."""
        raise NotImplementedError

    def _lay_out(
        self, *controls: Sequence[widgets.Widget], below: Sequence[widgets.Widget] = ()
    ) -> None:
        style = widgets.HTML(f"<style>{asset('panel/panel.css')}</style>")
        script = widgets.Output()
        data = {"application/javascript": asset("panel/labels.js")}
        script.outputs = ({"output_type": "display_data", "data": data, "metadata": {}},)
        groups = [widgets.HBox(group).add_class("t21-group") for group in controls]
        self.children = [
            style.add_class("t21-unseen"),
            self._felt,
            self._status,
            widgets.HBox(groups).add_class("t21-controls"),
            *below,
            self.log_output,
            script.add_class("t21-unseen"),
        ]
        self._refresh()

    def _button(
        self, label: str, move: Callable[[], None], legal: Callable[[], bool], main: bool = True
    ) -> widgets.Button:
        """A button for a move. The keyboard's focus falls to the first legal button made."""
        button = widgets.Button(description=label)
        if main:
            button.add_class("t21-main")
        self._legal[button] = legal
        button.on_click(lambda _: self._click(button, move))
        button.on_msg(lambda *_: setattr(self, "_clicked_in_browser", True))
        return button

    def _click(self, button: widgets.Button, move: Callable[[], None]) -> None:
        # A fast second click arrives before the browser has heard that the button is disabled.
        if not self._legal[button]():
            return
        self._attempt(move)
        if button.disabled:
            buttons = (each for each in self._legal if isinstance(each, widgets.Button))
            next(each for each in buttons if not each.disabled).focus()

    def _attempt(self, action: Callable[[], None]) -> None:
        """Act and redraw. Jupyter hides an error in a callback, so the panel shows it."""
        try:
            try:
                action()
            finally:
                self._refresh()
        except (Exception, KeyboardInterrupt) as error:
            self._status.value += f'<p class="t21-error">⚠ {escape(self._explain(error))}</p>'

    def _explain(self, error: BaseException) -> str:
        if isinstance(error, IllegalMove | Problem):
            return str(error)
        return f"That did not work. {type(error).__name__}: {error}"

    def _refresh(self) -> None:
        scene = self._scene()
        self._felt.value = felt.live(scene, self._on_table)
        if self._clicked_in_browser:
            # Each change below is a message of its own. Sent at once, they hold up the cards.
            time.sleep(ONE_FRAME)
        self._on_table = [seat.cards for seat in scene.seats]
        self._status.value = felt.status(scene)
        for control, legal in self._legal.items():
            control.disabled = not legal()
        # One entry of bounded length: appending to an Output makes every click slower.
        text = "".join(self._recent_text().splitlines(keepends=True)[-LOG_LINES:])
        self.log_output.outputs = ({"output_type": "stream", "name": "stdout", "text": text},)

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        """The widget, and a picture of it for wherever no kernel is running."""
        scene = self._scene()
        picture = felt.still(scene)
        return {
            **super()._repr_mimebundle_(**kwargs),
            "image/svg+xml": picture,
            "text/html": drawing.image(picture, f"A card table. {scene.headline}"),
        }

    def __repr__(self) -> str:
        return "<twenty-one panel>"
