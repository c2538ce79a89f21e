"""The structure chart: who calls whom, what goes down each call, and what comes back."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from html import escape

from twentyone_widget.checks.design.finding import Finding
from twentyone_widget.student_code.reading.function import Function
from twentyone_widget.student_code.reading.program import Program
from twentyone_widget.student_code.reading.syntax import code_text
from twentyone_widget.support.display import Diagram

MOST_BOXES = 120
MOST_DEPTH = 20
ROW, HEIGHT, INDENT, LETTER = 44, 36, 26, 7.3  # in pixels
FONT = "DejaVu Sans Mono,Menlo,Consolas,monospace"
INK, DOWN, UP, FLAG = "#1c2230", "#0b5cad", "#17704a", "#b34700"


@dataclass(frozen=True)
class Box:
    """One call. A function's own calls are drawn under its first box only."""

    depth: int
    name: str
    down: str
    up: str
    remark: str = ""  # "supplied", "see above" or nothing
    findings: tuple[int, ...] = ()  # their numbers in a plan's list of faults
    is_flagged: bool = False  # whether a review has advice on it

    def __str__(self) -> str:
        line = "  " * self.depth + f"{self.name}({self.down})"
        if self.up:
            line += f" → {self.up}"
        notes = [self.remark] if self.remark else []
        notes += [f"finding {number}" for number in self.findings]
        notes += ["see the advice"] if self.is_flagged else []
        return f"{line}  [{', '.join(notes)}]" if notes else line


def boxes(program: Program, functions: list[Function], findings: Sequence[Finding]) -> list[Box]:
    """The chart from top to bottom. It starts from the functions that no other calls."""
    called: set[str] = set()
    for function in functions:
        called |= set(program.callees(function)) - {function.name}
    layout = _Layout(program, functions, findings)
    for function in sorted(functions, key=lambda each: each.name in called):
        if function.name not in layout.drawn:
            layout.add(function, depth=0)
    return layout.boxes[:MOST_BOXES]


@dataclass
class _Layout:
    program: Program
    functions: list[Function]
    findings: Sequence[Finding]
    boxes: list[Box] = field(default_factory=list)
    drawn: set[str] = field(default_factory=set)

    def add(self, function: Function, depth: int) -> None:
        """Its box, and the first time, those of its calls."""
        callees = [name for name in self.program.callees(function) if self._is_shown(name)]
        box = Box(depth, function.name, ", ".join(function.parameters), _gives(function))
        if function.name in self.drawn:
            self.boxes.append(replace(box, remark="see above") if callees else box)
            return
        self.drawn.add(function.name)
        self.boxes.append(replace(box, findings=self._numbers_on(function)))
        if depth < MOST_DEPTH:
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
        return is_supplied or any(each.name == name for each in self.functions)

    def _numbers_on(self, function: Function) -> tuple[int, ...]:
        numbered = enumerate(self.findings, start=1)
        return tuple(number for number, finding in numbered if finding.is_in(function))


def _gives(function: Function) -> str:
    """Its results in a few words: the variables or the values that it returns."""
    different = list(dict.fromkeys(map(_label, function.results)))
    if "True or False" in different:
        different = [each for each in different if each not in ("True", "False")]
    return " | ".join(different[:3])


def _label(result: ast.expr) -> str:
    if isinstance(result, ast.Name | ast.Constant | ast.Attribute | ast.Tuple):
        return code_text(result, 30).strip("()")
    if isinstance(result, ast.Compare | ast.BoolOp):
        return "True or False"
    return "result"


def diagram(boxes: Sequence[Box]) -> Diagram:
    caption = "Structure chart. ↓ goes into a call, and ↑ comes back."
    return Diagram(svg(boxes), caption, [str(box) for box in boxes])


def svg(chart: Sequence[Box]) -> str:
    """It has a white ground of its own, and so reads in any theme and on paper."""
    art, width = "", 0
    bottoms: dict[int, int] = {}  # of the latest box at each depth
    for row, box in enumerate(chart):
        x, y = 10 + box.depth * INDENT, 8 + row * ROW
        bottoms[box.depth] = y + HEIGHT
        if box.depth:
            art += _arrow(bottoms[box.depth - 1], x, y)
        labels, right = _labels(box, x + _box_width(box) + 6, y)
        art += _frame(box, x, y) + _name(box, x + 8, y) + labels
        width = max(width, right)
    height = len(chart) * ROW + 8
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}"><rect width="100%" height="100%" fill="#fff"/>{art}</svg>'
    )


def _arrow(top: int, x: int, y: int) -> str:
    """Down from the caller's box, and across to the box at x, y."""
    path = f"M{x - 14} {top}V{y + HEIGHT // 2}h14l-5-3v6l5-3"
    return f'<path d="{path}" fill="none" stroke="#6b7280"/>'


def _frame(box: Box, x: int, y: int) -> str:
    if box.findings or box.is_flagged:
        style = f'fill="#ffe3cc" stroke="{FLAG}"'
    elif box.remark:
        style = f'fill="#f3f4f6" stroke="{INK}" stroke-dasharray="4 3"'
    else:
        style = f'fill="#e8f1fb" stroke="{INK}"'
    return f'<rect x="{x}" y="{y}" width="{_box_width(box)}" height="{HEIGHT}" rx="5" {style}/>'


def _name(box: Box, x: int, y: int) -> str:
    """A method stands under its class's name."""
    owner, _, name = box.name.rpartition(".")
    if owner:
        return _text(owner, x, y + 13, INK, 10) + _text(name, x, y + 28, INK)
    return _text(name, x, y + 22, INK)


def _labels(box: Box, x: int, y: int) -> tuple[str, int]:
    """What stands beside a box, and where that ends."""
    down = f"↓ {box.down}" if box.down else ""
    up = f"↑ {box.up}" if box.up else ""
    art = _text(down, x, y + 15, DOWN) + _text(up, x, y + 31, UP)
    x += _width(down, up) + 10
    note, ink = box.remark, "#555"
    if box.findings or box.is_flagged:
        note, ink = f"⚠ {', '.join(map(str, box.findings))}".strip(), FLAG
    return art + _text(note, x, y + 22, ink, 11), x + _width(note) + 10


def _box_width(box: Box) -> int:
    owner, _, name = box.name.rpartition(".")
    return _width(owner, name) + 16


def _width(*lines: str) -> int:
    return round(max(map(len, lines)) * LETTER)


def _text(words: str, x: int, y: int, ink: str, size: int = 12) -> str:
    style = f'font-family="{FONT}" font-size="{size}" fill="{ink}"'
    return f'<text x="{x}" y="{y}" {style}>{escape(words)}</text>' if words else ""
