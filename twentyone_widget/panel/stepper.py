"""`step_through`: one call, a line at a time, beside a picture of the program's memory.

This module is only the widget. The call is made once, by `course.steps`, which records every step.
"""

import linecache
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup

from twentyone_widget.course.steps import CallStep, RecordedSteps, describe_value, record_steps
from twentyone_widget.panel.base import BaseWidget, message_html
from twentyone_widget.panel.memory_picture import (
    MAX_UNFOLDED_CALLS,
    MemoryPicture,
    calls_among,
    holds_result,
)
from twentyone_widget.student_code.running import Scope, name_of
from twentyone_widget.support.display import Code, Feedback, Part
from twentyone_widget.support.display.assets import render

CONTEXT_LINES = 14  # a long function shows this many lines on each side of the line that runs
PRINTED_LINES = 8  # only the last lines of the output are shown


def step_through(function: Callable[..., Any], *args: object, **keywords: object) -> "Stepper":
    """Call a function, and then show each line that ran, with every variable and object.

    If the function calls `input`, put `step_through` inside `with answers(...):`.
    """
    if not callable(function):
        raise TypeError(
            'Give the function and then its arguments, as in `step_through(is_bust, Hand("K 5"))`.'
        )
    return Stepper(name_of(function), record_steps(function, args, keywords))


class Stepper(BaseWidget):
    """The recorded steps of one call, with buttons and a slider to move between them."""

    def __init__(self, name: str, call: RecordedSteps) -> None:
        super().__init__()
        self.add_class("t21-steps")
        self._name = name
        self._steps = call.moments
        self._printed = call.printed
        # The student may edit the file or the cell while the stepper is open, so we keep its text.
        files = {
            scope.code.co_filename
            for step in self._steps
            for scope in step.memory.scopes
            if scope.code
        }
        self._sources = {file: "".join(linecache.getlines(file)) for file in files}
        self.slider = widgets.IntSlider(1, min=1, max=len(self._steps), readout=False)
        back_button = self._add_button("Back", lambda: self._move_by(-1))
        next_button = self._add_button("Next", lambda: self._move_by(1))
        self._button_for_key = {"arrowleft": back_button, "arrowright": next_button}
        self.slider.observe(self._draw, "value")
        controls = widgets.HBox([back_button, next_button, self.slider]).add_class("t21-controls")
        self._draw()
        self.children = [controls, self._view]

    def _move_by(self, steps: int) -> None:
        self.slider.value += steps

    def _draw(self, _: object = None) -> None:
        index = self.slider.value - 1
        step = self._steps[index]
        previous_step = self._steps[max(index - 1, 0)]
        calls = calls_among(step.memory.scopes)
        running = calls[-1] if calls else None
        picture = render(
            "panel/stepper.html",
            running=running,
            listing=self._listing(running) if running else {},
            picture=MemoryPicture(step.memory, previous_step.memory, self._line_html),
            printed=self._printed[: step.printed].splitlines()[-PRINTED_LINES:],
        )
        counter = f"<small>Step {self.slider.value} of {len(self._steps)}</small>"
        self._show(picture, f"{counter} {message_html(step.words)}")

    def _source(self, call: Scope) -> str:
        """Return the text of the whole file or cell that holds the called function."""
        return self._sources[call.code.co_filename] if call.code else ""

    def _listing(self, call: Scope) -> dict[int, Markup]:
        """Return the called function's lines as coloured HTML, by line number."""
        lines = _highlight(self._source(call))
        return {number: lines[number - 1] for number in _line_numbers(call) if number <= len(lines)}

    def _line_html(self, call: Scope) -> Markup:
        return self._listing(call).get(call.line, Markup())

    def _still(self) -> Feedback:
        """Return the step at which the deepest call returns, because that step shows the most."""
        step = max(self._steps, key=_depth_then_return)
        calls = calls_among(step.memory.scopes)
        parts: list[Part] = [step.words]
        if calls:
            parts.append(Code(self._plain_listing(calls[-1])))
        for call in calls[-MAX_UNFOLDED_CALLS:]:
            variables = ", ".join(
                f"`{name}` = {describe_value(value, step.memory)}"
                for name, value in call.variables.items()
            )
            parts.append(f"`{call.name}` has {variables or 'no variables'}.")
        if step is not self._steps[-1]:
            parts.append(self._steps[-1].words)
        return Feedback(parts, "plain", "Run the cell to step through this call")

    def _plain_listing(self, call: Scope) -> str:
        """Return the called function's lines as text, with an arrow at the line that runs."""
        lines = self._source(call).split("\n")[:-1]  # every line of a source ends with a newline
        return "\n".join(
            f"{'→' if number == call.line else ' '} {lines[number - 1]}"
            for number in _line_numbers(call)
            if number <= len(lines)
        )

    def __repr__(self) -> str:
        return f"<step through {self._name}>"


def _depth_then_return(step: CallStep) -> tuple[int, bool]:
    """Return a sort key: how many calls have not ended, and whether this step is a return."""
    scopes = step.memory.scopes
    return len(calls_among(scopes)), any(map(holds_result, scopes))


def _line_numbers(call: Scope) -> range:
    """Return the numbers of a function's lines, or only of the lines near the one that runs."""
    if not call.code:
        return range(0)
    end_lines = [end_line or 0 for _, end_line, _, _ in call.code.co_positions()]
    first = max(call.code.co_firstlineno, call.line - CONTEXT_LINES)
    last = min(max(call.line, *end_lines), call.line + CONTEXT_LINES)
    return range(first, last + 1)


@lru_cache(maxsize=32)
def _highlight(source: str) -> list[Markup]:
    """Return each line of the source as coloured HTML."""
    # Pygments is slow to import, and only a stepper needs it.
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import PythonLexer

    html = highlight(source, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))
    return [Markup(line) for line in html.split("\n")]
