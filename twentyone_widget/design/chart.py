"""The structure chart: who calls whom, what goes down each call, and what comes back."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

from twentyone_widget.design.finding import Finding
from twentyone_widget.display import Diagram
from twentyone_widget.reading.program import Function, Program
from twentyone_widget.reading.syntax import text

MOST_BOXES = 120
ROW, INDENT, LETTER = 44, 26, 7.3  # in pixels
INK, DOWN, UP, FLAG = "#1c2230", "#0b5cad", "#17704a", "#b34700"


@dataclass(frozen=True)
class Box:
    """One call. A function's own calls are drawn under its first box only."""

    depth: int
    name: str
    down: str
    up: str
    remark: str  # "supplied", "see above" or nothing
    findings: tuple[int, ...]  # their numbers in the list

    def __str__(self) -> str:
        notes = [self.remark, *(f"finding {number}" for number in self.findings)]
        note = f"  [{', '.join(filter(None, notes))}]" if any(notes) else ""
        return (
            f"{'  ' * self.depth}{self.name}({self.down}){f' → {self.up}' if self.up else ''}{note}"
        )


def boxes(program: Program, functions: list[Function], findings: Sequence[Finding]) -> list[Box]:
    drawn: set[str] = set()

    def under(name: str, depth: int) -> Iterator[Box]:
        function = program.functions.get(name)
        if function is None:
            up = "result" if name in program.library.giving else ""
            yield Box(depth, name, ", ".join(program.library.functions[name]), up, "supplied", ())
        else:
            yield from of(function, depth)

    def of(function: Function, depth: int) -> Iterator[Box]:
        is_new = function.name not in drawn or function not in program.functions.values()
        drawn.add(function.name)
        flags = [n for n, each in enumerate(findings, 1) if _is_about(each, function) and is_new]
        callees = [each for each in program.callees(function) if each in shown]
        remark = "see above" if callees and not is_new else ""
        yield Box(
            depth,
            function.name,
            ", ".join(function.parameters),
            _gives(function),
            remark,
            tuple(flags),
        )
        for name in callees if is_new and depth < 20 else []:
            yield from under(name, depth + 1)

    shown = {each.name for each in functions} | {*program.library.functions} - {*program.functions}
    called = {name for each in functions for name in program.callees(each) if name != each.name}
    found: list[Box] = []
    for function in sorted(functions, key=lambda each: each.name in called):
        if function.name not in drawn:
            found += of(function, 0)
    return found[:MOST_BOXES]


def diagram(boxes: Sequence[Box]) -> Diagram:
    caption = "Structure chart. ↓ goes into a call, and ↑ comes back."
    return Diagram(svg(boxes), caption, [str(box) for box in boxes])


def svg(chart: Sequence[Box]) -> str:
    """It has a white ground of its own, and so reads in any theme and on paper."""
    art, width, bottoms = "", 0, {}
    for row, box in enumerate(chart):
        x, y = 10 + box.depth * INDENT, 8 + row * ROW
        bottoms[box.depth] = y + 36
        if box.depth:
            arrow = f"M{x - 14} {bottoms[box.depth - 1]}V{y + 18}h14l-5-3v6l5-3"
            art += f'<path d="{arrow}" fill="none" stroke="#6b7280"/>'
        drawn, right = _drawn(box, x, y)
        art, width = art + drawn, max(width, right)
    height = len(chart) * ROW + 8
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}"><rect width="100%" height="100%" fill="#fff"/>{art}</svg>'
    )


def _drawn(box: Box, x: int, y: int) -> tuple[str, int]:
    """A box with its labels, and where they end. A method stands under its class's name."""
    owner, _, name = box.name.rpartition(".")
    width = round(max(len(name), len(owner)) * LETTER) + 16
    fill = "#ffe3cc" if box.findings else "#f3f4f6" if box.remark else "#e8f1fb"
    style = f'fill="{fill}" stroke="{FLAG if box.findings else INK}"'
    style += ' stroke-dasharray="4 3"' if box.remark else ""
    art = f'<rect x="{x}" y="{y}" width="{width}" height="36" rx="5" {style}/>'
    art += _text(owner, x + 8, y + 13, INK, 10) + _text(name, x + 8, y + (28 if owner else 22), INK)
    x += width + 6
    down, up = box.down and f"↓ {box.down}", box.up and f"↑ {box.up}"
    art += _text(down, x, y + 15, DOWN) + _text(up, x, y + 31, UP)
    x += round(max(len(down), len(up)) * LETTER) + 10
    note = f"⚠ {', '.join(map(str, box.findings))}" if box.findings else box.remark
    art += _text(note, x, y + 22, FLAG if box.findings else "#555", 11)
    return art, x + round(len(note) * LETTER) + 10


def _is_about(finding: Finding, function: Function) -> bool:
    is_loose = finding.function is None and function.name.startswith("(")
    return (
        bool(finding.line)
        and (finding.function == function.name or is_loose)
        and finding.file == function.file
    )


def _gives(function: Function) -> str:
    """Its results in a few words: the variables or the values that it returns."""
    plain = (ast.Name, ast.Constant, ast.Attribute, ast.Tuple)
    kinds = {ast.Compare: "True or False", ast.BoolOp: "True or False"}
    words = [
        text(each, 30).strip("()") if isinstance(each, plain) else kinds.get(type(each), "result")
        for each in function.results
    ]
    return " | ".join(list(dict.fromkeys(words))[:3])


def _text(words: str, x: float, y: float, ink: str, size: int = 12) -> str:
    style = (
        f'font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="{size}" fill="{ink}"'
    )
    return f'<text x="{x:.0f}" y="{y}" {style}>{escape(words)}</text>' if words else ""
