"""What the panels share: the table, buttons, notes, the log and a still picture."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets
from IPython.display import display

from twentyone_widget.assets import asset, fill, image
from twentyone_widget.errors import IllegalMove
from twentyone_widget.guard import Problem
from twentyone_widget.panel import felt

LOG_LINES = 200
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
NEW_GAME, SURE = "New game", "Yes, new game"


class TableView(anywidget.AnyWidget):
    """The cards and the status line, which reach the browser in one message. See view.js."""

    _esm = asset("panel/view.js")
    _css = asset("panel/panel.css")
    shown = traitlets.Dict().tag(sync=True)
    panel_id = traitlets.Unicode().tag(sync=True)


class Panel(widgets.VBox):  # type: ignore[misc]
    """A game on a card table. A subclass supplies the moves and the scene."""

    def __init__(self) -> None:
        super().__init__()
        self.add_class("t21")
        self.log_output = widgets.Output().add_class("t21-log")
        self._view = TableView(panel_id=self.model_id)
        self._view.on_msg(lambda _, press, __: self._on_press(press))
        self._notes = widgets.HTML().add_class("t21-notes")
        self._legal: dict[widgets.Widget, Callable[[], bool]] = {}
        self._buttons: list[widgets.Button] = []  # in the order of the page, with Deal first
        self._new_button: widgets.Button
        self._on_table: list[tuple[str, ...]] = []
        self._turn = 0
        self._is_acting = self._asks_to_restart = False

    def _scene(self) -> felt.Scene:
        """What the player may see now."""
        raise NotImplementedError

    def _recent_text(self) -> str:
        """The end of the transcript: at least LOG_LINES lines of it, if there are that many."""
        raise NotImplementedError

    def _remarks(self) -> str:
        """HTML for below the buttons, where it can grow without moving them."""
        return ""

    def _lay_out(self, *controls: Sequence[widgets.Widget]) -> None:
        groups = [widgets.HBox(group).add_class("t21-group") for group in controls]
        row = widgets.HBox(groups).add_class("t21-controls")
        # Each widget would send its own message. The view carries these for them, in its one.
        self._carried = {self._notes: "value"} | dict.fromkeys(self._legal, "disabled")
        for widget, carried in self._carried.items():
            widget.keys = [key for key in widget.keys if key != carried]
        self._refresh()
        self.children = [self._view, row, self._notes, self.log_output]

    def _button(
        self, label: str, move: Callable[[], None], legal: Callable[[], bool], style: str = "main"
    ) -> widgets.Button:
        button = widgets.Button(description=label).add_class(f"t21-{style}")
        self._buttons.append(button)
        self._legal[button] = legal
        # In Python, .click() works on a disabled button too.
        button.on_click(lambda _: self._attempt(move) if legal() else None)
        return button

    def _restart_button(self, restart: Callable[[], None], at_stake: Callable[[], bool]) -> Any:
        """New game, which takes a second press if there is a game to lose."""

        def ask_or_restart() -> None:
            self._asks_to_restart = at_stake() and self._new_button.description != SURE
            if not self._asks_to_restart:
                restart()

        self._new_button = self._button(NEW_GAME, ask_or_restart, lambda: True, "restart")
        return self._new_button

    def _on_press(self, press: dict[str, Any]) -> None:
        """A press that was made before the last one's result showed is no move."""
        if press["turn"] == self._turn:
            self._buttons[press["button"]].click()

    def _on_move(self) -> None:
        """Follow a move that a program made through `panel.game`."""
        if not self._is_acting:
            self._attempt(lambda: None)

    def _attempt(self, action: Callable[[], None]) -> None:
        """Act and redraw. Jupyter hides an error in a callback, so the panel shows it."""
        self._turn += 1
        self._is_acting, self._asks_to_restart, trouble = True, False, ""
        try:
            action()
        except (IllegalMove, Problem) as error:
            trouble = str(error)
        except (Exception, KeyboardInterrupt) as error:
            trouble = f"That did not work. {type(error).__name__}: {error}"
        self._is_acting = False
        self._refresh(trouble)

    def _refresh(self, trouble: str = "") -> None:
        """Each widget that changes is a message, so what the player waits for goes first."""
        for control, legal in self._legal.items():
            control.disabled = not legal()
        if self._asks_to_restart:
            trouble = f"That would end this game. Press {SURE} to do so, or play on to keep it."
        warning = f'<p class="t21-error">⚠ {escape(trouble)}</p>' if trouble else ""
        self._notes.value = warning + self._remarks()
        self._show(self._scene())
        # One entry of bounded length: appending to an Output makes every click slower.
        text = "".join(self._recent_text().splitlines(keepends=True)[-LOG_LINES:])
        self.log_output.outputs = ({"output_type": "stream", "name": "stdout", "text": text},)
        self._new_button.description = SURE if self._asks_to_restart else NEW_GAME

    def _show(self, scene: felt.Scene) -> None:
        legal = [not button.disabled for button in self._buttons]
        self._view.shown = {
            "felt": felt.live(scene, self._on_table),
            "words": felt.status(scene),
            "turn": self._turn,
            "legal": legal,
            "others": {w.model_id: {key: getattr(w, key)} for w, key in self._carried.items()},
            "next": legal.index(True) if scene.in_play else None,
        }
        self._on_table = [seat.cards for seat in scene.seats]

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """The widget, and a picture of it for wherever widgets are not shown."""
        scene = self._scene()
        picture = felt.still(scene)
        words = f"A card table. {scene.headline} {felt.RUN_THE_CELL}"
        return {
            WIDGET_VIEW: {"version_major": 2, "version_minor": 0, "model_id": self.model_id},
            "image/svg+xml": picture,
            "text/html": image(picture, words),
            "text/plain": repr(self),
        }

    def _ipython_display_(self, **_: Any) -> None:
        """The panel, and then its stand-in for when the kernel is gone. See stand_in.css."""
        bundle = self._repr_mimebundle_()
        # Colab must be told to load anywidget. Where it is not Colab, the metadata is empty.
        _, for_colab = getattr(self._view, "_repr_mimebundle_", lambda: ({}, {}))()
        display(bundle, metadata=for_colab | {"twentyone": {"panel": True}}, raw=True)
        style = asset("panel/stand_in.css")
        stand_in = fill("panel/stand_in.html", style=style, picture=bundle["text/html"])
        display({"text/html": stand_in}, raw=True)

    def __repr__(self) -> str:
        return "<twenty-one panel>"
