"""A failed case in words: what was tried, what happened, and how to see it again."""

import shlex
from itertools import pairwise
from textwrap import indent

from twentyone_widget.cards import Card, Deck, Hand, drawing
from twentyone_widget.checks import transcripts
from twentyone_widget.checks.cases import SPARE_CARDS, Case, in_deal_order
from twentyone_widget.checks.comparison import Attempt, Fault, Flaw, Trial, in_the_games_words
from twentyone_widget.checks.exercise import Exercise, Kind
from twentyone_widget.classic import rules
from twentyone_widget.running import Problem, Run, Trouble, brief

_AFTER_STANDING = ("dealer_should_hit", "outcome", "settle")
_HANDS_THAT = {"win": ("K 9", "10 7"), "lose": ("K 7", "10 9"), "push": ("K 8", "10 8")}


def spoken(value: object) -> str:
    """A value as a person would say it."""
    if isinstance(value, Hand):
        return ", ".join(card.rank for card in value[:12]) or "no cards"
    return f"the card {value.rank}" if isinstance(value, Card) else brief(value)


def written(value: object) -> str:
    """A value as a student would type it. Suits are left out: no rule looks at them."""
    if isinstance(value, Hand):
        return f'Hand("{_short(value)}")'
    if isinstance(value, Card):
        return f'Card("{drawing.corner(value.rank)}")'
    if isinstance(value, Deck):
        return "the deck"
    if isinstance(value, tuple) and len(value) == 2:
        return f"({written(value[0])}, {written(value[1])})"
    return (
        f'"{value}"'
        if isinstance(value, str) and value.isalnum() and len(value) < 40
        else brief(value)
    )


def what_happened(exercise: Exercise, trial: Trial, theirs: Attempt, fault: Fault) -> str:
    name, given = exercise.name, _given(exercise, trial[0])
    if fault.kind == Flaw.WRONG_TRANSCRIPT:
        if exercise.is_script and not theirs.run.printed:
            return f"{name} printed nothing. Does its last line call your main function?"
        printed = exercise.judged(theirs.run.printed)
        lines = transcripts.around(printed, trial[1].run.printed, fault.line)
        return f"{name} printed something else{given}.\n{lines}"
    if theirs.run.problem:
        return _problem(exercise, given, in_the_games_words(theirs.run.problem))
    if fault.kind in (Flaw.CHANGES_ARGUMENT, Flaw.HAND_NOT_CHANGED):
        return (
            f"{name} left the hand as {spoken(fault.got)}{given}. "
            f"It should be {spoken(fault.expected)}."
        )
    if fault.kind == Flaw.WRONG_DRAWS:
        return f"{name} drew {fault.got} cards{given}. It should draw {fault.expected}."
    if fault.kind in (Flaw.SHUFFLE_COUNT, Flaw.STRAY_SHUFFLE):
        times = {0: "did not shuffle the deck", 1: "shuffled the deck once"}
        late = ", after drawing cards" if any(fault.got) else ""
        return f"{name} {times.get(len(fault.got), 'shuffled the deck more than once')}{late}."
    if fault.kind == Flaw.READS_TOO_EARLY:
        return f"{name} read answer {fault.got + 1} before it printed a question for it{given}."
    if fault.kind == Flaw.WRONG_QUESTION:
        lines = transcripts.pair(fault.got, fault.expected)
        return f"{name} asked the wrong question{given}.\n{lines}"
    sentence = f"{name} gave {fault.got}{given}, but the right answer is {brief(fault.expected)}."
    if fault.kind == Flaw.WRONG_TYPE and exercise.returns:
        is_text = isinstance(theirs.run.value, str) and not isinstance(fault.expected, str)
        sentence += f"\nIt must be {exercise.returns.wanted}{', not text' if is_text else ''}."
    return sentence


