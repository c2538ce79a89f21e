"""Why the right answer is what it is, by the rule that decides this case."""

from collections.abc import Callable

from twentyone_widget.cards import Hand
from twentyone_widget.checks.functions.causes.evidence import Evidence
from twentyone_widget.checks.functions.transcripts import are_alike
from twentyone_widget.classic import STANDARD, rules
from twentyone_widget.student_code.running import Called, Printed


def by_the_rules(evidence: Evidence) -> str:
    """For a wrong answer, its own rule. For a wrong line, those that the model went by."""
    exercise, difference = evidence.exercise, evidence.failure.difference
    if not exercise.lesson:  # a teacher's own, whatever it is called
        return ""
    if exercise.name in _REASONS and difference.expected is not None:
        return _REASONS[exercise.name](*evidence.failure.model.case.args)
    if not difference.line or are_alike(difference.got, difference.expected):
        return ""
    if exercise.house != STANDARD:
        return ""
    reasons = [_REASONS[call.name](*call.arguments.values()) for call in _decisions(evidence)]
    return " ".join(list(dict.fromkeys(reasons))[-2:])


def _decisions(evidence: Evidence) -> list[Called]:
    """The rules that the model went by between the last right line and the expected one."""
    calls: list[Called] = []
    for event in evidence.model_up_to_the_line:
        if isinstance(event, Printed):
            calls.clear()
        elif isinstance(event, Called) and _is_a_decision(event):
            calls.append(event)
    return calls


def _is_a_decision(call: Called) -> bool:
    """A rule that the game asks, and not one that another rule does."""
    return call.name in _REASONS and not any(each.name in _REASONS for each in call.stack)


def _hand_value(hand: Hand) -> str:
    values = [rules.card_value(card) for card in hand]
    if rules.is_soft(hand):
        values[values.index(1)] = 11
    return f"That hand is {' + '.join(map(str, values))}."


def _low_total(hand: Hand) -> str:
    return f"That hand is {' + '.join(str(rules.card_value(card)) for card in hand)}."


def _is_bust(hand: Hand) -> str:
    verdict = "bust" if rules.is_bust(hand) else "not bust"
    return f"The player has {rules.hand_value(hand)}, and is {verdict}."


def _dealer_should_hit(hand: Hand) -> str:
    if rules.is_bust(hand):
        return f"On {rules.hand_value(hand)}, the dealer is bust and draws no more."
    verdict = "draws" if rules.dealer_should_hit(hand) else "stands"
    return f"On {rules.hand_value(hand)}, the dealer {verdict}."


def _outcome(player: Hand, dealer: Hand) -> str:
    totals = f"The player has {rules.hand_value(player)} and the dealer {rules.hand_value(dealer)}."
    if rules.is_bust(player):
        return f"{totals} A bust player loses, whatever the dealer has."
    if rules.is_bust(dealer):
        return f"{totals} The dealer is bust, so the totals are not compared."
    return totals


def _watchful(total: int, soft: bool, upcard: int) -> str:
    if soft:
        return "A soft total goes by the first row of the table, whatever the upcard is."
    if 2 <= upcard <= 6:
        return "A hard total against 2 to 6 goes by the second row of the table, and by no other."
    return f"An upcard of {upcard} is not from 2 to 6, so this goes by the last row of the table."


_REASONS: dict[str, Callable[..., str]] = {
    "low_total": _low_total,
    "hand_value": _hand_value,
    "is_bust": _is_bust,
    "dealer_should_hit": _dealer_should_hit,
    "outcome": _outcome,
    "watchful": _watchful,
}
