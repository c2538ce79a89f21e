"""`step_through`: one call, a line at a time, under a slider."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from twentyone_widget.course.call_tree import NO_ONE_TO_ASK, recorded
from twentyone_widget.course.steps import Step, steps_of
from twentyone_widget.panel.still import WidgetWithStill
from twentyone_widget.student_code.running import Recording, name_of
from twentyone_widget.support.display import Code, Feedback, Part
from twentyone_widget.support.display.assets import render

MOST_FRAMES = 12  # drawn at once. A deep recursion shows its innermost calls
LAST_LINES = 8  # of what it has printed


def step_through(function: Callable[..., Any], *args: object, **keywords: object) -> "Stepper":
    """Call a function, and then show each line that ran, with the variables of each call.

    Answers to `input` come from `answers`.
    """
    if not callable(function):
        raise TypeError(
            'Give the function and then its arguments, as in step_through(is_bust, Hand("K 5")).'
        )
    return Stepper(name_of(function), recorded(function, args, keywords, lines=True))


class Stepper(WidgetWithStill):
    def __init__(self, name: str, recording: Recording) -> None:
        super().__init__()
        self.add_class("t21").add_class("t21-cut").add_class("t21-steps")
        self._name, self._run = name, recording.run
        self._steps = steps_of(recording, name)
        self.slider = widgets.IntSlider(1, min=1, max=len(self._steps), readout=False)
        back, forward = (widgets.Button(description=each) for each in ("Back", "Next"))
        back.on_click(lambda _: self._move(-1))
        forward.on_click(lambda _: self._move(1))
        self._view = widgets.HTML()
        self.slider.observe(self._draw, "value")
        style = widgets.HTML(render("panel/stepper_style.html"))
        self.children = [style, widgets.HBox([back, forward, self.slider]), self._view]
        self._draw()

    def _move(self, steps: int) -> None:
        self.slider.value += steps

    def _draw(self, _: object = None) -> None:
        step = self._steps[self.slider.value - 1]
        self.slider.description = f"Step {self.slider.value} of {len(self._steps)}"
        self._view.value = render(
            "panel/stepper.html",
            step=step,
            words=self._words(step),
            frames=step.frames[-MOST_FRAMES:],
            printed=self._run.printed[: step.printed].splitlines()[-LAST_LINES:],
        )

    def _words(self, step: Step) -> str:
        lacks_answers = (
            step is self._steps[-1] and self._run.error and self._run.error.lacks_answers
        )
        return (
            f"{step.words}\n{NO_ONE_TO_ASK.format('step_through')}" if lacks_answers else step.words
        )

    def _still(self) -> Feedback:
        """The deepest return, as that shows the most."""
        step = max(self._steps, key=lambda each: sum(1 + bool(f.result) / 2 for f in each.frames))
        at = step.frames[-1].line if step.frames else 0
        parts: list[Part] = [step.words]
        parts.append(Code("\n".join(f"{'→' if n == at else ' '} {x}" for n, x in step.listing())))
        for frame in step.frames[-MOST_FRAMES:]:
            own = ", ".join(f"{name} = {value}" for name, value in frame.variables.items())
            parts.append(f"{frame.call.name} has {own or 'no variables'}.")
        ending = [] if step is self._steps[-1] else [self._words(self._steps[-1])]
        return Feedback([*parts, *ending], "plain", "Run the cell to step through this call")

    def __repr__(self) -> str:
        return f"<step through {self._name}>"
