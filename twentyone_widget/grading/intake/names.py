"""What a file's own name says about it."""

import re
from pathlib import PurePosixPath

_COPY = re.compile(r"(.+?)(?:-| ?\()(\d{1,3})\)?", re.S)  # work-1, work (2)
_ADDED_ENDING = re.compile(r"(.+\.(?:py|ipynb))( ?\(\d+\))?(?:\.(?:txt|json|bin|download))*", re.I)
# Words that name a piece of work, and never a person.
WORK_WORD = re.compile(
    r"lessons?|hw|homework|assignment|lab|week|ex|exercise|project|pset|task|cs|final|solution"
    r"|twenty_?one|blackjack|game|main|helpers?|utils|rules|cards|src|code|notebooks|untitled|worked",
    re.I,
)


def restored(name: str) -> PurePosixPath:
    """The name without an ending that a browser added: game.py for game.py.txt."""
    found = _ADDED_ENDING.fullmatch(name)
    if not found:
        return PurePosixPath(name)
    path = PurePosixPath(found[1])
    return path.with_stem(path.stem + (found[2] or ""))


def is_code(name: str) -> bool:
    return restored(name).suffix.lower() in (".py", ".ipynb")


def version(name: str) -> tuple[str, int]:
    """A file's name without the mark of a resubmission, and which resubmission it is."""
    path = restored(name)
    copy = _COPY.fullmatch(path.stem)
    if copy:
        return str(path.parent / (copy[1] + path.suffix)), int(copy[2])
    return str(path), 0


def some_of(names: list[str]) -> str:
    """Join the first few names, and say how many more there are."""
    more = f" and {len(names) - 8} more" if len(names) > 8 else ""
    return ", ".join(names[:8]) + more
