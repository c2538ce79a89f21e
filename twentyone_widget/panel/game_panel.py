"""What the games' panels share: the table, the notes, the log, and one move for each press.

Start at `_run_action`, which every move goes through.
"""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets

from twentyone_widget.panel import card_table
from twentyone_widget.panel.base import BaseWidget, message_html
from twentyone_widget.student_code.running import RunError
from twentyone_widget.support.display.assets import image, render
from twentyone_widget.support.moves import IllegalMove

LOG_LINES = 200
RUN_THE_CELL = "This is a picture. Run the cell to play."


class GamePanel(BaseWidget):
    """A game on a card table. A subclass adds the buttons for the moves, and supplies the scene.

    Deal must be the first button, because `view.js` presses that one for Enter in the bet box.
    """

    _is_a_card_table = True

    def __init__(self) -> None:
        super().__init__()
        self.log_output = widgets.Output().add_class("t21-log")
        self._notes = widgets.HTML().add_class("t21-notes")
        self._ending_labels: dict[widgets.Button, str] = {}  # of the buttons that end the game
        self._to_confirm: widgets.Button | None = None  # the button that waits for a second press
        self._was_to_confirm: widgets.Button | None = None  # the same, when this action began
        self._cards_shown: list[tuple[str, ...]] = []  # by seat. Any other card slides in
        self._turn = 0  # counts the actions, so that a late press can be recognised
        self._is_in_action = False

    def _scene(self) -> card_table.Scene:
        """Return what the player may see now."""
        raise NotImplementedError

    def _recent_transcript(self) -> str:
        """Return at least the last LOG_LINES lines of the transcript, or all of it."""
        raise NotImplementedError

    def _is_under_way(self) -> bool:
        """Return whether ending the game now would lose something."""
        raise NotImplementedError

    def _coaching(self) -> list[str]:
        """Return the coach's lines. They go below the buttons, so that the buttons never move."""
        return []

    def _extra_notes(self) -> str:
        """Return any HTML that goes below the coach's lines."""
        return ""

    def _copy_typed_text(self, press: dict[str, Any]) -> None:
        """Copy into the text boxes what they showed in the browser at the time of this press."""

    def _lay_out(self, *control_groups: Sequence[widgets.Widget]) -> None:
        """Put the table, the controls, the notes and the log in the panel, and draw them."""
        groups = [widgets.HBox(group).add_class("t21-group") for group in control_groups]
        controls = widgets.HBox(groups).add_class("t21-controls")
        self._refresh()
        self.children = [self._view, controls, self._notes, self.log_output]

    def _add_ending_button(
        self,
        label: str,
        end_game: Callable[[], None],
        is_legal: Callable[[], bool] = lambda: True,
        style: str = "restart",
    ) -> widgets.Button:
        """Return a new button that ends the game. While a game is on, it needs two presses."""

        def confirm_or_end() -> None:
            if self._is_under_way() and button is not self._was_to_confirm:
                self._to_confirm = button
            else:
                end_game()

        button = self._add_button(label, confirm_or_end, is_legal, style)
        self._ending_labels[button] = label
        return button

    def _on_press(self, press: dict[str, Any]) -> None:
        """Make the move, unless the player pressed before they saw the last move's result."""
        if press["turn"] == self._turn:
            self._copy_typed_text(press)
            super()._on_press(press)

    def _on_move(self) -> None:
        """Redraw after a move that was made through `panel.game`, and not with a button."""
        if not self._is_in_action:
            self._run_action(lambda: None)

    def _run_action(self, action: Callable[[], None]) -> None:
        """Run the action and redraw. Jupyter hides a callback's error, so the panel shows it."""
        self._turn += 1
        self._was_to_confirm = self._to_confirm
        self._to_confirm = None
        self._is_in_action = True
        message = ""
        try:
            action()
        except (IllegalMove, RunError) as error:
            message = str(error)
        except (Exception, KeyboardInterrupt) as error:
            message = f"That did not work. {type(error).__name__}: {error}"
        self._is_in_action = False
        self._refresh(message)

    def _refresh(self, error: str = "") -> None:
        """Redraw the whole panel.

        Each widget that changes sends its own message to the browser. The table goes first, because
        the player is waiting for it.
        """
        self._draw_table()
        for button, label in self._ending_labels.items():
            button.description = f"Yes, {label.lower()}" if button is self._to_confirm else label
        if self._to_confirm:
            label = self._to_confirm.description
            error = f'This will end your game. Press "{label}" to end it, or keep playing.'
        notes = render(
            "panel/game_panel_notes.html", error=message_html(error), coaching=self._coaching()
        )
        self._notes.value = notes + self._extra_notes()
        # The log's one entry is replaced, because appending to an Output makes every click slower.
        log = "".join(self._recent_transcript().splitlines(keepends=True)[-LOG_LINES:])
        self.log_output.outputs = ({"output_type": "stream", "name": "stdout", "text": log},)

    def _draw_table(self) -> None:
        scene = self._scene()
        picture = card_table.live_html(scene, self._cards_shown)
        status = render("panel/card_table_status.html", scene=scene)
        button_to_focus = self._legal_buttons().index(True) if scene.in_play else None
        self._show(picture, status, turn=self._turn, next=button_to_focus)
        self._cards_shown = [seat.cards for seat in scene.seats]

    def _output_without_widgets(self) -> dict[str, str]:
        scene = self._scene()
        picture = card_table.still_svg(scene, RUN_THE_CELL)
        description = f"A card table. {scene.headline} {RUN_THE_CELL}"
        return {"image/svg+xml": picture, "text/html": image(picture, description)}

    def _stand_in(self) -> str:
        picture = card_table.still_svg(self._scene(), "This is a picture.")
        return image(picture, "A card table. Run the cell to play.")

    def __repr__(self) -> str:
        return "<twenty-one panel>"
