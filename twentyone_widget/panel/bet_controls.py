"""The text box and the slider with which the player sets a bet."""

import ipywidgets as widgets

from twentyone_widget.classic.answers import parse_dollars

FIRST_BET = 10


class BetControls:
    """A text box and a slider. When one of them changes, the other follows it."""

    def __init__(self, max_bet: int) -> None:
        self.slider = widgets.IntSlider(FIRST_BET, min=1, max=max_bet)
        # The box holds text, because a box for numbers would silently turn 2.5 into 25, and a bet
        # that is too high into the whole bankroll.
        self.box = widgets.Text(str(self.slider.value), description="Bet $").add_class("t21-bet")
        self.slider.observe(self._on_slider_change, "value")
        self.box.observe(self._on_box_change, "value")

    @property
    def amount(self) -> int | None:
        """Return the bet in the box, or None if the text is not a whole number."""
        try:
            return parse_dollars(self.box.value)
        except ValueError:
            return None

    def set_max(self, max_bet: int) -> None:
        self.slider.max = max(max_bet, self.slider.min)

    def reset(self, max_bet: int) -> None:
        """Go back to the first bet, for a new game."""
        self.set_max(max_bet)
        self.box.value = str(min(FIRST_BET, self.slider.max))

    def _on_slider_change(self, _: object) -> None:
        if self.amount != self.slider.value:
            self.box.value = str(self.slider.value)

    def _on_box_change(self, _: object) -> None:
        if self.amount and self.slider.min <= self.amount <= self.slider.max:
            self.slider.value = self.amount
