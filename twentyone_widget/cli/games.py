"""The commands `play` and `table`, which play a game in the terminal."""

import io
import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import cast


def play(args: Namespace) -> None:
    from twentyone_widget import classic, console

    house = classic.STANDARD
    if args.assignment:
        from twentyone_widget.grading.assignment import read_assignment

        assignment = read_assignment(args.assignment)
        if assignment.game == "table":
            raise ValueError(
                f"{args.assignment} sets the table game. Run: twentyone table --join Ada"
            )
        house = assignment.house
    console.play_classic(classic.Game(args.seed, rules=house), _answers())


def play_table(args: Namespace) -> None:
    from twentyone_widget import console, table

    game = table.Game(args.seed, name=args.join, cards=args.cards)
    console.play_table(game, args.rounds, _answers())


def _answers() -> Iterator[str]:
    """Yield each line that the player types. There are none if standard input is closed."""
    from twentyone_widget.console import read_answers

    if sys.stdin is not None:
        yield from read_answers(cast(io.BufferedReader, sys.stdin.buffer))
