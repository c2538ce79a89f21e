"""What the player sees of a classic game.

The cards come only from the game's events, which never hold the dealer's hidden card.
"""

from twentyone_widget.cards import Hand, drawing
from twentyone_widget.classic import Game, HouseRules, rules, transcript
from twentyone_widget.classic import events as ev
from twentyone_widget.panel.card_table import Scene, Seat, bankroll_svg
from twentyone_widget.support.display.assets import with_code

CHART_HANDS = 50
_HEADLINES = {"win": "You win ${bet}.", "lose": "You lose ${bet}.", "push": "Push."}


def scene(game: Game, show_values: bool) -> Scene:
    """Return the scene of the latest hand. `show_values` adds what each card is worth."""
    player: ev.Seen | None = None
    dealer: ev.Seen | None = None
    bet = 0
    is_bust = False
    headline = "Place your bet."
    detail = "Then press Deal."
    for event in game.events.since_last(ev.Dealt):
        match event:
            case ev.Dealt(bet, player, dealer, is_bust):  # this pattern sets the four variables
                headline = "Hit or stand?"
                detail = f"Your bet is ${bet}."
            case ev.Hit():
                player = event.player
                is_bust = event.bust
            case ev.Revealed() | ev.DealerDrew():
                dealer = event.dealer
            case ev.Settled(result, bankroll) if player and dealer:
                headline = _HEADLINES[result].format(bet=bet)
                detail = _reason(result, player.total, dealer.total, is_bust, game.rules)
                bankroll_before = game.last_bankrolls(2)[0]
                if bankroll != rules.settle(bankroll_before, bet, result):
                    detail += f" Your `settle` made the bankroll ${bankroll}."
                if rules.is_broke(bankroll):
                    detail += f" {transcript.BROKE} Press New game to start again."
            case ev.Quit():
                headline = f"You leave with ${game.bankroll}."
                detail = "Thanks for playing."

    seats = [Seat("Dealer"), Seat("You")]
    spoken = ""
    if player and dealer:
        dealer_note = _note(dealer, dealer.total > rules.LIMIT, show_values)
        player_note = _note(player, is_bust, show_values)
        seats = [
            Seat("Dealer", _draw_cards(dealer), dealer_note),
            Seat("You", _draw_cards(player), player_note, is_lit=game.can_hit),
        ]
        spoken = f"You: {_ranks(player)}; {player_note}. Dealer: {_ranks(dealer)}; {dealer_note}."
    return Scene(
        seats,
        headline,
        with_code(detail),
        seed=game.seed,
        score=f"Bankroll ${game.bankroll}",
        in_play=game.can_hit,
        chart=bankroll_svg(game.last_bankrolls(CHART_HANDS + 1)),
        footer=game.rules.changes,
        spoken=spoken,
    )


def _draw_cards(hand: ev.Seen) -> tuple[str, ...]:
    """Return each card as SVG. A hand that shows only one card also has a face-down card."""
    faces = tuple(drawing.face(card.rank, card.suit) for card in hand.cards)
    return faces if len(faces) > 1 else (*faces, drawing.back())


def _ranks(hand: ev.Seen) -> str:
    return ", ".join(card.rank for card in hand.cards)


def _note(hand: ev.Seen, is_bust: bool, show_values: bool) -> str:
    """Return the note beside a seat's name, such as "soft 18", "23, bust" or "showing 9"."""
    cards = Hand(hand.cards)
    # A student's function may have given a wrong total, and we do not call that total soft.
    is_soft = rules.is_soft(cards) and hand.total == rules.hand_value(cards)
    if len(cards) == 1:
        note = "showing an ace" if is_soft else f"showing {hand.total}"
    else:
        note = f"soft {hand.total}" if is_soft else str(hand.total)
        if is_bust:
            note += ", bust"
    if show_values:
        note += f" (cards: {' + '.join(map(str, hand.values))})"
    return note


def _reason(result: str, player: int, dealer: int, is_bust: bool, house: HouseRules) -> str:
    """Return why these two totals give this result. A student's function may get it wrong."""
    if result == "lose" and is_bust:
        return f"You went bust with {player}."
    if result == "win" and player <= rules.LIMIT < dealer:
        return f"The dealer went bust with {dealer}."
    if result == "win" and dealer < player <= rules.LIMIT:
        return f"Your {player} beats the dealer's {dealer}."
    if result == "lose" and player < dealer <= rules.LIMIT:
        return f"The dealer's {dealer} beats your {player}."
    if result == "lose" and player == dealer and house.ties == "dealer":
        return f"You both have {player}, and ties go to the dealer."
    if result == "push" and player == dealer:
        return f"You both have {player}, so you keep your bet."
    return f"That result does not fit your {player} and the dealer's {dealer}. See the calls below."
