"""Describes a failed case: what was tried, what happened, and how to see it again.

Start at `what_happened`. The reason for a failure is not here, but in `causes/`.
"""

from collections.abc import Sequence
from textwrap import indent
from typing import Any

from twentyone_widget.cards import Card, Deck, Hand, drawing
from twentyone_widget.checks.functions import hands, transcripts
from twentyone_widget.checks.functions.case_tests import Test
from twentyone_widget.checks.functions.cases import Case
from twentyone_widget.checks.functions.difference import Attempt, Difference, Failure, Symptom
from twentyone_widget.checks.functions.result_types import ResultType
from twentyone_widget.classic import rules
from twentyone_widget.student_code.running import Ending, RunError, student_repr

MAX_ANSWERS = 6  # that a sentence lists. If there are more, it gives their number
# The panel calls these functions only after the player's turn.
_AFTER_STANDING = ("dealer_should_hit", "outcome", "settle")
_ASKED_AGAIN = "asked again, but the last answer should have been enough."
_HANDS_BY_OUTCOME = {"win": ("K 9", "10 7"), "lose": ("K 7", "10 9"), "push": ("K 8", "10 8")}


def what_happened(
    name: str, parameters: list[str], returns: ResultType | None, failure: Failure
) -> str:
    """Return the start of a failure's message: the case, and what the function did with it."""
    case = failure.expected.case
    error = failure.actual.run.error
    if case.test and error:
        return describe_failed_test(name, case.test, error)
    given = _case_in_words(parameters, case)
    subject = f"We tried `{name}`{given}. It" if given else f"`{name}`"
    actual = failure.difference.actual
    expected = failure.difference.expected
    match failure.difference.kind:
        case Ending.WRONG_SIGNATURE if error:
            first_line = f"def {name}({', '.join(parameters)}):"
            return f"`{name}` {error.words}\nIt should start like this:\n    {first_line}"
        case Ending.EXTRA_INPUT:
            return f"{subject} {_ASKED_AGAIN}"
        case Ending() if error:
            return f"{subject} {error.words}"
        case Symptom.READS_TOO_EARLY:
            return f"{subject} read answer number {actual} before it printed a question."
        case Symptom.WRONG_TRANSCRIPT:
            printed = failure.actual.run.printed, failure.expected.run.printed
            lines = transcripts.describe_wrong_line(*printed, failure.difference.line)
            return f"{subject} did not print the expected lines.\n{lines}"
        case Symptom.WRONG_QUESTION:
            lines = transcripts.both_lines(actual, expected)
            return f"{subject} asked the wrong question.\n{lines}"
        case Symptom.CHANGES_ARGUMENT | Symptom.HAND_NOT_CHANGED:
            return (
                f"{subject} left the hand as {_spoken(actual)}. "
                f"The hand should be {_spoken(expected)}."
            )
        case Symptom.WRONG_ARGUMENT:
            return (
                f"{subject} left its argument as {student_repr(actual)}. "
                f"The argument should be {student_repr(expected)}.\n{failure.difference.place}"
            ).strip()
        case Symptom.WRONG_DRAWS:
            return f"{subject} drew {_cards(actual)}, but it should draw {_cards(expected)}."
        case Symptom.SHUFFLE_COUNT | Symptom.STRAY_SHUFFLE:
            return f"`{name}` {_shuffles(actual)}"
    return _wrong_result(name, given, returns, failure.difference)


def _wrong_result(name: str, given: str, returns: ResultType | None, difference: Difference) -> str:
    actual = student_repr(difference.actual)
    expected = student_repr(difference.expected)
    if actual == expected:  # the values differ only in a part that is too long to show
        sentence = f"`{name}` gave a wrong answer{given}."
    else:
        sentence = f"`{name}` gave {actual}{given}, but the right answer is {expected}."
    if difference.kind == Symptom.WRONG_TYPE and returns:
        is_text = isinstance(difference.actual, str) and not isinstance(difference.expected, str)
        return f"{sentence}\nThe result must be {returns.wanted}{', not text' if is_text else ''}."
    return f"{sentence}\n{difference.place}".strip()


def describe_failed_test(name: str, test: Test, error: RunError) -> str:
    """Return the start of the message for a failed test: its lines, and why it stopped."""
    lines = [f"`{name}` fails the test `{test.name}`:", test.lines_up_to(error)]
    if test.values_in(error) is not None:
        lines += test.why_it_failed(error)
    elif isinstance(error.raised, EOFError):  # the test has no more prepared answers
        lines.append(f"It {_ASKED_AGAIN}")
    else:
        lines.append(f"That {error.words}")
    return "\n".join(lines)


