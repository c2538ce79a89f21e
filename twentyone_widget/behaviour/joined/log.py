"""Reading the table game's log, in any words. What a line means is learnt from many rounds."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from twentyone_widget.behaviour.joined.talk import Answer, Game
from twentyone_widget.behaviour.questions import Kind
from twentyone_widget.behaviour.table_rounds import NAME, form_of
from twentyone_widget.table.rules import CARDS, COMPUTERS

YOU = "the user"
SEATS = (*COMPUTERS, YOU)
HIGHEST_CARD = 13  # that a program might deal by mistake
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


class Reader:
    """Learns the forms of a program's lines, and fills in each round's moves and ending."""

    def __init__(self, rounds: Sequence[Played]) -> None:
        self._rounds = rounds
        self._slots = self._card_slots()
        self._hiding = self._forms_of_a_hidden_card()
        self.passing = self._forms_of_a_pass()
        for played in rounds:
            played.moves = list(self._moves(played))
        # What is said of us between moves, such as that we pass, may also come after the last.
        ours = {
            e.form
            for each in rounds
            for e in each.lines
            if e.who == YOU and e.position < each.last_move
        }
        for played in rounds:
            later = [line for line in played.lines if line.position > played.last_move]
            played.ending = [line for line in later if line.who != YOU or line.form not in ours]
        if not self._hiding and not self._shows_every_card():
            for played in rounds:  # a hidden card may be left unsaid
                played.moves[:0] = [Move(who, True, played.lines[0]) for who in COMPUTERS]

    def _in_play(self, played: Played) -> list[Line]:
        """The lines up to our last question, which cannot be a part of the ending."""
        asked = [place for place, line in enumerate(played.lines) if line.asks_for_a_card]
        return played.lines[: asked[-1] + 1] if asked else []

    def _card_slots(self) -> dict[str, int]:
        """For each form that shows a card, which of its numbers that is."""
        seen = defaultdict(list)
        for played in self._rounds:
            for line in self._in_play(played) or played.lines[: 2 * len(SEATS) + 2]:
                if line.who and not (line.answer and line.who == YOU):
                    seen[line.form].append(line.numbers)
        slots = {}
        for form, numbers in seen.items():
            for slot, values in reversed(list(enumerate(zip(*numbers, strict=False)))):
                if max(values) <= HIGHEST_CARD and len(set(values)) > 1:
                    slots[form] = slot
        return slots

    def _forms_of_a_hidden_card(self) -> set[str]:
        firsts = Counter(
            next((line.form for line in played.lines if line.who == who), "")
            for played in self._rounds
            for who in COMPUTERS
        )
        return {form for form in firsts if form and form not in self._slots}

    def _forms_of_a_pass(self) -> set[str]:
        """What is said of a computer in play, and is seldom followed by its taking a card."""
        in_play, followed = set(), defaultdict(list)
        for played in self._rounds:
            last_takes = {e.who: e.position for e in played.lines if e.form in self._slots}
            end = max(
                [*last_takes.values(), *(e.position for e in self._in_play(played))], default=0
            )
            for line in played.lines:
                if line.who in COMPUTERS and line.form not in self._slots:
                    followed[line.form].append(line.position < last_takes.get(line.who, 0))
                    in_play |= {line.form} if line.position < end else set()
        seldom = {form for form in in_play if sum(followed[form]) < 0.2 * len(followed[form])}
        return seldom | in_play & {"@ passes."}

    def _moves(self, played: Played) -> Iterator[Move]:
        """After the deal, a card is ours only if it comes straight after an answer."""
        is_ours, was_asked = True, False
        for line in played.lines:
            card = line.numbers[self._slots[line.form]] if self._shows_a_card(line) else None
            if line.who in COMPUTERS and (card is not None or line.form in self._hiding):
                yield Move(line.who, True, line, card)
            elif line.who in COMPUTERS and line.form in self.passing:
                yield Move(line.who, False, line)
            elif line.who == YOU and card is not None and is_ours:
                yield Move(YOU, True, line, card)
                is_ours = not was_asked
            if line.answer and line.asks_for_a_card:
                is_ours = was_asked = True
                if not line.answer.is_yes:
                    yield Move(YOU, False, line)

    def _shows_a_card(self, line: Line) -> bool:
        return self._slots.get(line.form, len(line.numbers)) < len(line.numbers)

    def _shows_every_card(self) -> bool:
        first = COMPUTERS[0]
        whole = [each.shown(first) in each.said_of(first) for each in self._rounds]
        return 2 * sum(whole) > len(whole)
