"""One file that a student handed in, and what kind of work it is. We decide that by reading it."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from twentyone_widget import supplied
from twentyone_widget.course.exercises import EXERCISES
from twentyone_widget.course.lesson import LESSON_OF_GAME
from twentyone_widget.student_code.reading import (
    STARTER_LINE,
    Source,
    Unreadable,
    called_name,
    read_source,
)
from twentyone_widget.table.rules import COMPUTERS

MAX_FILES_PER_STUDENT = 200  # for each student


@dataclass(frozen=True)
class SubmittedFile:
    """A copy of one file. Everything in its `folder` belongs to the same student."""

    folder: Path
    inside: str  # its path below that folder
    name: str  # as the student named it
    download_name: str = ""  # as the download names it
    is_late: bool = False

    @property
    def path(self) -> Path:
        return self.folder / self.inside

    @property
    def problem(self) -> Unreadable | None:
        """Return the reason why no code can be read from the file, or None."""
        return self._source_or_problem if isinstance(self._source_or_problem, Unreadable) else None

    @property
    def source(self) -> Source:
        """Return the file's code. A file with a `problem` has no cells."""
        return (
            self._source_or_problem
            if isinstance(self._source_or_problem, Source)
            else Source([], is_notebook=False)
        )

    @cached_property
    def _source_or_problem(self) -> Source | Unreadable:
        try:
            return read_source(self.path)
        except Unreadable as problem:
            return problem

    @cached_property
    def is_program(self) -> bool:
        """Return whether the file is a whole program, and not a lesson or a part of one."""
        source = self.source
        if self.problem or source.lesson:
            return False
        if not source.is_notebook:
            # A script with only `play_round` is the exercise of lesson 08.
            return (
                source.takes_a_seed or "input(" in source.text or not source.defines("play_round")
            )
        return bool(source.homework) or (self.has_a_game and not self._is_like_a_lesson)

    @property
    def has_a_game(self) -> bool:
        """Return whether the file is the homework, has a `main`, or asks questions about cards."""
        text = self.source.text
        asks_about_cards = "input(" in text and ("Deck" in text or self.game == "table")
        return bool(self.source.homework) or self.source.defines("main") or asks_about_cards

    @property
    def _is_like_a_lesson(self) -> bool:
        """Return whether a notebook with a game looks like lesson 06 or 08c.

        Lesson 06 calls functions that it does not define, and 08c ends in `table_game`.
        """
        called = {called_name(node) for node in self._nodes}
        borrowed = [name for name in supplied.__all__ if not self.source.defines(name)]
        return self.source.defines("table_game") or not called.isdisjoint(borrowed)

    @cached_property
    def game(self) -> str | None:
        """Return "classic" or "table", by what the code uses.

        If the code shows signs of both games or of neither, return the game that the notebook's
        metadata names, or None.
        """
        has_our_cards = {"twentyone_widget", "cards"} <= self.imports
        has_table_players = (
            any(COMPUTERS[0] in text for text in self._strings) and "random" in self.imports
        )
        if has_our_cards == has_table_players:
            return self.source.homework
        return "table" if has_table_players else "classic"

    @cached_property
    def lesson(self) -> str | None:
        """Return the lesson that the file names, or else the one that its code looks like."""
        if self.source.lesson:
            return self.source.lesson
        if self.is_program and (
            self.game == "table" or self.has_a_game or self.source.takes_a_seed
        ):
            return LESSON_OF_GAME.get(self.game or "classic")
        marked = [exercise for exercise in EXERCISES.values() if exercise.is_marked]
        lessons = [exercise.lesson for exercise in marked if self.source.defines(exercise.name)]
        return max(lessons, key=lessons.count, default=None)

    @cached_property
    def imports(self) -> set[str]:
        """Return every word of the file's import lines."""
        lines = [
            ast.unparse(node)
            for node in self._nodes
            if isinstance(node, ast.Import | ast.ImportFrom)
        ]
        return set(re.findall(r"\w+", " ".join(lines)))

    @cached_property
    def files_used(self) -> list[Path]:
        """Return this file, and the modules, data files and folders beside it that the code names.

        For example, `import rules` names rules.py, and `open("art/ace.txt")` names all of art/.
        """
        used = [self]
        seen_names = {"twentyone_widget"}  # our own package is never the student's
        for file in used:  # the list grows, because each module may name more files
            path_parts = {part for text in file._strings for part in re.split(r"[/\\]", text)}
            names = (path_parts | file.imports) - seen_names
            if not names:
                continue
            seen_names |= names
            for path in sorted(self.path.parent.iterdir()):
                is_named = path.name in names or (path.suffix == ".py" and path.stem in names)
                if is_named and path != self.path:
                    room = max(MAX_FILES_PER_STUDENT - len(used), 0)
                    new_paths = islice(_files_in(path), room)
                    used += [SubmittedFile(new.parent, new.name, "") for new in new_paths]
        return [file.path for file in used]

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        return [node for cell in self.source.cells for node in ast.walk(cell.tree)]

    @property
    def _strings(self) -> list[str]:
        constants = (node.value for node in self._nodes if isinstance(node, ast.Constant))
        return [value for value in constants if isinstance(value, str)]


def is_starter(source: Source) -> bool:
    """Return whether this is the homework's starter, with no work added. A comment is not work."""
    statements = [statement for cell in source.cells for statement in cell.tree.body]
    code = "\n".join(map(ast.unparse, statements))
    # The starter itself has one `def`.
    has_work = len(re.findall(r"^ *(?:def|class|for|while) |input\(", code, re.M)) > 1
    return STARTER_LINE in code and not has_work and not any(cell.error for cell in source.cells)


def _files_in(path: Path) -> Iterator[Path]:
    """Yield a file, or the files in a folder. Skip links, which could lead to another person's."""
    if path.is_symlink() or path.name.startswith((".", "__pycache__")):
        return
    if path.is_file():
        yield path
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            yield from _files_in(child)
