"""Showing exactly how a printed line differs from the right one."""

import re
import unicodedata
from difflib import SequenceMatcher
from textwrap import indent

from twentyone_widget.checks.comparison import NO_WINNER

LINES_BEFORE = 3
LOOK_AHEAD = 8


def around(printed: str, expected: str, number: int) -> str:
    """The first line that differs, after the lines that led up to it."""
    got, right = printed.splitlines(keepends=True), expected.splitlines(keepends=True)
    mine, theirs = ("".join(lines[number - 1 : number]) for lines in (got, right))
    before = [f"          {_visible(line)}" for line in got[: number - 1][-LINES_BEFORE:]]
    is_late = theirs in got[number : number + LOOK_AHEAD]
    is_early = mine in right[number : number + LOOK_AHEAD]
    if theirs.startswith(NO_WINNER) and mine.lstrip().startswith(NO_WINNER.lstrip()):
        theirs = f"  {mine.lstrip()}"  # any reason will do, or none
        remark = "This line has to start with two spaces. The rest of it is fine."
    elif not theirs:
        remark = "It should have finished before this line."
    elif not mine:
        remark = "It finished without printing the expected line."
    elif is_late and not is_early and not _are_alike(mine, theirs):
        remark = "Your line should not be printed here: the expected one comes after it."
    elif is_early and not _are_alike(mine, theirs):
        remark = "Your line belongs later. The expected one has to be printed before it."
    else:
        remark = ""
    heading = f"Printed line {number} is the first that differs. Each · is a space."
    return "\n".join(
        filter(None, [heading, indent("\n".join(before), "    "), pair(mine, theirs), remark])
    )


def pair(mine: str, theirs: str) -> str:
    """Two lines, with a mark under each place where they differ."""
    shown, right = _visible(mine), _visible(theirs)
    rows = [f"yours:    {shown}", f"expected: {right}"]
    notes = []
    if _are_alike(mine, theirs):
        changes = [
            op
            for op in SequenceMatcher(None, shown, right, False).get_opcodes()
            if op[0] != "equal"
        ]
        marks = {
            place for _, start, end, _, _ in changes for place in range(start, max(end, start + 1))
        }
        if marks:
            rows.insert(
                1, " " * 10 + "".join("^" if i in marks else " " for i in range(max(marks) + 1))
            )
        notes = _changes(shown, right)
    odd = dict.fromkeys(each for each in mine if not each.isascii() or each in "\t\r")
    notes += [f"Yours has a {_name(each)}: type that character again." for each in list(odd)[:2]]
    if mine and not mine.endswith("\n"):
        notes.append("Yours does not end its line.")
    return indent("\n".join(rows), "    ") + ("\n" + " ".join(notes) if notes else "")


def _are_alike(mine: str, theirs: str) -> bool:
    return bool(mine and theirs) and SequenceMatcher(None, mine[:200], theirs).ratio() > 0.6


def _changes(shown: str, right: str) -> list[str]:
    """What differs, in whole words and numbers, if that is little."""
    mine, theirs = (re.findall(r"\w+|.", line) for line in (shown, right))
    steps = SequenceMatcher(None, mine, theirs, autojunk=False).get_opcodes()
    pairs = [(mine[a:b], theirs[c:d]) for step, a, b, c, d in steps if step != "equal"]
    return [_change(*map("".join, each)) for each in pairs] if len(pairs) <= 2 else []


def _change(mine: str, theirs: str) -> str:
    old, new = ("a space" if text == "·" else f'"{text}"' for text in (mine, theirs))
    if mine and theirs:
        return f"Yours has {old} where {new} belongs."
    return f"Yours has {old} too many." if mine else f"Yours lacks {new}."


def _name(character: str) -> str:
    names = {"\t": "tab", "\r": "carriage return", "’": "curly apostrophe"}  # noqa: RUF001
    return names.get(character) or unicodedata.name(character, "strange character").lower()


def _visible(line: str) -> str:
    if not line:
        return "(nothing more)"
    shown = "".join(c if c.isprintable() else repr(c)[1:-1] for c in line.rstrip("\n")[:200])
    return shown.replace(" ", "·") or "(an empty line)"
