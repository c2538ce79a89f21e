"""What each of a program's lines means, in any words. It is learnt from many rounds."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from twentyone_widget.checks.games.joined.log import SEATS, YOU, Line, Move, Played
from twentyone_widget.table.rules import COMPUTERS

HIGHEST_CARD = 13  # that a program might deal by mistake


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
