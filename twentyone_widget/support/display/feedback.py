"""`Feedback`: what we tell a student, and the one place where that becomes text or HTML."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from textwrap import dedent, indent
from typing import Literal

from twentyone_widget.support.display.assets import render

INDENT = "    "


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Picture:
    """An SVG, such as a hand of cards. The text form leaves it out, so say in words what it is."""

    svg: str
    description: str
    caption: str


@dataclass(frozen=True)
class Diagram:
    """An SVG that has a text form too, for a terminal or a screen reader."""

    svg: str
    caption: str
    lines: Sequence[str]


@dataclass(frozen=True)
class Table:
    """A table with two columns. The text form has its `name`, and HTML has its `headings`."""

    name: str
    headings: tuple[str, str]
    rows: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Branch:
    """One call in a tree of calls, with its result and the calls that it made."""

    call: str
    result: str
    remark: str
    inner: Sequence["Branch"]


# In a string, each line is a paragraph, and indented lines are a block of code.
Part = str | Heading | Code | Picture | Diagram | Table | Branch


@dataclass(frozen=True)
class Feedback:
    """A message made of parts. `tone` colours the box and `label` heads it, in HTML only."""

    parts: Sequence[Part]
    tone: Literal["plain", "pass", "fail"] = "plain"
    label: str = ""

    def as_text(self) -> str:
        return "\n".join(line for part in self.parts for line in _lines(part))

    def as_html(self) -> str:
        """Return HTML that still reads well where an untrusted notebook drops the style."""
        blocks = [block for part in self.parts for block in _blocks(part)]
        named_blocks = [(type(block).__name__, block) for block in blocks]
        return render(
            "support/display/feedback.html", tone=self.tone, label=self.label, blocks=named_blocks
        )


def _lines(part: Part) -> Iterator[str]:
    """Yield the lines of a part's text form."""
    match part:
        case str(text) | Heading(text) | Code(text):
            yield from text.splitlines()
        case Diagram():
            yield "Chart:"
            yield from (INDENT + line for line in part.lines)
        case Table():
            yield f"{part.name}:"
            yield from (f"{INDENT}{left}: {right}" for left, right in part.rows)
        case Branch():
            remark = f"  {part.remark}" if part.remark else ""
            yield f"{part.call} → {part.result}{remark}"
            for branch in part.inner:
                yield from (indent(line, "  ") for line in _lines(branch))


def _blocks(part: Part) -> Iterator[Part]:
    """Yield a string's paragraphs and blocks of code. Any other part is one block."""
    if not isinstance(part, str):
        yield part
        return
    for is_code, lines in groupby(part.splitlines(), lambda line: line.startswith(INDENT)):
        if is_code:
            yield Code(dedent("\n".join(lines)))
        else:
            yield from lines