def replay(exercise: Exercise, case: Case) -> str:
    """Code that runs the case again, without freezing the notebook."""
    if exercise.is_script:
        command = f"python {shlex.quote(exercise.name)} {case.args[0]}"
        return f"To try it yourself, run this and type {' '.join(case.answers)}:\n    {command}"
    arguments = list(map(_exactly, case.args))
    call = f"trace({', '.join([exercise.name, *arguments])})"
    if case.answers:
        typed = ", ".join(f'"{answer}"' for answer in case.answers)
        call = f"with answers({typed}):\n    {call}"
    if exercise.kind is not Kind.RULE:
        return f"To see each call that it makes:\n{indent(call, '    ')}"
    player, dealer = _hands_for(exercise.name, case)
    order = Hand(in_deal_order(player, dealer))
    suits_count = any(hand != Hand(_short(hand)) for hand in (player, dealer))
    cards = f"{_with_suits(order) if suits_count else _short(order)} {SPARE_CARDS}"
    clicks = ["Deal"] + ["Hit"] * (len(player) - 2)
    if exercise.name in _AFTER_STANDING and not rules.is_bust(player):
        clicks.append("Stand")
    extra, steps = "", f"press {', '.join(clicks)}"
    if exercise.name == "settle" and case.args[:2] != (rules.STARTING_BANKROLL, 10):
        extra, steps = f", bankroll={case.args[0]}", f"bet ${case.args[1]} and {steps}"
    line = f'    play(deck=Deck.stacked("{cards}"), using=[{exercise.name}]{extra})'
    if rules.is_bust(player) and len(dealer) > 2:
        return (
            f"To try it yourself:\n    {call}\n"
            f"The panel deals these cards too, but its dealer stops once you are bust:\n{line}"
        )
    return f"To watch it happen, run this and {steps}:\n{line}"


def _short(hand: Hand) -> str:
    return " ".join(drawing.corner(card.rank) for card in hand)


def _with_suits(hand: Hand) -> str:
    return " ".join(f"{drawing.corner(card.rank)}:{card.suit}" for card in hand)


def _exactly(value: object) -> str:
    """An argument as code, with suits only where the short form would give others."""
    if not isinstance(value, Hand | Deck):
        return repr(value)
    hand = value if isinstance(value, Hand) else Hand(value.order)
    text = _short(hand) if Hand(_short(hand)) == hand else _with_suits(hand)
    return f'{"Hand" if value is hand else "Deck.stacked"}("{text}")'


def _given(exercise: Exercise, case: Case) -> str:
    named = [pair for pair in zip(exercise.parameters, case.args, strict=True) if pair[0] != "deck"]
    if len(named) == 1 and isinstance(named[0][1], Hand | Card):
        words = f" for {spoken(named[0][1])}"
    else:
        words = " and ".join(f"{name} {spoken(value)}" for name, value in named)
        words = f" for {words}" if words else ""
    if 0 < len(case.answers) <= 6:
        words += f" when the player typed {', '.join(case.answers)}"
    return words


def _problem(exercise: Exercise, given: str, problem: Problem) -> str:
    if problem.kind == Trouble.WRONG_SIGNATURE:
        first_line = f"def {exercise.name}({', '.join(exercise.parameters)}):"
        return f"{problem.about(exercise.name)}\nIt should start like this:\n    {first_line}"
    return str(problem.about(f"{exercise.name}{f', tried{given},' if given else ''}"))


def question_note(theirs: Run, model: Run) -> str:
    """For a prompting function that passes, but whose words would spoil a transcript."""
    question = model.printed[: model.reads[0]]
    for start, end in pairwise([0, *theirs.reads]):
        if not (words := theirs.printed[start:end]).endswith(question):
            lines = transcripts.pair(words.splitlines(keepends=True)[-1] if words else "", question)
            return (
                f"\nIts question is not exact {'when it asks again' if start else 'yet'}, which "
                "will matter in the whole game. It needs a line to itself, and each · is a space."
                f"\n{lines}"
            )
    return ""


def _hands_for(name: str, case: Case) -> tuple[Hand, Hand]:
    """A player's and a dealer's hand that bring a rule's case about."""
    first = case.args[0]
    if name == "outcome":
        return first, case.args[1]
    if name == "settle":
        player, dealer = _HANDS_THAT[case.args[2]]
        return Hand(player), Hand(dealer)
    if name == "dealer_should_hit":
        return Hand("10 8"), first
    return Hand([first, Card("5")]) if name == "card_value" else first, Hand("10 7")
