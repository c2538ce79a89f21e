"""Finds the first printed line that is wrong, and shows exactly how it is wrong.

`first_difference` finds the line, and `describe_wrong_line` describes it.
"""

import re
import unicodedata
from difflib import SequenceMatcher
from itertools import zip_longest
from textwrap import indent

from twentyone_widget.checks.functions.difference import Difference, Symptom
from twentyone_widget.classic.transcript import BROKE

NO_WINNER = "  No one wins"  # any reason may follow
LINES_BEFORE = 3  # how many right lines are shown before the wrong one
LOOK_AHEAD = 8  # how many lines are searched for a line that is only out of place
MARGIN = " " * len("expected: ")
_CARD_WORD_OR_CHARACTER = re.compile(r"\w+:[a-z]+|\w+|.")


def first_difference(printed: str, expected: str, ending_is_open: bool = True) -> Difference | None:
    """Return the first line that differs. In the difference, a missing line is None.

    If `ending_is_open`, any one line or none may take the place of "You are out of money."
    """
    if printed == expected:
        return None
    actual_lines, expected_lines = (
        printed.splitlines(keepends=True),
        expected.splitlines(keepends=True),
    )
    if ending_is_open and expected_lines[-1:] == [f"{BROKE}\n"]:
        expected_lines[-1:] = actual_lines[len(expected_lines) - 1 : len(expected_lines)]
    for number, (actual_line, expected_line) in enumerate(
        zip_longest(actual_lines, expected_lines), start=1
    ):
        both_say_no_winner = all(
            (line or "").startswith(NO_WINNER) for line in (actual_line, expected_line)
        )
        if actual_line != expected_line and not both_say_no_winner:
            return Difference(Symptom.WRONG_TRANSCRIPT, actual_line, expected_line, number)
    return None


def start_of(printed: str, number: int) -> int:
    """Return how many characters come before the line with this number."""
    return len("".join(printed.splitlines(keepends=True)[: number - 1]))


def describe_wrong_line(printed: str, expected: str, number: int) -> str:
    """Return a description of the wrong line with this number, and of the lines before it."""
    index = number - 1
    actual_lines = printed.splitlines(keepends=True)
    expected_lines = expected.splitlines(keepends=True)
    actual_line = "".join(actual_lines[index:number])  # empty if the line is missing
    expected_line = "".join(expected_lines[index:number])
    remark = _out_of_place(actual_lines[index:], expected_lines[index:])
    if expected_line.startswith(NO_WINNER) and actual_line.lstrip().startswith(NO_WINNER.lstrip()):
        expected_line = f"  {actual_line.lstrip()}"
        remark = "This line must start with two spaces. The rest of it is right."
    heading = f"Printed line {number} is the first that is different. Each · is a space."
    before = [f"    {MARGIN}{_visible(line)}" for line in actual_lines[:index][-LINES_BEFORE:]]
    parts = [heading, *before, both_lines(actual_line, expected_line), remark]
    return "\n".join(filter(None, parts))


def inexact_question(printed: str, question: str, again: bool) -> str:
    """Return a warning about a question that passes, but does not have the exact words."""
    last_line = "".join(printed.splitlines(keepends=True)[-1:])
    return (
        f"Its question is not exact {'when it asks again' if again else 'yet'}. In the whole game, "
        "the question must be exact, and on a line by itself. Below, each · is a space.\n"
        f"{both_lines(last_line, question)}"
    )


def both_lines(actual: str, expected: str) -> str:
    """Return one line above the other, with marks and notes where they differ."""
    actual_shown = _visible(actual)
    expected_shown = _visible(expected)
    rows = [f"yours:    {actual_shown}", f"expected: {expected_shown}"]
    notes = []
    if are_alike(actual, expected) and actual_shown != expected_shown:
        rows.insert(1, MARGIN + _marks(actual_shown, expected_shown))
        notes = _changes(actual_shown, expected_shown)
    extra = dict.fromkeys(char for char in actual if char not in expected)
    unusual = [char for char in extra if not char.isascii() or char in "\t\r"]
    for char in unusual[:2]:
        notes.append(
            f"Yours has a special character ({_character_name(char)}) that is not expected."
        )
    if actual and not actual.endswith("\n"):
        notes.append("Your code does not start a new line after this text.")
    return "\n".join(filter(None, [indent("\n".join(rows), "    "), " ".join(notes)]))


def are_alike(actual: str | None, expected: str | None) -> bool:
    """Return whether a line is an attempt at the expected one: apart from cards, it is similar."""
    if not actual or not expected:
        return False
    actual, expected = (re.sub(r"\w+:[a-z]+ *", "", line[:200]) for line in (actual, expected))
    return SequenceMatcher(None, actual, expected).ratio() > 0.7


def _out_of_place(actual: list[str], expected: list[str]) -> str:
    """Return a sentence if a line is extra or missing. Both lists start at the first wrong line."""
    if not expected:
        return "Your code should have finished before this line."
    if not actual:
        return "Your code finished without printing the expected line."
    if are_alike(actual[0], expected[0]):
        return ""
    if actual[0] in expected[1:LOOK_AHEAD]:
        return "The expected line is missing before yours."
    if expected[0] in actual[1:LOOK_AHEAD]:
        return "Your line should not be printed here. Your code prints the expected line later."
    return ""


def _marks(actual: str, expected: str) -> str:
    """Return a row with a ^ under each character of `actual` that differs."""
    marks = [" "] * (len(actual) + 1)
    for operation, start, end, _, _ in SequenceMatcher(None, actual, expected, False).get_opcodes():
        if operation != "equal":
            marks[start : max(end, start + 1)] = "^" * max(end - start, 1)
    return "".join(marks).rstrip()


def _changes(actual: str, expected: str) -> list[str]:
    """Return a sentence for each word, number or card that differs, if there are at most two."""
    actual_words = _CARD_WORD_OR_CHARACTER.findall(actual)
    expected_words = _CARD_WORD_OR_CHARACTER.findall(expected)
    matcher = SequenceMatcher(None, actual_words, expected_words, autojunk=False)
    changes = [
        _change("".join(actual_words[start:end]), "".join(expected_words[first:last]))
        for operation, start, end, first, last in matcher.get_opcodes()
        if operation != "equal"
    ]
    if len(changes) == 2 and changes[0] == changes[1]:
        return [f"{changes[0].removesuffix('.')}, in two places."]
    return changes if len(changes) <= 2 else []


def _change(actual: str, expected: str) -> str:
    yours, wanted = ("a space" if text == "·" else f'"{text}"' for text in (actual, expected))
    if not actual:
        return f"Yours is missing {wanted}."
    if not expected:
        return f"Yours has {yours} that should not be there."
    return f"Yours has {yours} where it should have {wanted}."


def _character_name(character: str) -> str:
    names = {"\t": "tab", "\r": "carriage return", "’": "curly apostrophe"}  # noqa: RUF001
    return names.get(character) or unicodedata.name(character, "no name").lower()


def _visible(line: str) -> str:
    """Return a line with its spaces and its unprintable characters made visible."""
    if not line:
        return "(nothing more)"
    shown = "".join(
        char if char.isprintable() else repr(char)[1:-1] for char in line.rstrip("\n")[:200]
    )
    return shown.replace(" ", "·") or "(an empty line)"
