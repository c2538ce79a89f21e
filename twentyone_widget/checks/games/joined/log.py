"""The table game's log, as rounds of lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from twentyone_widget.checks.games.joined.talk import Answer, Game
from twentyone_widget.checks.games.questions import Kind
from twentyone_widget.checks.games.table_rounds import NAME, form_of
from twentyone_widget.table.rules import CARDS, COMPUTERS

YOU = "the user"
SEATS = (*COMPUTERS, YOU)
_NUMBER = re.compile(r"\b\d+\b")


@dataclass(frozen=True)
class Line:
    text: str
    position: int
    answer: Answer | None = None  # if it was the last line before a question

    @cached_property
    def form(self) -> str:
        return form_of(self.text.strip())

    @cached_property
    def numbers(self) -> list[int]:
        return [int(each[:9]) for each in _NUMBER.findall(self.text)]

    @cached_property
    def who(self) -> str | None:
        """The one computer that it names. With none it may be ours, and with several no one's."""
        names = {name.title() for name in NAME.findall(self.text)}
        return None if len(names) > 1 else min(names, default=YOU)

    @property
    def asks_for_a_card(self) -> bool:
        return self.answer is not None and self.answer.kind is Kind.CARD


@dataclass(frozen=True)
class Move:
    who: str
    takes: bool
    line: Line
    card: int | None = None  # None if it is not shown


@dataclass
class Played:
    """One round."""

    game: Game
    number: int
    lines: list[Line]
    is_last: bool = False
    moves: list[Move] = field(default_factory=list)
    ending: list[Line] = field(default_factory=list)

    @cached_property
    def is_whole(self) -> bool:
        """Whether it was played to its end, and not cut short by an error or by us."""
        answers = [line.answer.kind for line in self.lines if line.answer]
        was_stopped = self.is_last and bool(self.game.run.error or self.game.waiting)
        return not was_stopped or answers[-1:] == [Kind.AGAIN]

    @property
    def last_move(self) -> int:
        return self.moves[-1].line.position if self.moves else -1

    @property
    def our_deal(self) -> list[Move]:
        """The cards that we were shown before we were first asked."""
        asked = next((line.position for line in self.lines if line.asks_for_a_card), None)
        ours = self.takes_of(YOU)
        return ours[:2] if asked is None else [e for e in ours if e.line.position < asked]

    def has_passed(self, who: str) -> bool:
        return any(move.who == who and not move.takes for move in self.moves)

    def takes_of(self, who: str) -> list[Move]:
        return [move for move in self.moves if move.who == who and move.takes]

    def shown(self, who: str) -> int:
        return sum(move.card or 0 for move in self.takes_of(who))

    def said_of(self, who: str) -> list[int]:
        """The numbers that follow a computer's name in the ending."""
        text = "\n".join(line.text for line in self.ending)
        parts = re.findall(rf"\b{who}\b((?:(?!{NAME.pattern}).)*)", text, re.I)
        return [int(each[:9]) for part in parts for each in _NUMBER.findall(part)]

    def totals_that_fit(self, who: str) -> list[int]:
        """Of those that the ending gives. A hidden card may be any."""
        is_hidden = any(move.card is None for move in self.takes_of(who))
        possible = {self.shown(who) + card for card in (CARDS if is_hidden else [0])}
        if who == YOU:
            return sorted(possible & {each for line in self.ending for each in line.numbers})
        found = possible.intersection(self.said_of(who))
        return sorted(found - {self.shown(YOU)} or found)

    @cached_property
    def totals(self) -> list[int]:
        """By seat, or none if the ending leaves any in doubt."""
        found = [self.totals_that_fit(who) for who in SEATS]
        is_sure = len(self.our_deal) == 2 and all(len(each) == 1 for each in found)
        return [each[0] for each in found] if is_sure else []


def rounds_of(game: Game) -> list[Played]:
    """A round starts where the first did, with the same line for the same player."""
    lines = list(_lines(game))
    named = [line for line in lines if line.who in COMPUTERS]
    if not named:
        return []
    own = [line.form for line in named if line.who == named[0].who]
    opener = (named[0].who, own[0]) if own[:1] != own[1:2] else None
    rounds, has_begun = [Played(game, 1, [])], False
    for before, line in pairwise([Line("", 0), *lines]):
        is_again = before.answer is not None and before.answer.kind is Kind.AGAIN
        if has_begun and (is_again or (line.who, line.form) == opener):
            rounds.append(Played(game, len(rounds) + 1, []))
            has_begun = False
        rounds[-1].lines.append(line)
        has_begun |= line.who in COMPUTERS
    is_over = game.answers and game.answers[-1].kind is Kind.AGAIN and not game.answers[-1].is_yes
    has_a_tally = is_over and rounds[-1].lines[0].position >= game.answers[-1].position
    if has_a_tally and not any(
        (line.who, line.form) == (named[0].who, own[0]) for line in rounds[-1].lines
    ):
        rounds.pop()
    rounds[-1].is_last = True
    return rounds


def _lines(game: Game) -> Iterator[Line]:
    """Those that are not blank. An answer ends a line, as the Enter key does."""
    start = 0
    for answer in [*game.answers, None]:
        end = answer.position if answer else len(game.run.printed)
        found = list(re.compile(r"[^\n]*\S[^\n]*").finditer(game.run.printed, start, end))
        for each in found:
            yield Line(each[0].rstrip(), each.start(), answer if each is found[-1] else None)
        if answer and not found:
            yield Line("", end, answer)
        start = end
