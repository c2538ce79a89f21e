"""One file that a student handed in, and what it is. This is decided here, once, by reading."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from twentyone_widget import supplied
from twentyone_widget.course.exercises import EXERCISES
from twentyone_widget.course.lesson import LESSON_OF_GAME
from twentyone_widget.student_code.reading import (
    STARTERS_LINE,
    Source,
    Unreadable,
    called_name,
    read_source,
)
from twentyone_widget.table.rules import COMPUTERS

MAX_FILES_EACH = 200


@dataclass(frozen=True)
class SubmittedFile:
    """A copy of one file. All that is in its `folder` is the same student's."""

    folder: Path
    inside: str  # its path below that folder
    name: str  # as the student named it
    download_name: str = ""
    is_late: bool = False

    @property
    def path(self) -> Path:
        return self.folder / self.inside

    @property
    def problem(self) -> Unreadable | None:
        """Why it holds no code, if it holds none."""
        return self._read if isinstance(self._read, Unreadable) else None

    @property
    def source(self) -> Source:
        """Its code. A file with a `problem` has no cells."""
        return self._read if isinstance(self._read, Source) else Source([], is_notebook=False)

    @cached_property
    def _read(self) -> Source | Unreadable:
        try:
            return read_source(self.path)
        except Unreadable as problem:
            return problem

    @cached_property
    def is_program(self) -> bool:
        """Whether it is a whole program, and not a lesson or a part of one."""
        source = self.source
        if self.problem or source.lesson:
            return False
        if not source.is_notebook:
            return (
                source.takes_a_seed or "input(" in source.text or not source.defines("play_round")
            )
        return bool(source.homework) or (self.has_a_game and not self._is_like_a_lesson)

    @property
    def has_a_game(self) -> bool:
        asks = "input(" in self.source.text and ("Deck" in self.source.text or self.game == "table")
        return bool(self.source.homework) or self.source.defines("main") or asks

    @property
    def _is_like_a_lesson(self) -> bool:
        """Lesson 06 calls functions that it does not define, and 08c ends in `table_game`."""
        called = {called_name(node) for node in self._nodes}
        borrowed = [name for name in supplied.__all__ if not self.source.defines(name)]
        return self.source.defines("table_game") or not called.isdisjoint(borrowed)

    @cached_property
    def game(self) -> str | None:
        """ "classic" or "table", or None if the code shows signs of both games or of neither."""
        has_our_cards = {"twentyone_widget", "cards"} <= self.imports
        has_seats = any(COMPUTERS[0] in text for text in self._texts) and "random" in self.imports
        if has_our_cards == has_seats:
            return self.source.homework
        return "table" if has_seats else "classic"

    @cached_property
    def lesson(self) -> str | None:
        """The lesson that the file names, or else the one that its code looks like."""
        if self.source.lesson:
            return self.source.lesson
        if self.is_program and (
            self.game == "table" or self.has_a_game or self.source.takes_a_seed
        ):
            return LESSON_OF_GAME.get(self.game or "classic")
        marked = [exercise for exercise in EXERCISES.values() if exercise.is_marked]
        lessons = Counter(each.lesson for each in marked if self.source.defines(each.name))
        return max(lessons, key=lessons.__getitem__, default=None)

    @cached_property
    def imports(self) -> set[str]:
        """Every word of its import lines."""
        lines = [ast.unparse(n) for n in self._nodes if isinstance(n, ast.Import | ast.ImportFrom)]
        return set(re.findall(r"\w+", " ".join(lines)))

    @cached_property
    def files_used(self) -> list[Path]:
        """This file, and the modules, data files and folders beside it that the code names.

        For example, `import rules` names rules.py, and `open("art/ace.txt")` names all of art/.
        """
        folder, used = self.path.parent, [self]
        names = {"twentyone_widget"}  # our own package is never the student's
        for file in used:
            new = {part for text in file._texts for part in re.split(r"[/\\]", text)}
            new = {*new, *file.imports} - names
            names |= new
            for path in sorted(folder.iterdir()) if new else []:
                is_named = path.name in new or (path.suffix == ".py" and path.stem in new)
                if is_named and path != self.path:
                    found = islice(_own_files(path), max(MAX_FILES_EACH - len(used), 0))
                    used += [SubmittedFile(each.parent, each.name, "") for each in found]
        return [file.path for file in used]

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        return [node for cell in self.source.cells for node in ast.walk(cell.tree)]

    @property
    def _texts(self) -> list[str]:
        constants = (node.value for node in self._nodes if isinstance(node, ast.Constant))
        return [value for value in constants if isinstance(value, str)]


def is_starter(source: Source) -> bool:
    """Whether this is the homework's starter, with no work added. A comment is not work."""
    statements = [statement for cell in source.cells for statement in cell.tree.body]
    code = "\n".join(map(ast.unparse, statements))
    has_work = len(re.findall(r"^ *(?:def|class|for|while) |input\(", code, re.M)) > 1
    return STARTERS_LINE in code and not has_work and not any(cell.error for cell in source.cells)


def _own_files(path: Path) -> Iterator[Path]:
    """Yield a file, or the files in a folder. A link could lead to someone else's file."""
    if path.is_symlink() or path.name.startswith((".", "__pycache__")):
        return
    if path.is_file():
        yield path
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            yield from _own_files(child)
