"""The classic game in words. The assignment fixes every line, down to its last space."""

from collections.abc import Iterable

from twentyone_widget.cards import Hand
from twentyone_widget.classic import events as ev
from twentyone_widget.classic.rules import is_broke

WELCOME = "Let's play twenty-one."
BET_QUESTION = "You have ${}. How much do you want to bet? Bet 0 to quit."
DEALT = "You have: {}\nThe dealer is showing: {}"
CARD_QUESTION = "Do you want another card?[y/n]"
HIT = "Your hand is now: {}"
REVEALED = "Dealer has: {}"
DEALER_DREW = "Dealer takes another card.\nDealer now has: {}"
RESULTS = {"win": "You win.", "lose": "Better luck next time.", "push": "That's a push."}
BROKE = "You are out of money."


def printed(events: Iterable[ev.Event]) -> str:
    """Return what the console prints for these events."""
    return "".join(f"{line}\n" for event in events for line in _lines(event))


def typed(events: Iterable[ev.Event]) -> str:
    """Return what a player types into the console to cause these events."""
    return "".join(f"{answer}\n" for answer in map(_answer, events) if answer)


def _lines(event: ev.Event) -> list[str]:
    match event:
        case ev.Started(bankroll):
            return [WELCOME, BET_QUESTION.format(bankroll)]
        case ev.Dealt(_, player, dealer, bust):
            dealt = DEALT.format(Hand(player.cards), Hand(dealer.cards).show_one())
            return [dealt] + ([] if bust else [CARD_QUESTION])
        case ev.Hit(player, bust):
            return [HIT.format(Hand(player.cards))] + ([] if bust else [CARD_QUESTION])
        case ev.Revealed(dealer):
            return [REVEALED.format(Hand(dealer.cards))]
        case ev.DealerDrew(dealer):
            return [DEALER_DREW.format(Hand(dealer.cards))]
        case ev.Settled(result, bankroll):
            return [RESULTS[result], BROKE if is_broke(bankroll) else BET_QUESTION.format(bankroll)]
    return []


def _answer(event: ev.Event) -> str:
    match event:
        case ev.Dealt(bet):
            return str(bet)
        case ev.Hit():
            return "y"
        case ev.Stood():
            return "n"
        case ev.Quit():
            return "0"
    return ""
