"""Comparing each line of a round with the way that the sample run would print it."""

import re

from twentyone_widget.checks.functions import NO_WINNER, describe_wrong_line
from twentyone_widget.checks.games.questions import QuestionKind
from twentyone_widget.checks.games.table.log import YOU, LogLine
from twentyone_widget.checks.games.table.round_rules import RoundJudge
from twentyone_widget.table import events as ev
from twentyone_widget.table import transcript


def wording_fault(judge: RoundJudge, broken: set[str]) -> str:
    """Return the first fault of wording in a round, or "".

    A line that is wrong only because of a rule in `broken` does not count. For example, if "winner"
    is broken, then "Moe wins with 15!" is worded rightly, whoever really won.
    """
    played = judge.played
    # Skip all that is printed up to a question before the game, such as one for a name.
    first_move = played.moves[0].line.position
    start = 0
    for number, line in enumerate(played.lines):
        if line.answer and line.position < first_move:
            start = number + 1
    lines = [line for line in played.lines[start:] if line.text]
    texts = [line.text for line in lines]
    for number, line in enumerate(lines):
        expected = _expected(line, judge, broken)
        if expected is None:
            if "totals" in broken and line.position > played.moves[-1].line.position:
                continue  # it may be what is left of the line of totals
            return f'The sample has no line like "{line.text[:100]}".'
        if expected != line.text:
            right = "\n".join([*texts[:number], expected, ""])
            return describe_wrong_line("\n".join([*texts[: number + 1], ""]), right, number + 1)
    if not played.has_an_ending:
        return ""
    without_a_pass = [who for who in judge.seats if not played.has_passed(who)]
    if without_a_pass and not broken & {"pass", "answers", "totals", "turns"}:
        missing = transcript.lines(ev.Passed(_name_of(without_a_pass[0], judge)))[0]
        return f'A round ended without the line "{missing}" A player who is over 21 passes too.'
    if not played.result_lines and not broken & {"winner", "bust", "tie"}:
        return f'A round ended with no result. If there is no winner, print "{NO_WINNER}".'
    return ""


def _expected(line: LogLine, judge: RoundJudge, broken: set[str]) -> str | None:
    """Return the line as it should be, or None if the sample has no such line."""
    played = judge.played
    for move in played.moves:
        if move.line is line:
            name = _name_of(move.who, judge)
            is_first = played.takes_of(move.who)[:1] == [move] and not move.is_pass
            is_hidden = "(hidden)" in line.text if broken & {"deal", "hidden"} else is_first
            event = ev.Passed(name) if move.is_pass else ev.Took(name, move.card, is_hidden)
            return transcript.lines(event)[0]
    numbers = re.findall(r"\d+", line.text)
    number = numbers[-1] if numbers else "?"
    if line in played.result_lines and not played.winners:
        return line.text if line.text.startswith(NO_WINNER) else NO_WINNER
    if line in played.result_lines:
        named_here = (who for who in played.winners if who == YOU or who in line.text)
        winner = next(named_here, played.winners[0])
        is_excused = broken & {"winner", "bust", "tie", "totals"}
        total = number if is_excused else judge.totals.get(winner, number)
        return f"  {transcript.says(_name_of(winner, judge), 'wins')} with {total}!"
    if line in played.total_lines:
        seats = [who for who in judge.seats if who in played.totals]
        names = tuple(_name_of(who, judge) for who in seats)
        hands = tuple((played.totals[who][0],) for who in seats)
        return "  " + transcript.totals(ev.Ended(names, hands))
    if line.text in (transcript.ROUND_QUESTION, transcript.CARD_QUESTION.format(number)):
        return line.text
    if line.answer and line.answer.kind is QuestionKind.CARD:
        return transcript.CARD_QUESTION.format(number)
    if line.answer and line.answer.kind is QuestionKind.AGAIN:
        return transcript.ROUND_QUESTION
    return None


def _name_of(who: str, judge: RoundJudge) -> str:
    """Return the name that the program uses for this seat."""
    if who != YOU:
        return who
    return next((move.name for move in judge.played.moves if move.who == YOU), "You")
