"""The box and the slider that set a bet, each following the other."""

import ipywidgets as widgets

from twentyone_widget.classic.answers import parse_dollars

FIRST_BET = 10


class BetControls:
    def __init__(self, most: int) -> None:
        self.slider = widgets.IntSlider(FIRST_BET, min=1, max=most)
        # Text, because a box for numbers would turn 2.5 into 25, and 500 into all in.
        self.box = widgets.Text(str(self.slider.value), description="Bet $").add_class("t21-bet")
        self.slider.observe(self._follow_slider, "value")
        self.box.observe(self._follow_box, "value")

    @property
    def amount(self) -> int | None:
        """What is typed, if that is a whole number."""
        try:
            return parse_dollars(self.box.value)
        except ValueError:
            return None

    def allow(self, most: int) -> None:
        self.slider.max = max(most, self.slider.min)

    def start_again(self, most: int) -> None:
        self.allow(most)
        self.box.value = str(min(FIRST_BET, self.slider.max))

    def _follow_slider(self, _: object) -> None:
        if self.amount != self.slider.value:
            self.box.value = str(self.slider.value)

    def _follow_box(self, _: object) -> None:
        if self.amount and self.slider.min <= self.amount <= self.slider.max:
            self.slider.value = self.amount
