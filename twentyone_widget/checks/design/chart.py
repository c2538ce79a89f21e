"""The structure chart: which function calls which, what goes in, and what comes back.

`chart_boxes` lays the chart out, and `diagram` draws it.
"""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from html import escape

from twentyone_widget.checks.design.finding import Finding
from twentyone_widget.student_code.reading.function import Function
from twentyone_widget.student_code.reading.program import Program
from twentyone_widget.student_code.reading.syntax import code_text
from twentyone_widget.support.display import Diagram

MAX_BOXES = 120
MAX_DEPTH = 20

# Sizes are in pixels.
ROW_HEIGHT = 44
BOX_HEIGHT = 36
INDENT = 26
LETTER_WIDTH = 7.3

FONT = "DejaVu Sans Mono,Menlo,Consolas,monospace"
TEXT_COLOUR = "#1c2230"
DOWN_COLOUR = "#0b5cad"
UP_COLOUR = "#17704a"
WARNING_COLOUR = "#b34700"


@dataclass(frozen=True)
class Box:
    """One call in the chart. A function's own calls are drawn under its first box only."""

    depth: int
    name: str
    down: str  # the parameters, which go down into the call
    up: str  # the results, which come back up
    remark: str = ""  # "supplied", "see above" or nothing
    findings: tuple[int, ...] = ()  # the numbers of its findings, for a plan
    is_flagged: bool = False  # whether a review has advice on it

    def __str__(self) -> str:
        line = "  " * self.depth + f"{self.name}({self.down})"
        if self.up:
            line += f" → {self.up}"
        notes = [self.remark] if self.remark else []
        notes += [f"finding {number}" for number in self.findings]
        if self.is_flagged:
            notes.append("see the advice")
        return f"{line}  [{', '.join(notes)}]" if notes else line


def chart_boxes(
    program: Program, functions: list[Function], findings: Sequence[Finding]
) -> list[Box]:
    """Return the chart from top to bottom, starting with the functions that no other calls."""
    called: set[str] = set()
    for function in functions:
        called |= set(program.callees(function)) - {function.name}
    layout = _Layout(program, functions, findings)
    for function in sorted(functions, key=lambda function: function.name in called):
        if function.name not in layout.drawn:
            layout.add(function, depth=0)
    return layout.boxes[:MAX_BOXES]


@dataclass
class _Layout:
    """A chart that is being built, one box at a time."""

    program: Program
    functions: list[Function]
    findings: Sequence[Finding]
    boxes: list[Box] = field(default_factory=list)
    drawn: set[str] = field(default_factory=set)

    def add(self, function: Function, depth: int) -> None:
        """Add a box for the function and, the first time, boxes for the functions that it calls."""
        callees = [name for name in self.program.callees(function) if self._is_shown(name)]
        box = Box(depth, function.name, ", ".join(function.parameters), _results_label(function))
        if function.name in self.drawn:
            self.boxes.append(replace(box, remark="see above") if callees else box)
            return
        self.drawn.add(function.name)
        self.boxes.append(replace(box, findings=self._finding_numbers(function)))
        if depth < MAX_DEPTH:
            for name in callees:
                self._add_callee(name, depth + 1)

    def _add_callee(self, name: str, depth: int) -> None:
        if name in self.program.functions:
            self.add(self.program.functions[name], depth)
            return
        library = self.program.library
        up = "result" if name in library.giving else ""
        self.boxes.append(Box(depth, name, ", ".join(library.functions[name]), up, "supplied"))

    def _is_shown(self, name: str) -> bool:
        is_supplied = name not in self.program.functions
        return is_supplied or any(function.name == name for function in self.functions)

    def _finding_numbers(self, function: Function) -> tuple[int, ...]:
        numbered = enumerate(self.findings, start=1)
        return tuple(number for number, finding in numbered if finding.is_in(function))


def _results_label(function: Function) -> str:
    """Return a short label for the variables or values that the function returns."""
    labels = list(dict.fromkeys(map(_result_label, function.results)))
    if "True or False" in labels:
        labels = [label for label in labels if label not in ("True", "False")]
    return " | ".join(labels[:3])


