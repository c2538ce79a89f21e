"""`step_through`: one call, a line at a time, beside a picture of the program's memory."""

import linecache
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup

from twentyone_widget.course.steps import RESULT, Film, Moment, film, in_words
from twentyone_widget.panel.base import BaseWidget
from twentyone_widget.panel.memory_picture import MemoryPicture
from twentyone_widget.student_code.running import Scope, name_of
from twentyone_widget.support.display import Code, Feedback, Part
from twentyone_widget.support.display.assets import render, with_code

LINES_AROUND = 14  # of a long function, on each side of the line that runs
LAST_LINES = 8  # of what it has printed


def step_through(function: Callable[..., Any], *args: object, **keywords: object) -> "Stepper":
    """Call a function, and then show each line that ran, with every variable and object.

    Answers to `input` come from `answers`.
    """
    if not callable(function):
        raise TypeError(
            'Give the function and then its arguments, as in step_through(is_bust, Hand("K 5")).'
        )
    return Stepper(name_of(function), film(function, args, keywords))


class Stepper(BaseWidget):
    def __init__(self, name: str, call: Film) -> None:
        super().__init__()
        self.add_class("t21-steps")
        self._name, self._moments, self._printed = name, call.moments, call.printed
        # The file or the cell may change while the stepper is open, so its text is kept.
        codes = (scope.code for each in self._moments for scope in each.memory.scopes)
        files = {code.co_filename for code in codes if code}
        self._texts = {file: "".join(linecache.getlines(file)) for file in files}
        self.slider = widgets.IntSlider(1, min=1, max=len(self._moments), readout=False)
        back = self._button("Back", lambda: self._move(-1))
        forward = self._button("Next", lambda: self._move(1))
        self._keys = {"arrowleft": back, "arrowright": forward}
        self.slider.observe(self._draw, "value")
        controls = widgets.HBox([back, forward, self.slider]).add_class("t21-controls")
        self._draw()
        self.children = [controls, self._view]

    def _move(self, steps: int) -> None:
        self.slider.value += steps

    def _draw(self, _: object = None) -> None:
        number = self.slider.value
        moment, before = self._moments[number - 1], self._moments[max(number - 2, 0)]
        running = _running(moment)
        picture = render(
            "panel/stepper.html",
            running=running,
            listing=self._listing(running) if running else [],
            picture=MemoryPicture(moment.memory, before.memory, self._line_of),
            printed=self._printed[: moment.printed].splitlines()[-LAST_LINES:],
        )
        words = with_code(moment.words)
        self._show(picture, f"<small>Step {number} of {len(self._moments)}</small> {words}")

    def _listing(self, call: Scope) -> list[tuple[int, Markup]]:
        """Return the lines of the function that is running, in colour, with their numbers."""
        lines = _coloured(self._texts[call.code.co_filename]) if call.code else []
        return [(number, lines[number - 1]) for number in _numbers(call) if number <= len(lines)]

    def _line_of(self, call: Scope) -> Markup:
        return dict(self._listing(call)).get(call.line, Markup())

    def _still(self) -> Feedback:
        """The deepest return, as that shows the most."""
        moment = max(self._moments, key=_depth)
        parts: list[Part] = [moment.words.replace("`", "")]
        if (running := _running(moment)) and running.code:
            lines = self._texts[running.code.co_filename].split("\n")
            marks = {n: "→" if n == running.line else " " for n in _numbers(running)}
            parts.append(Code("\n".join(f"{marks[n]} {lines[n - 1]}" for n in marks if lines[n:])))
        for scope in [each for each in moment.memory.scopes if each.code][-12:]:
            own = (f"{n} = {in_words(v, moment.memory)}" for n, v in scope.variables.items())
            parts.append(f"{scope.name} has {', '.join(own) or 'no variables'}.")
        last = self._moments[-1]
        parts += [] if moment is last else [last.words]
        return Feedback(parts, "plain", "Run the cell to step through this call")

    def __repr__(self) -> str:
        return f"<step through {self._name}>"


def _running(moment: Moment) -> Scope | None:
    return next((scope for scope in reversed(moment.memory.scopes) if scope.code), None)


def _depth(moment: Moment) -> tuple[int, bool]:
    scopes = moment.memory.scopes
    is_a_return = any(not scope.code and RESULT in scope.variables for scope in scopes[-1:])
    return sum(bool(scope.code) for scope in scopes), is_a_return


def _numbers(call: Scope) -> range:
    """Return the numbers of a function's lines, or of those near the one that runs."""
    if not call.code:
        return range(0)
    last = max(call.line, *(end or 0 for _, end, _, _ in call.code.co_positions()))
    first = max(call.code.co_firstlineno, call.line - LINES_AROUND)
    return range(first, min(last, call.line + LINES_AROUND) + 1)


@lru_cache(maxsize=32)
def _coloured(text: str) -> list[Markup]:
    """Return each line as HTML. Pygments is imported here, so that only a stepper waits for it."""
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import PythonLexer

    html = highlight(text, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))
    return [Markup(line) for line in html.split("\n")]
