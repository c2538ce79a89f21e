"""What the panels share: the table, buttons, notes, the log and a still picture."""

from collections.abc import Callable, Sequence
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets
from IPython.display import display

from twentyone_widget.panel import felt
from twentyone_widget.student_code.running import RunError
from twentyone_widget.support.display.assets import asset, image, render
from twentyone_widget.support.moves import IllegalMove

LOG_LINES = 200
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
UNANSWERED = (
    "No answer yet. If a cell is running, wait for it. If not, the kernel has stopped: "
    "run this cell again."
)
MAY_COME_BACK = "Run the cell to play, unless a cell is still running: then wait for the game."


class TableView(anywidget.AnyWidget):
    """The cards and the status line, which reach the browser in one message. See view.js."""

    _esm = asset("panel/view.js")
    _css = asset("panel/panel.css")
    shown = traitlets.Dict().tag(sync=True)


class Panel(widgets.VBox):  # type: ignore[misc]
    """A game on a card table. A subclass supplies the moves and the scene."""

    def __init__(self) -> None:
        super().__init__()
        self.add_class("t21")
        self.log_output = widgets.Output().add_class("t21-log")
        self._view = TableView()
        self._view.on_msg(lambda _, press, __: self._on_press(press))
        self._notes = widgets.HTML().add_class("t21-notes")
        self._legal: dict[widgets.Widget, Callable[[], bool]] = {}
        self._buttons: list[widgets.Button] = []  # in the order of the page, with Deal first
        self._answers: dict[str, widgets.Button] = {}  # by the key that the log invites
        self._endings: dict[widgets.Button, str] = {}  # each one's usual label
        self._to_confirm: widgets.Button | None = None
        self._was_to_confirm: widgets.Button | None = None  # as the present move began
        self._on_table: list[tuple[str, ...]] = []
        self._turn = 0
        self._is_acting = False

    def _scene(self) -> felt.Scene:
        """What the player may see now."""
        raise NotImplementedError

    def _recent_text(self) -> str:
        """The end of the transcript: at least LOG_LINES lines of it, if there are that many."""
        raise NotImplementedError

    def _coaching(self) -> list[str]:
        """Advice for below the buttons, where it can grow without moving them."""
        return []

    def _remarks(self) -> str:
        """HTML for below the advice."""
        return ""

    def _lay_out(self, *controls: Sequence[widgets.Widget]) -> None:
        groups = [widgets.HBox(group).add_class("t21-group") for group in controls]
        row = widgets.HBox(groups).add_class("t21-controls")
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

    def _ending_button(
        self,
        label: str,
        end: Callable[[], None],
        legal: Callable[[], bool],
        at_stake: Callable[[], bool],
        style: str,
    ) -> widgets.Button:
        """A button that takes a second press if there is a game to lose."""

        def ask_or_end() -> None:
            if at_stake() and button is not self._was_to_confirm:
                self._to_confirm = button
            else:
                end()

        button = self._button(label, ask_or_end, legal, style)
        self._endings[button] = label
        return button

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
        self._was_to_confirm, self._to_confirm = self._to_confirm, None
        self._is_acting, trouble = True, ""
        try:
            action()
        except (IllegalMove, RunError) as error:
            trouble = str(error)
        except (Exception, KeyboardInterrupt) as error:
            trouble = f"That did not work. {type(error).__name__}: {error}"
        self._is_acting = False
        self._refresh(trouble)

    def _refresh(self, trouble: str = "") -> None:
        """Each widget that changes is a message, so what the player waits for goes first."""
        self._show(self._scene())
        for control, legal in self._legal.items():
            control.disabled = not legal()
        for button, label in self._endings.items():
            button.description = f"Yes, {label.lower()}" if button is self._to_confirm else label
        if self._to_confirm:
            sure = self._to_confirm.description
            trouble = f"That would end this game. Press {sure} to do so, or play on to keep it."
        notes = render("panel/notes.html", trouble=trouble, coaching=self._coaching())
        self._notes.value = notes + self._remarks()
        # One entry of bounded length: appending to an Output makes every click slower.
        text = "".join(self._recent_text().splitlines(keepends=True)[-LOG_LINES:])
        self.log_output.outputs = ({"output_type": "stream", "name": "stdout", "text": text},)

    def _show(self, scene: felt.Scene) -> None:
        legal = [self._legal[button]() for button in self._buttons]
        self._view.shown = {
            "felt": felt.live(scene, self._on_table),
            "words": felt.status(scene),
            "unanswered": UNANSWERED,
            "turn": self._turn,
            "legal": legal,
            "answers": {key: self._buttons.index(each) for key, each in self._answers.items()},
            "next": legal.index(True) if scene.in_play else None,
        }
        self._on_table = [seat.cards for seat in scene.seats]

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """The widget, and a picture of it for wherever widgets are not shown."""
        scene = self._scene()
        picture = felt.still(scene, felt.RUN_THE_CELL)
        words = f"A card table. {scene.headline} {felt.RUN_THE_CELL}"
        return {
            WIDGET_VIEW: {"version_major": 2, "version_minor": 0, "model_id": self.model_id},
            "image/svg+xml": picture,
            "text/html": image(picture, words),
            "text/plain": repr(self),
        }

    def _ipython_display_(self, **_: Any) -> None:
        """The panel, and then its stand-in for when no kernel answers. See stand_in.css."""
        # Colab must be told to load anywidget. Where it is not Colab, the metadata is empty.
        _, for_colab = getattr(self._view, "_repr_mimebundle_", lambda: ({}, {}))()
        metadata = for_colab | {"twentyone": {"panel": True}}
        display(self._repr_mimebundle_(), metadata=metadata, raw=True)
        picture = felt.still(self._scene(), "This is a picture.")
        stand_in = render("panel/stand_in.html", picture=picture, advice=MAY_COME_BACK)
        display({"text/html": stand_in}, raw=True)

    def __repr__(self) -> str:
        return "<twenty-one panel>"
