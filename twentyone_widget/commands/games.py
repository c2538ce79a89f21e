"""`play` and `table`."""

import io
import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import cast

from twentyone_widget import classic, console, table
from twentyone_widget.grading.assignment import read_assignment


def play(args: Namespace) -> None:
    house = read_assignment(args.assignment).house if args.assignment else classic.STANDARD
    console.play_classic(classic.Game(args.seed, rules=house), _answers())


def play_table(args: Namespace) -> None:
    game = table.Game(args.seed, name=args.join, cards=args.cards)
    console.play_table(game, args.rounds, _answers())


def _answers() -> Iterator[str]:
    if sys.stdin is not None:
        yield from console.read_answers(cast(io.BufferedReader, sys.stdin.buffer))
