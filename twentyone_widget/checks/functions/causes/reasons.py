"""Explains the right answer to a case by the rule of the game that decides it."""

from collections.abc import Callable

from twentyone_widget.cards import Hand
from twentyone_widget.checks.functions.causes.evidence import Evidence
from twentyone_widget.checks.functions.transcripts import are_alike
from twentyone_widget.classic import STANDARD, rules
from twentyone_widget.student_code.running import Called, Printed


def by_the_rules(evidence: Evidence) -> str:
    """Return the rule behind the right answer, or the rules behind the expected printed line."""
    exercise = evidence.exercise
    difference = evidence.failure.difference
    if not exercise.lesson:  # a teacher's exercise may have the name of one of ours
        return ""
    if exercise.name in _REASONS and difference.expected is not None:
        return _REASONS[exercise.name](*evidence.failure.expected.case.args)
    if not difference.line or are_alike(difference.actual, difference.expected):
        return ""
    if exercise.house != STANDARD:
        return ""
    reasons = [_REASONS[call.name](*call.arguments.values()) for call in _decisions(evidence)]
    return " ".join(list(dict.fromkeys(reasons))[-2:])


def _decisions(evidence: Evidence) -> list[Called]:
    """Return the rules that the model used between the last right line and the expected line."""
    calls: list[Called] = []
    for event in evidence.model_events_before_the_line:
        if isinstance(event, Printed):
            calls.clear()
        elif isinstance(event, Called) and _is_a_decision(event):
            calls.append(event)
    return calls


def _is_a_decision(call: Called) -> bool:
    """Return whether this is a rule that the game calls, and not one that another rule calls."""
    return call.name in _REASONS and not any(caller.name in _REASONS for caller in call.stack)


def _hand_value(hand: Hand) -> str:
    values = [rules.card_value(card) for card in hand]
    if rules.is_soft(hand):
        values[values.index(1)] = 11
    return _as_a_sum(values)


def _low_total(hand: Hand) -> str:
    return _as_a_sum([rules.card_value(card) for card in hand])


def _as_a_sum(values: list[int]) -> str:
    return f"By the rules, that hand is {' + '.join(map(str, values))}."


def _is_bust(hand: Hand) -> str:
    state = "bust" if rules.is_bust(hand) else "not bust"
    return f"The player has {rules.hand_value(hand)}, and is {state}."


def _dealer_should_hit(hand: Hand) -> str:
    if rules.is_bust(hand):
        return f"With {rules.hand_value(hand)}, the dealer is bust and takes no more cards."
    action = "draws" if rules.dealer_should_hit(hand) else "stands"
    return f"With {rules.hand_value(hand)}, the dealer {action}."


def _outcome(player: Hand, dealer: Hand) -> str:
    totals = (
        f"The player has {rules.hand_value(player)} and the dealer has {rules.hand_value(dealer)}."
    )
    if rules.is_bust(player):
        return f"{totals} A bust player loses, whatever the dealer has."
    if rules.is_bust(dealer):
        return f"{totals} The dealer is bust, so the totals are not compared."
    return totals


def _watchful(total: int, soft: bool, upcard: int) -> str:
    if soft:
        return "For a soft total, use the first row of the table. The upcard does not matter."
    if 2 <= upcard <= 6:
        return "For a hard total and an upcard from 2 to 6, use only the second row of the table."
    return f"An upcard of {upcard} is not from 2 to 6, so use the last row of the table."


_REASONS: dict[str, Callable[..., str]] = {
    "low_total": _low_total,
    "hand_value": _hand_value,
    "is_bust": _is_bust,
    "dealer_should_hit": _dealer_should_hit,
    "outcome": _outcome,
    "watchful": _watchful,
}
