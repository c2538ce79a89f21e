"""A failed case in words: what was tried, what happened, and how to see it again."""

from collections.abc import Sequence
from textwrap import indent
from typing import Any

from twentyone_widget.cards import Card, Deck, Hand, drawing
from twentyone_widget.checks.functions import hands, transcripts
from twentyone_widget.checks.functions.case_tests import Test
from twentyone_widget.checks.functions.cases import Case
from twentyone_widget.checks.functions.difference import Attempt, Failure, Symptom
from twentyone_widget.checks.functions.result_types import Returns
from twentyone_widget.classic import rules
from twentyone_widget.student_code.running import Ending, RunError, student_repr

MOST_ANSWERS = 6  # to name in a sentence
_AFTER_STANDING = ("dealer_should_hit", "outcome", "settle")
_HANDS_THAT = {"win": ("K 9", "10 7"), "lose": ("K 7", "10 9"), "push": ("K 8", "10 8")}


def what_happened(
    name: str, parameters: list[str], returns: Returns | None, failure: Failure
) -> str:
    case, error = failure.model.case, failure.actual.run.error
    if case.test and error:
        return in_a_test(name, case.test, error)
    given = _given(parameters, case)
    subject = f"{name}, tried{given}," if given else name
    match failure.difference.kind:
        case Ending.WRONG_SIGNATURE if error:
            first_line = f"def {name}({', '.join(parameters)}):"
            return f"{name} {error.words}\nIt should start like this:\n    {first_line}"
        case Ending.EXTRA_INPUT:
            return f"{subject} asked again. That last answer should have been enough."
        case Ending() if error:
            return f"{subject} {error.words}"
        case Symptom.READS_TOO_EARLY:
            return f"{subject} read answer {failure.difference.got} before it printed a question."
        case Symptom.WRONG_TYPE if returns:
            return f"{name} {_did(failure, given)}\nIt must be {_wanted(returns, failure)}."
    return f"{name} {_did(failure, given)}\n{failure.difference.place}".strip("\n")


def in_a_test(name: str, test: Test, error: RunError) -> str:
    lines = [f"{name} fails the test {test.name}:", test.up_to(error)]
    if test.values_in(error) is not None:
        return "\n".join([*lines, *test.why_it_failed(error)])
    if isinstance(error.raised, EOFError):  # the test's `answers` ran out
        return "\n".join([*lines, "It asked again. That last answer should have been enough."])
    return "\n".join([*lines, f"That {error.words}"])


def _did(failure: Failure, given: str) -> str:
    got, expected = failure.difference.got, failure.difference.expected
    match failure.difference.kind:
        case Symptom.WRONG_TRANSCRIPT:
            printed = failure.actual.run.printed, failure.model.run.printed
            lines = transcripts.around(*printed, failure.difference.line)
            return f"printed something else{given}.\n{lines}"
        case Symptom.CHANGES_ARGUMENT | Symptom.HAND_NOT_CHANGED:
            return f"left the hand as {spoken(got)}{given}. It should be {spoken(expected)}."
        case Symptom.WRONG_ARGUMENT:
            left, right = student_repr(got), student_repr(expected)
            return f"left its argument as {left}{given}. It should be {right}."
        case Symptom.WRONG_DRAWS:
            return f"drew {_cards(got)}{given}. It should draw {_cards(expected)}."
        case Symptom.SHUFFLE_COUNT | Symptom.STRAY_SHUFFLE:
            return f"{_shuffles(got)}."
        case Symptom.WRONG_QUESTION:
            return f"asked the wrong question{given}.\n{transcripts.pair(got, expected)}"
    if student_repr(got) == student_repr(
        expected
    ):  # they differ in a part that is too long to show
        return f"gave a wrong answer{given}."
    return f"gave {student_repr(got)}{given}, but the right answer is {student_repr(expected)}."


def _wanted(returns: Returns, failure: Failure) -> str:
    got, expected = failure.difference.got, failure.difference.expected
    is_text = isinstance(got, str) and not isinstance(expected, str)
    return f"{returns.wanted}, not text" if is_text else returns.wanted


def is_right(name: str, cases: int) -> str:
    return f"{name} is right on all {cases:,} cases." if cases > 1 else f"{name} is right."


def too_slow(name: str, seconds: float) -> str:
    return f"{name} took over {seconds} seconds. Does it do far more work than it needs to?"


