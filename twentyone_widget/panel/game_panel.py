"""What the games' panels share: the table, notes, the log, and one move for each press."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets

from twentyone_widget.panel import card_table
from twentyone_widget.panel.base import BaseWidget
from twentyone_widget.student_code.running import RunError
from twentyone_widget.support.display.assets import image, render
from twentyone_widget.support.moves import IllegalMove

LOG_LINES = 200


class Panel(BaseWidget):
    """A game on a card table. A subclass supplies the moves and the scene. Deal is button 0."""

    _is_a_table = True

    def __init__(self) -> None:
        super().__init__()
        self.log_output = widgets.Output().add_class("t21-log")
        self._notes = widgets.HTML().add_class("t21-notes")
        self._endings: dict[widgets.Button, str] = {}  # each one's usual label
        self._to_confirm: widgets.Button | None = None
        self._was_to_confirm: widgets.Button | None = None  # as the present move began
        self._on_table: list[tuple[str, ...]] = []
        self._turn = 0
        self._is_acting = False

    def _scene(self) -> card_table.Scene:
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
            super()._on_press(press)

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
        self._draw(self._scene())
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

    def _draw(self, scene: card_table.Scene) -> None:
        legal = [self._legal[button]() for button in self._buttons]
        to_focus = legal.index(True) if scene.in_play else None
        picture = card_table.live(scene, self._on_table)
        self._show(picture, card_table.status(scene), turn=self._turn, next=to_focus)
        self._on_table = [seat.cards for seat in scene.seats]

    def _without_widgets(self) -> dict[str, str]:
        scene = self._scene()
        picture = card_table.still(scene, card_table.RUN_THE_CELL)
        words = f"A card table. {scene.headline} {card_table.RUN_THE_CELL}"
        return {"image/svg+xml": picture, "text/html": image(picture, words)}

    def _stand_in(self) -> str:
        picture = card_table.still(self._scene(), "This is a picture.")
        return image(picture, "A card table. Run the cell to play.")

    def __repr__(self) -> str:
        return "<twenty-one panel>"
