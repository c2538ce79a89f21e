"""Finding the first printed line that is wrong, and showing exactly how."""

import re
import unicodedata
from difflib import SequenceMatcher
from itertools import zip_longest
from textwrap import indent

from twentyone_widget.checks.functions.difference import Difference, Symptom
from twentyone_widget.classic.transcript import BROKE

NO_WINNER = "  No one wins"  # any reason may follow
LINES_BEFORE = 3
LOOK_AHEAD = 8
MARGIN = " " * len("expected: ")


def first_difference(printed: str, expected: str, ending_is_open: bool = True) -> Difference | None:
    """The first line that differs. A line that is missing is None."""
    if printed == expected:
        return None
    got, right = printed.splitlines(keepends=True), expected.splitlines(keepends=True)
    if ending_is_open and right[-1:] == [f"{BROKE}\n"]:
        right[-1:] = got[len(right) - 1 : len(right)]
    for number, (mine, theirs) in enumerate(zip_longest(got, right), start=1):
        both_say_no_winner = all((line or "").startswith(NO_WINNER) for line in (mine, theirs))
        if mine != theirs and not both_say_no_winner:
            return Difference(Symptom.WRONG_TRANSCRIPT, mine, theirs, number)
    return None


def start_of(printed: str, number: int) -> int:
    """How many characters come before a line."""
    return len("".join(printed.splitlines(keepends=True)[: number - 1]))


def around(printed: str, expected: str, number: int) -> str:
    """The first line that differs, after the lines that led up to it."""
    got, right = printed.splitlines(keepends=True), expected.splitlines(keepends=True)
    mine, theirs = ("".join(lines[number - 1 : number]) for lines in (got, right))
    remark = _out_of_place(got[number - 1 :], right[number - 1 :])
    if theirs.startswith(NO_WINNER) and mine.lstrip().startswith(NO_WINNER.lstrip()):
        theirs = f"  {mine.lstrip()}"
        remark = "This line has to start with two spaces. The rest of it is fine."
    heading = f"Printed line {number} is the first that differs. Each · is a space."
    before = [f"    {MARGIN}{_visible(line)}" for line in got[: number - 1][-LINES_BEFORE:]]
    return "\n".join(filter(None, [heading, *before, pair(mine, theirs), remark]))


def inexact(printed: str, question: str, again: bool) -> str:
    """For a question that passes, but is not word for word."""
    last_line = "".join(printed.splitlines(keepends=True)[-1:])
    return (
        f"Its question is not exact {'when it asks again' if again else 'yet'}, which will matter "
        "in the whole game. It needs a line to itself, and each · is a space.\n"
        f"{pair(last_line, question)}"
    )


def pair(mine: str, theirs: str) -> str:
    """Two lines, with a mark under each place where they differ."""
    shown, right = _visible(mine), _visible(theirs)
    rows, notes = [f"yours:    {shown}", f"expected: {right}"], []
    if are_alike(mine, theirs) and shown != right:
        rows.insert(1, MARGIN + _marks(shown, right))
        notes = _changes(shown, right)
    odd = dict.fromkeys(each for each in mine if not each.isascii() or each in "\t\r")
    notes += [f"Yours has a {_name(each)}, which the expected line has not." for each in odd][:2]
    if mine and not mine.endswith("\n"):
        notes.append("Yours does not end its line.")
    return "\n".join(filter(None, [indent("\n".join(rows), "    "), " ".join(notes)]))


def are_alike(mine: str | None, theirs: str | None) -> bool:
    """Whether one line is meant to be the other: they differ little, or only in their cards."""
    if not mine or not theirs:
        return False
    mine, theirs = (re.sub(r"\w+:[a-z]+ *", "", line[:200]) for line in (mine, theirs))
    return SequenceMatcher(None, mine, theirs).ratio() > 0.7


def _out_of_place(got: list[str], right: list[str]) -> str:
    """Given both transcripts from the line at which they part."""
    if not right:
        return "It should have finished before this line."
    if not got:
        return "It finished without printing the expected line."
    if are_alike(got[0], right[0]):
        return ""
    is_late, is_early = right[0] in got[1:LOOK_AHEAD], got[0] in right[1:LOOK_AHEAD]
    if is_late and not is_early:
        return "Your line should not be printed here: the expected one comes after it."
    if is_early:
        return "The expected line is missing before yours."
    return ""


def _marks(shown: str, right: str) -> str:
    marks = [" "] * (len(shown) + 1)
    for step, start, end, _, _ in SequenceMatcher(None, shown, right, False).get_opcodes():
        if step != "equal":
            marks[start : max(end, start + 1)] = "^" * max(end - start, 1)
    return "".join(marks).rstrip()


def _changes(shown: str, right: str) -> list[str]:
    """What differs, in whole words and numbers, if that is little."""
    mine, theirs = (re.findall(r"\w+:[a-z]+|\w+|.", line) for line in (shown, right))
    changes = [
        _change("".join(mine[start:end]), "".join(theirs[first:last]))
        for step, start, end, first, last in SequenceMatcher(
            None, mine, theirs, False
        ).get_opcodes()
        if step != "equal"
    ]
    if len(changes) == 2 and changes[0] == changes[1]:
        return [f"{changes[0].removesuffix('.')}, in two places."]
    return changes if len(changes) <= 2 else []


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
