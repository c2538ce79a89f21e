"""Noticing when a student edits the program that a panel is playing.

It takes many runs to learn what a program's questions mean. So a `Version` keeps what was learnt,
and `VersionTracker` makes a new one only when the code changes.
"""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from twentyone_widget.checks.design import Box, chart_boxes
from twentyone_widget.checks.games import CannotFollow, ClassicDriver, Commentator
from twentyone_widget.classic import HouseRules
from twentyone_widget.course.games import is_the_table_game, read_whole_program
from twentyone_widget.panel.live_chart import Secrets, find_secrets
from twentyone_widget.panel.redefinition import track_latest
from twentyone_widget.student_code.reading import functions_reached, read_source, variables_of
from twentyone_widget.student_code.running import WholeProgram, program_in_file, program_of

Program = Callable[..., Any] | str | os.PathLike[str]


class Version:
    """One version of the student's code, and all that we have learnt about it."""

    def __init__(self, program: WholeProgram, house: HouseRules) -> None:
        self.program = program
        self.house = house
        self.driver = ClassicDriver(program.play)
        self.commentator = Commentator(self.driver, house)
        self.shows_cards = not is_the_table_game(program)
        self.why_no_cards = ""  # only for a classic game, whose cards we would expect to show
        if self.shows_cards:
            try:
                self.driver.begin()
            except CannotFollow as error:
                self.shows_cards = False
                self.why_no_cards = str(error)

    @cached_property
    def secrets(self) -> Secrets:
        return find_secrets(self.driver, self.commentator.secret_cards[-1])

    @cached_property
    def chart_boxes(self) -> list[Box]:
        try:
            return chart_boxes(*read_whole_program(self.program), [])
        except ValueError:  # The program has no source code that we can read.
            return []


class VersionTracker:
    """Watches a program, which is a function in a notebook or a file, for changes."""

    def __init__(self, program: Program, house: HouseRules) -> None:
        self._path: Path | None = None
        if isinstance(program, str | os.PathLike):
            self._path = Path(program).resolve()
        elif callable(program):
            self._get_main = track_latest(program)
        else:
            raise TypeError(
                "`program` must be a function or the name of a file. Write `program=main`, "
                'with no ( ) after `main`, or write `program="game.py"`.'
            )
        self._house = house
        self._fingerprint: object = None  # changes whenever the code does

    def latest(self) -> Version:
        """Return the latest version, which is the same object for as long as the code is the same.

        Raise a ValueError if the program's file cannot be run.
        """
        if self._path:
            self._update_from_file(self._path)
        else:
            self._update_from_function(self._get_main())
        return self._version

    def _update_from_function(self, main: Callable[..., Any]) -> None:
        """Make a new version if a function, or a global variable that it uses, was set again."""
        value_ids = [id(variable.value) for variable in variables_of(main)]
        fingerprint = [main, *functions_reached(main), *value_ids]
        if fingerprint != self._fingerprint:
            self._version = Version(program_of(main), self._house)
            self._fingerprint = fingerprint

    def _update_from_file(self, path: Path) -> None:
        """Make a new version if the file has changed, or a file beside it that it may import."""
        if not path.is_file():
            raise ValueError(f"There is no file {path.name} in {path.parent}.")
        times = {file: file.stat().st_mtime_ns for file in path.parent.glob("*.py")}
        fingerprint = [times, path.read_bytes()]
        if fingerprint == self._fingerprint:
            return
        source = read_source(path)
        if source.is_notebook:
            raise ValueError(
                f"{path.name} is a notebook. Open it, and run `play(program=main)` there."
            )
        if source.cells[0].error:
            raise ValueError(f"{path.name}: {source.cells[0].error}")
        self._version = Version(program_in_file(path, source, in_a_kernel=True), self._house)
        self._fingerprint = fingerprint