def _spoken(value: object) -> str:
    """Return a value as a person would say it, such as "King, 5" for a hand."""
    if isinstance(value, Hand):
        return ", ".join(card.rank for card in value[:12]) or "no cards"
    return f"the card {value.rank}" if isinstance(value, Card) else student_repr(value)


def cards_to_draw(parameters: list[str], expected: Attempt) -> dict[str, list[str]]:
    """Return the cards of a case, by the caption of their picture."""
    arguments = zip(parameters, expected.case.args, strict=False)
    cards = {name: str(arg).split() for name, arg in arguments if isinstance(arg, Hand | Card)}
    for deck in expected.args:
        if isinstance(deck, Deck):
            cards["top of the deck"] = list(map(str, deck.order[: max(deck.drawn, 2)]))
    return cards


def replay_with_trace(name: str, case: Case) -> str:
    call = f"trace({', '.join([name, *map(_as_code, case.args)])})"
    if case.answers:
        typed = ", ".join(f'"{answer}"' for answer in case.answers)
        call = f"with answers({typed}):\n    {call}"
    return f"To see each call that it makes, run this:\n{indent(call, '    ')}"


def replay_in_the_panel(name: str, case: Case) -> str | None:
    """Return how to play this case in the panel, or None if no real game can reach it."""
    pair = _hands_for(name, case.args)
    if pair is None or not hands.can_come_about(*pair):
        return None
    player, dealer = pair
    clicks = ["Deal"] + ["Hit"] * (len(player) - 2)
    if name in _AFTER_STANDING and not rules.is_bust(player):
        clicks.append("Stand")
    steps = f"press {', '.join(clicks)}"
    bankroll = ""
    if name == "settle" and case.args[:2] != (rules.STARTING_BANKROLL, 10):
        steps = f"bet ${case.args[1]} and {steps}"
        bankroll = f", bankroll={case.args[0]}"
    deck = _as_code(hands.deck_of(hands.in_deal_order(player, dealer)))
    call = f"play(deck={deck}, using=[{name}]{bankroll})"
    return f"To watch it happen, run this and {steps}:\n    {call}"


def _hands_for(name: str, args: Sequence[Any]) -> tuple[Hand, Hand] | None:
    """Return the player's and the dealer's hands in a game that makes this call."""
    match name:
        case "card_value":
            return _with_opponent(Hand([args[0], *hands.others(args, "5")]))
        case "hand_value" | "is_bust":
            return _with_opponent(args[0])
        case "dealer_should_hit":
            return _with_opponent(args[0])[::-1]
        case "outcome":
            return args[0], args[1]
        case "settle":
            return hands.pair(*_HANDS_BY_OUTCOME[args[2]])
    return None


def _with_opponent(hand: Hand) -> tuple[Hand, Hand]:
    return hand, Hand(hands.others(hand, "10 8"))


def _as_code(value: object) -> str:
    if isinstance(value, Deck):
        return f'Deck.stacked("{_card_names(Hand(value.order))}")'
    return f'Hand("{_card_names(value)}")' if isinstance(value, Hand) else repr(value)


def _card_names(hand: Hand) -> str:
    """Return cards as text for `Hand(...)`. A suit is written only where it is needed."""
    names = [drawing.corner(card.rank) for card in hand]
    for index, card in enumerate(hand):
        if Hand(" ".join(names))[index] != card:
            names[index] += f":{card.suit}"
    return " ".join(names)


def _case_in_words(parameters: list[str], case: Case) -> str:
    """Return a phrase such as " for King, 5" or " when the player typed y". It may be empty."""
    pairs = zip(parameters, case.args, strict=False)  # a parameter may have a default
    values = {name: _spoken(value) for name, value in pairs if not isinstance(value, Deck)}
    if values.keys() in ({"hand"}, {"card"}):
        arguments = list(values.values())
    else:
        arguments = [f"`{name}` = {value}" for name, value in values.items()]
    phrase = f" for {' and '.join(arguments)}" if arguments else ""
    if len(case.answers) > MAX_ANSWERS:
        phrase += f" when the player typed {len(case.answers)} answers"
    elif case.answers:
        phrase += f" when the player typed {', '.join(case.answers)}"
    return phrase


def _cards(count: int) -> str:
    return {0: "no cards", 1: "1 card"}.get(count, f"{count} cards")


def _shuffles(cards_out: list[int]) -> str:
    """Say how often the deck was shuffled, given how many cards were out at each shuffle."""
    if not cards_out:
        return "did not shuffle the deck."
    times = "once" if len(cards_out) == 1 else "more than once"
    when = ", after drawing cards" if any(cards_out) else ""
    return f"shuffled the deck {times}{when}."
