"""A student's whole program as it is now, for a panel that outlives their edits."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from twentyone_widget.checks.design import Box, boxes
from twentyone_widget.checks.games import CannotFollow, ClassicDriver, Commentator
from twentyone_widget.classic import HouseRules
from twentyone_widget.course.games import code_of, is_the_table_game
from twentyone_widget.panel.live_chart import Secrets, secrets_of
from twentyone_widget.panel.redefinition import follow
from twentyone_widget.student_code.reading import functions_reached, read_source, variables_of
from twentyone_widget.student_code.running import WholeProgram, program_in_file, program_of

Program = Callable[..., Any] | str | os.PathLike[str]


@dataclass
class Version:
    """One state of the code, and all that is learnt of it."""

    program: WholeProgram
    house: HouseRules

    def __post_init__(self) -> None:
        self.driver = ClassicDriver(self.program.play)
        self.commentator = Commentator(self.driver, self.house)
        is_table = is_the_table_game(self.program)
        self.obstacle = "" if is_table else self._find_obstacle()
        self.shows_cards = not is_table and not self.obstacle

    def _find_obstacle(self) -> str:
        """Why the table cannot show a classic game's cards."""
        try:
            self.driver.begin()
        except CannotFollow as reason:
            return str(reason)
        return ""

    @cached_property
    def secrets(self) -> Secrets:
        return secrets_of(self.driver, self.commentator.secret_cards[-1])

    @cached_property
    def chart(self) -> list[Box]:
        try:
            return boxes(*code_of(self.program), [])
        except ValueError:  # it has no source to read
            return []


class Versions:
    def __init__(self, program: Program, house: HouseRules) -> None:
        if isinstance(program, str | os.PathLike):
            self._path: Path | None = Path(program).resolve()
        elif callable(program):
            self._path, self._latest = None, follow(program)
        else:
            raise TypeError('Give program a function, such as main with no ( ), or "game.py".')
        self._house = house
        self._code: object = None

    def now(self) -> Version:
        """The same object for as long as the code and its global variables are the same."""
        if self._path:
            self._read(self._path)
        else:
            main = self._latest()
            code = [main, *functions_reached(main), *(id(e.value) for e in variables_of(main))]
            if code != self._code:
                self._version, self._code = Version(program_of(main), self._house), code
        return self._version

    def _read(self, path: Path) -> None:
        if not path.is_file():
            raise ValueError(f"There is no file {path.name} in {path.parent}.")
        stamps = [(each, each.stat().st_mtime_ns) for each in sorted(path.parent.glob("*.py"))]
        if [*stamps, path.read_bytes()] == self._code:
            return
        source = read_source(path)
        if source.is_notebook:
            raise ValueError(f"{path.name} is a notebook. In it, run play(program=main).")
        if source.cells[0].error:
            raise ValueError(f"{path.name}: {source.cells[0].error}")
        self._version = Version(program_in_file(path, source, in_a_kernel=True), self._house)
        self._code = [*stamps, path.read_bytes()]