def no_body(name: str, helper: str) -> str:
    return f"{name} uses {helper}, which has no body yet. Write that one first, and run its cell."


def start_with(helper: str) -> str:
    return f"This uses {helper}, which is not right yet. Start with that one."


def spoken(value: object) -> str:
    """A value as a person would say it."""
    if isinstance(value, Hand):
        return ", ".join(card.rank for card in value[:12]) or "no cards"
    return f"the card {value.rank}" if isinstance(value, Card) else student_repr(value)


def pictures(named: dict[str, Any], model: Attempt) -> dict[str, list[str]]:
    """The cards of a case, by their captions."""
    cards = {name: str(arg).split() for name, arg in named.items() if isinstance(arg, Hand | Card)}
    for deck in model.args:
        if isinstance(deck, Deck):
            cards["top of the deck"] = list(map(str, deck.order[: max(deck.drawn, 2)]))
    return cards


def as_a_trace(name: str, case: Case) -> str:
    call = f"trace({', '.join([name, *map(_as_code, case.args)])})"
    if case.answers:
        typed = ", ".join(f'"{answer}"' for answer in case.answers)
        call = f"with answers({typed}):\n    {call}"
    return f"To see each call that it makes:\n{indent(call, '    ')}"


def in_the_panel(name: str, case: Case) -> str | None:
    """How to bring a rule's case about in a game, if a game can."""
    pair = _hands_for(name, case.args)
    if pair is None or not hands.can_come_about(*pair):
        return None
    player, dealer = pair
    clicks = ["Deal"] + ["Hit"] * (len(player) - 2)
    if name in _AFTER_STANDING and not rules.is_bust(player):
        clicks.append("Stand")
    extra, steps = "", f"press {', '.join(clicks)}"
    if name == "settle" and case.args[:2] != (rules.STARTING_BANKROLL, 10):
        extra, steps = f", bankroll={case.args[0]}", f"bet ${case.args[1]} and {steps}"
    deck = _as_code(hands.deck_of(hands.in_deal_order(player, dealer)))
    return (
        f"To watch it happen, run this and {steps}:\n    play(deck={deck}, using=[{name}]{extra})"
    )


def _hands_for(name: str, args: Sequence[Any]) -> tuple[Hand, Hand] | None:
    """The player's and the dealer's."""
    match name:
        case "card_value":
            return _against(Hand([args[0], *hands.others(args, "5")]))
        case "hand_value" | "is_bust":
            return _against(args[0])
        case "dealer_should_hit":
            return _against(args[0])[::-1]
        case "outcome":
            return args[0], args[1]
        case "settle":
            return hands.pair(*_HANDS_THAT[args[2]])
    return None


def _against(hand: Hand) -> tuple[Hand, Hand]:
    return hand, Hand(hands.others(hand, "10 8"))


def _as_code(value: object) -> str:
    if isinstance(value, Deck):
        return f'Deck.stacked("{_card_names(Hand(value.order))}")'
    return f'Hand("{_card_names(value)}")' if isinstance(value, Hand) else repr(value)


def _card_names(hand: Hand) -> str:
    """With suits only as far as the short form would give others."""
    short = [drawing.corner(card.rank) for card in hand]
    for place, card in enumerate(hand):
        if Hand(" ".join(short))[place] != card:
            short[place] += f":{card.suit}"
    return " ".join(short)


def _given(parameters: list[str], case: Case) -> str:
    pairs = zip(parameters, case.args, strict=False)  # a parameter may have a default
    named = {name: value for name, value in pairs if not isinstance(value, Deck)}
    phrases = [f"{name} {spoken(value)}" for name, value in named.items()]
    if named.keys() in ({"hand"}, {"card"}):
        phrases = [spoken(value) for value in named.values()]
    words = f" for {' and '.join(phrases)}" if phrases else ""
    if len(case.answers) > MOST_ANSWERS:
        words += f" when the player typed {len(case.answers)} answers"
    elif case.answers:
        words += f" when the player typed {', '.join(case.answers)}"
    return words


def _cards(count: int) -> str:
    return {0: "no cards", 1: "1 card"}.get(count, f"{count} cards")


def _shuffles(cards_out: list[int]) -> str:
    times = {0: "did not shuffle the deck", 1: "shuffled the deck once"}
    words = times.get(len(cards_out), "shuffled the deck more than once")
    return f"{words}, after drawing cards" if any(cards_out) else words
