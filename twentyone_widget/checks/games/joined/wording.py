"""A round's lines against those of `twentyone table --join`. Blank lines do not count."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from twentyone_widget.checks.functions import NO_WINNER, around
from twentyone_widget.checks.games.joined.log import SEATS, YOU, Played
from twentyone_widget.checks.games.questions import Kind
from twentyone_widget.checks.games.table_rounds import form_of
from twentyone_widget.table import events as ev
from twentyone_widget.table import rules, transcript

_OUR_FIRST_CARD = re.compile(r"(.+?) takes? \d+ \(hidden\)")


def wording_fault(played: Played, keeps_the_rules: bool) -> str:
    """Where a rule is broken, lines come and go. Each must then be of the sample's kind."""
    lines = _lines_that_count(played)
    ours = _OUR_FIRST_CARD.fullmatch(played.our_deal[0].line.text) if played.our_deal else None
    name = ours[1] if ours else _name_in(played)
    if not keeps_the_rules or not played.totals:
        forms = set(map(form_of, _every_kind_of_line(name)))
        odd = [line for line in lines if form_of(line) not in forms and line != NO_WINNER]
        is_a_tally = played.is_last and odd and odd[0] not in lines[: _length(played, lines)]
        return f'The sample has no line like "{odd[0][:100]}".' if odd and not is_a_tally else ""
    model = [_without_its_reason(line) for line in _model(played, name)]
    lines = lines[: len(model)] if played.is_last else lines
    for number, (line, right) in enumerate(zip_longest(lines, model), start=1):
        if line != right:
            return around("\n".join([*lines, ""]), "\n".join([*model, ""]), number)
    return ""


def _lines_that_count(played: Played) -> list[str]:
    """Not what leads up to a question before the game, such as one for a name."""
    lines = played.lines
    start = min(move.line.position for move in played.moves)
    before = [n for n, line in enumerate(lines) if line.answer and line.position < start]
    counted = lines[before[-1] + 1 :] if before and played.number == 1 else lines
    return [_without_its_reason(line.text) for line in counted if line.text]


def _length(played: Played, lines: list[str]) -> int:
    """Of a round up to its line of totals, after which the last may have a tally."""
    return len(lines) - max(len(played.ending) - 2, 0)


def _name_in(played: Played) -> str:
    texts = [move.line.text for move in played.takes_of(YOU)]
    return texts[0].partition(" take")[0] if texts else "You"


def _without_its_reason(line: str) -> str:
    return NO_WINNER if line.startswith(NO_WINNER) else line


def _model(played: Played, name: str) -> Iterator[str]:
    """The sample's lines for the same cards and the same choices."""
    names = (*rules.COMPUTERS, name)
    hands = [[move.card for move in played.takes_of(who)] for who in SEATS]
    for lap in range(max(map(len, hands)) + 1):
        for who, hand in zip(names, hands, strict=True):
            total = sum(card or 0 for card in hand[:lap])
            if hand is hands[-1] and 2 <= lap <= len(hand) and not rules.is_bust(total):
                yield transcript.CARD_QUESTION.format(total)
            if lap < len(hand):
                yield from transcript.lines(ev.Took(who, hand[lap], hidden=lap == 0))
            elif lap == len(hand):
                yield from transcript.lines(ev.Passed(who))
    yield from transcript.lines(ev.Ended(names, tuple((total,) for total in played.totals)))
    if any(line.answer and line.answer.kind is Kind.AGAIN for line in played.ending):
        yield transcript.ROUND_QUESTION


def _every_kind_of_line(name: str) -> Iterator[str]:
    names = (*rules.COMPUTERS, name)
    for who in names:
        for event in (ev.Took(who, None, True), ev.Took(who, 1, True), ev.Took(who, 1)):
            yield from transcript.lines(event)
        yield from transcript.lines(ev.Passed(who))
        yield from transcript.lines(ev.Ended(names, tuple((1 + (n == who),) for n in names)))
    yield from (transcript.CARD_QUESTION.format(1), transcript.ROUND_QUESTION)