def _result_label(result: ast.expr) -> str:
    if isinstance(result, ast.Name | ast.Constant | ast.Attribute | ast.Tuple):
        return code_text(result, 30).strip("()")
    if isinstance(result, ast.Compare | ast.BoolOp):
        return "True or False"
    return "result"


def diagram(boxes: Sequence[Box]) -> Diagram:
    """Return the chart as a picture that also has a text form."""
    caption = "Structure chart. ↓ shows what goes into a function, and ↑ shows what it returns."
    return Diagram(_svg(boxes), caption, [str(box) for box in boxes])


def _svg(chart: Sequence[Box]) -> str:
    """Return the chart as SVG. Its white background lets it be read in any theme and on paper."""
    shapes = ""
    width = 0
    bottoms: dict[int, int] = {}  # the lower edge of the latest box at each depth
    for row, box in enumerate(chart):
        x, y = 10 + box.depth * INDENT, 8 + row * ROW_HEIGHT
        bottoms[box.depth] = y + BOX_HEIGHT
        if box.depth:
            shapes += _arrow(bottoms[box.depth - 1], x, y)
        labels, right = _side_labels(box, x + _box_width(box) + 6, y)
        shapes += _rectangle(box, x, y) + _box_name(box, x + 8, y) + labels
        width = max(width, right)
    height = len(chart) * ROW_HEIGHT + 8
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}">'
        f'<rect width="100%" height="100%" fill="#fff"/>{shapes}</svg>'
    )


def _arrow(top: int, x: int, y: int) -> str:
    """Return an arrow that goes down from the caller's box, and across to the box at x, y."""
    path = f"M{x - 14} {top}V{y + BOX_HEIGHT // 2}h14l-5-3v6l5-3"
    return f'<path d="{path}" fill="none" stroke="#6b7280"/>'


def _rectangle(box: Box, x: int, y: int) -> str:
    if box.findings or box.is_flagged:
        style = f'fill="#ffe3cc" stroke="{WARNING_COLOUR}"'
    elif box.remark:
        style = f'fill="#f3f4f6" stroke="{TEXT_COLOUR}" stroke-dasharray="4 3"'
    else:
        style = f'fill="#e8f1fb" stroke="{TEXT_COLOUR}"'
    return f'<rect x="{x}" y="{y}" width="{_box_width(box)}" height="{BOX_HEIGHT}" rx="5" {style}/>'


def _box_name(box: Box, x: int, y: int) -> str:
    """Return the text inside a box. A method's name goes under the name of its class."""
    owner, _, name = box.name.rpartition(".")
    if owner:
        return _text(owner, x, y + 13, TEXT_COLOUR, 10) + _text(name, x, y + 28, TEXT_COLOUR)
    return _text(name, x, y + 22, TEXT_COLOUR)


def _side_labels(box: Box, x: int, y: int) -> tuple[str, int]:
    """Return the labels to the right of a box, and the x at which they end."""
    down = f"↓ {box.down}" if box.down else ""
    up = f"↑ {box.up}" if box.up else ""
    shapes = _text(down, x, y + 15, DOWN_COLOUR) + _text(up, x, y + 31, UP_COLOUR)
    x += _text_width(down, up) + 10
    if box.findings or box.is_flagged:
        note = f"⚠ {', '.join(map(str, box.findings))}".strip()
        colour = WARNING_COLOUR
    else:
        note = box.remark
        colour = "#555"
    return shapes + _text(note, x, y + 22, colour, 11), x + _text_width(note) + 10


def _box_width(box: Box) -> int:
    owner, _, name = box.name.rpartition(".")
    return _text_width(owner, name) + 16


def _text_width(*lines: str) -> int:
    return round(max(map(len, lines)) * LETTER_WIDTH)


def _text(text: str, x: int, y: int, colour: str, size: int = 12) -> str:
    style = f'font-family="{FONT}" font-size="{size}" fill="{colour}"'
    return f'<text x="{x}" y="{y}" {style}>{escape(text)}</text>' if text else ""
