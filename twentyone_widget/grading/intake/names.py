"""Reading a file's name: whether the file is code, and whether it is a resubmission."""

import re
from pathlib import PurePosixPath

_RESUBMISSION = re.compile(r"(.+?)(?:-| ?\()(\d{1,3})\)?", re.S)  # work-1, work (2)
_ADDED_ENDING = re.compile(r"(.+\.(?:py|ipynb))( ?\(\d+\))?(?:\.(?:txt|json|bin|download))*", re.I)
# Words that name a piece of work, and never a person.
WORK_WORD = re.compile(
    r"lessons?|hw|homework|assignment|lab|week|ex|exercise|project|pset|task|cs|final|solution"
    r"|twenty_?one|blackjack|game|main|helpers?|utils|rules|cards|src|code|notebooks|untitled|worked",
    re.I,
)
_MOST_LISTED = 8


def without_added_ending(name: str) -> PurePosixPath:
    """Remove an ending that a browser added. For example, game.py.txt becomes game.py."""
    match = _ADDED_ENDING.fullmatch(name)
    if not match:
        return PurePosixPath(name)
    path = PurePosixPath(match[1])
    return path.with_stem(path.stem + (match[2] or ""))


def is_code(name: str) -> bool:
    return without_added_ending(name).suffix.lower() in (".py", ".ipynb")


def split_version(name: str) -> tuple[str, int]:
    """Return a file's original name, and which resubmission the file is.

    For example, game-2.py gives ("game.py", 2), and game.py gives ("game.py", 0).
    """
    path = without_added_ending(name)
    match = _RESUBMISSION.fullmatch(path.stem)
    if match:
        return str(path.parent / (match[1] + path.suffix)), int(match[2])
    return str(path), 0


def short_list(names: list[str]) -> str:
    """Join the first few names, and say how many more there are."""
    listed = ", ".join(names[:_MOST_LISTED])
    if len(names) > _MOST_LISTED:
        return f"{listed} and {len(names) - _MOST_LISTED} more"
    return listed


def warning_about(problem: str, names: list[str]) -> list[str]:
    """Return one warning that lists these names, or no warning if there are none."""
    return [f"{problem}: {short_list(names)}."] if names else []
