"""Where the moves of a round depart from the rules."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import dropwhile

from twentyone_widget.checks.games.joined.log import SEATS, YOU, Line, Move, Played
from twentyone_widget.table.rules import COMPUTERS, LIMIT

OFTEN = 30  # times, which is too many for chance
VARIED = 8  # different lines, where each round may have the same cards

Faults = Iterator[tuple[str, str]]  # a rule, and what shows it broken


def faults_in_play(played: Played, early_ends: Faults) -> Faults:
    yield from _in_the_deal(played)
    answers = list(_in_the_answers(played))
    passes = [*_turns_after_a_pass(played), *early_ends]
    yield from answers or passes or _in_the_turns(played)  # each would upset those after it


def ended_early(played: Played, says_who_passes: bool) -> Faults:
    for who, total in zip(SEATS, played.totals, strict=False):
        if total < LIMIT and (who == YOU or says_who_passes) and not played.has_passed(who):
            yield "pass", f"The round ended before {who} had passed."


def is_unasked_on_21(played: Played) -> bool:
    return played.totals[-1:] == [LIMIT] and not played.has_passed(YOU)


def leaks(rounds: Sequence[Played]) -> Iterator[tuple[Played, Line]]:
    """A line in play that always shows a computer's hidden card, or a total with it."""
    seen = defaultdict(list)
    for played in rounds:
        for line in played.lines if played.totals else ():
            if line.who in COMPUTERS and line not in played.ending:
                seen[line.form, line.who].append((played, line))
    for lines in seen.values():
        kinds = {tuple(line.numbers) for _, line in lines}
        if (
            len(lines) > OFTEN
            and len(kinds) > VARIED
            and all(_shows_the_secret(*each) for each in lines)
        ):
            yield lines[0]


def _shows_the_secret(played: Played, line: Line) -> bool:
    who = str(line.who)
    hidden = played.totals[SEATS.index(who)] - played.shown(who)
    so_far = [
        move.card or 0 for move in played.takes_of(who) if move.line.position <= line.position
    ]
    return hidden > 0 and bool({hidden, hidden + sum(so_far)} & {*line.numbers})


def _dealt(played: Played) -> list[Move]:
    own = [move for who in COMPUTERS for move in played.takes_of(who)[:2]] + played.our_deal
    return [move for move in played.moves if any(move is each for each in own)]


def _in_the_deal(played: Played) -> Faults:
    order = [move.who for move in _dealt(played)]
    for who in COMPUTERS:
        if all(move.card is not None for move in played.takes_of(who)):
            yield "hidden", f"It showed the hidden card of {who}."
    if len(played.our_deal) == 1:
        yield "hidden", "It did not show you both of your own cards."
    elif order != [*SEATS, *SEATS]:
        yield "deal", f"It dealt to {', '.join(order)}."


def _turns_after_a_pass(played: Played) -> Faults:
    for who in filter(played.has_passed, SEATS):
        own = (move for move in played.moves if move.who == who)
        first, *later = dropwhile(lambda move: move.takes, own)
        if any(move.takes or move.line.form == first.line.form for move in later):
            yield "pass", f"There was another turn for {who}, after a pass."


def _in_the_answers(played: Played) -> Faults:
    asked = [line for line in played.lines if line.asks_for_a_card]
    cards = played.takes_of(YOU)
    if not asked and played.is_whole and played.number == 1 and played.shown(YOU) < LIMIT:
        yield "answers", "It never asked whether you want a card."
    for place, line in enumerate(asked):
        end = asked[place + 1].position if asked[place + 1 :] else float("inf")
        held = sum(move.card or 0 for move in cards if move.line.position < line.position)
        got = any(line.position < move.line.position < end for move in cards)
        is_yes = bool(line.answer and line.answer.is_yes)
        if held > LIMIT:
            yield "answers", f"It offered you a card on {held}."
        elif got != is_yes and (played.is_whole or got):
            yield (
                "answers",
                f"You {'asked for a card, and got none' if is_yes else 'passed, and got a card'}.",
            )


def _in_the_turns(played: Played) -> Faults:
    """Each player's first turn comes before anyone's second, in the order of the deal."""
    dealt = _dealt(played)
    seats = list(dict.fromkeys(move.who for move in reversed(dealt)))[::-1]
    turns = [
        move.who
        for move in played.moves
        if not any(move is each for each in dealt) and (move.takes or move.who == YOU)
    ]
    laps = [(turns[:place].count(who), who) for place, who in enumerate(turns)]
    in_order = sorted(laps, key=lambda lap: (lap[0], [*seats, *SEATS].index(lap[1])))
    for (_, who), (_, right) in zip(laps, in_order, strict=True):
        if who != right:
            yield "turns", f"When it was the turn of {right}, it went to {who}."
