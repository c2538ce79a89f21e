"""The two games in a terminal. Start with `play_classic` or `play_table`."""

import io
from collections.abc import Callable, Iterator
from typing import TypeVar

from twentyone_widget import classic, table
from twentyone_widget.classic import transcript
from twentyone_widget.classic.answers import parse_dollars, parse_yes
from twentyone_widget.support.files import encoding_of
from twentyone_widget.table import transcript as table_transcript

MAX_LINE_LENGTH = 1000
T = TypeVar("T")


def read_answers(stream: io.BufferedReader) -> Iterator[str]:
    """Yield each line that is not blank. Nothing is read until the first answer is wanted."""
    text = io.TextIOWrapper(stream, encoding_of(stream.peek(), "The input"), errors="replace")
    while line := text.readline(MAX_LINE_LENGTH + 1):
        if len(line.rstrip("\n")) > MAX_LINE_LENGTH:
            yield "(too long)"  # no question accepts this, so it is asked again
            while line and not line.endswith("\n"):
                line = text.readline(MAX_LINE_LENGTH)
        elif line.strip():
            yield line.strip()


def play_classic(game: classic.Game, answers: Iterator[str]) -> None:
    """Play until the player quits or has no money, or the input ends between hands."""

    def bet(answer: str) -> None:
        amount = parse_dollars(answer)
        if amount:
            game.bet(amount)
        else:
            game.quit()

    events_shown = 0
    while True:
        new_text = transcript.printed(game.events[events_shown:])
        events_shown = len(game.events)
        if not (game.can_bet or game.can_hit):
            print(new_text, end="")
            return
        *lines, question = new_text.splitlines()
        print(*lines, sep="\n")
        if game.can_bet:
            _ask(question, bet, answers, at_end="0")
        elif _ask(question, parse_yes, answers):
            game.hit()
        else:
            game.stand()


def play_table(game: table.Game, rounds: int | None, answers: Iterator[str]) -> None:
    """Play that many rounds, or with None, for as long as the user likes."""
    played = 0
    while played != rounds:
        _play_round(game, answers)
        played += 1
        question = table_transcript.ROUND_QUESTION
        if rounds is None and not _ask(question, parse_yes, answers, at_end="n"):
            break
    if played > 1:
        print(f"\n{table_transcript.tally(game.wins, played)}")


def _play_round(game: table.Game, answers: Iterator[str]) -> None:
    move = game.deal
    while True:
        events_shown = len(game.events)
        move()
        print(table_transcript.printed(game.events[events_shown:]), end="")
        if game.can_deal:
            return
        if game.can_step:
            move = game.step
        else:
            question = table_transcript.CARD_QUESTION.format(game.own_total)
            move = game.take if _ask(question, parse_yes, answers) else game.pass_


def _ask(
    question: str, accept: Callable[[str], T], answers: Iterator[str], at_end: str | None = None
) -> T:
    """Ask until `accept` raises no ValueError for an answer, and return what `accept` returns.

    `at_end` is the answer to use once the input has ended.
    """
    while True:
        print(question, flush=True)
        answer = next(answers, at_end)
        if answer is None:
            raise EOFError("The input ended in the middle of a hand.")
        try:
            return accept(answer)
        except ValueError as reason:
            print(reason)
