"""What the player sees of a classic game, worked out from its events alone."""

from twentyone_widget.cards import Hand, drawing
from twentyone_widget.classic import Game, rules, transcript
from twentyone_widget.classic import events as ev
from twentyone_widget.panel.felt import Scene, Seat, chart, since_last

CHART_HANDS = 50


def scene(game: Game) -> Scene:
    player = dealer = None
    bet, headline, detail = 0, "Place your bet.", "Then press Deal."
    for event in since_last(ev.Dealt, game._events):
        match event:
            case ev.Dealt():
                bet, player, dealer = event.bet, event.player, event.dealer
                headline, detail = "Hit or stand?", f"Your bet is ${bet}."
            case ev.Hit():
                player = event.player
            case ev.Revealed() | ev.DealerDrew():
                dealer = event.dealer
            case ev.Settled() if player and dealer:
                headline = _headline(event.result, bet)
                detail = _reason(event.result, player, dealer)
                if rules.is_broke(event.bankroll):
                    detail += f" {transcript.BROKE}"
            case ev.Quit():
                headline, detail = f"You leave with ${game.bankroll}.", "Thanks for playing."
    seats = [_seat("Dealer", dealer), _seat("You", player, lit=game.can_hit)]
    spoken = f"You have {_spoken(player)}. Dealer: {_spoken(dealer)}." if player and dealer else ""
    course = chart(game._bankrolls[-CHART_HANDS - 1 :])
    return Scene(
        seats, headline, detail, game.seed, f"Bankroll ${game.bankroll}", course, spoken=spoken
    )


def _seat(name: str, hand: ev.Seen | None, lit: bool = False) -> Seat:
    if hand is None:
        return Seat(name)
    cards = tuple(drawing.face(card.rank, card.suit) for card in hand.cards)
    if len(cards) == 1:
        return Seat(name, (*cards, drawing.back()), f"showing {_total(hand)}")
    return Seat(name, cards, _total(hand), lit)


def _total(hand: ev.Seen) -> str:
    if hand.total > rules.LIMIT:
        return f"{hand.total}, bust"
    return f"soft {hand.total}" if rules.is_soft(Hand(hand.cards)) else str(hand.total)


def _spoken(hand: ev.Seen) -> str:
    return f"{', '.join(card.rank for card in hand.cards)}, total {_total(hand)}"


def _headline(result: str, bet: int) -> str:
    return {"win": f"You win ${bet}.", "lose": f"You lose ${bet}.", "push": "Push."}[result]


def _reason(result: str, player: ev.Seen, dealer: ev.Seen) -> str:
    if player.total > rules.LIMIT:
        return f"You went bust with {player.total}."
    if dealer.total > rules.LIMIT:
        return f"The dealer went bust with {dealer.total}."
    if result == "win":
        return f"Your {player.total} beats the dealer's {dealer.total}."
    if result == "lose":
        return f"The dealer's {dealer.total} beats your {player.total}."
    return f"You both have {player.total}, so you keep your bet."
