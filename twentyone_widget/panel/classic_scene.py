"""What the player sees of a classic game, worked out from its events alone."""

from twentyone_widget.cards import Hand, drawing
from twentyone_widget.classic import Game, HouseRules, rules, transcript
from twentyone_widget.classic import events as ev
from twentyone_widget.panel.card_table import Scene, Seat, chart

CHART_HANDS = 50


def scene(game: Game, show_values: bool) -> Scene:
    player: ev.Seen | None = None
    dealer: ev.Seen | None = None
    bet, bust, headline, detail = 0, False, "Place your bet.", "Then press Deal."
    for event in game.events.since_last(ev.Dealt):
        match event:
            case ev.Dealt(bet, player, dealer, bust):
                headline, detail = "Hit or stand?", f"Your bet is ${bet}."
            case ev.Hit():
                player, bust = event.player, event.bust
            case ev.Revealed() | ev.DealerDrew():
                dealer = event.dealer
            case ev.Settled(result, bankroll) if player and dealer:
                headline = _headline(result, bet)
                detail = _reason(result, player, dealer, bust, game.rules)
                if bankroll != rules.settle(game.last_bankrolls(2)[0], bet, result):
                    detail += f" Your settle made the bankroll ${bankroll}."
                if rules.is_broke(bankroll):
                    detail += f" {transcript.BROKE} Press New game to start again."
            case ev.Quit():
                headline, detail = f"You leave with ${game.bankroll}.", "Thanks for playing."
    seats, spoken = [Seat("Dealer"), Seat("You")], ""
    if player and dealer:
        seats = [
            Seat("Dealer", _cards(dealer), _note(dealer, dealer.total > rules.LIMIT, show_values)),
            Seat("You", _cards(player), _note(player, bust, show_values), lit=game.can_hit),
        ]
        spoken = (
            f"You: {_ranks(player)}; {seats[1].note}. Dealer: {_ranks(dealer)}; {seats[0].note}."
        )
    course = chart(game.last_bankrolls(CHART_HANDS + 1))
    score = f"Bankroll ${game.bankroll}"
    return Scene(
        seats, headline, detail, game.seed, score, game.can_hit, course, game.rules.changes, spoken
    )


def _cards(hand: ev.Seen) -> tuple[str, ...]:
    faces = tuple(drawing.face(card.rank, card.suit) for card in hand.cards)
    return faces if len(faces) > 1 else (*faces, drawing.back())


def _ranks(hand: ev.Seen) -> str:
    return ", ".join(card.rank for card in hand.cards)


def _note(hand: ev.Seen, bust: bool, show_values: bool) -> str:
    cards = Hand(hand.cards)
    soft = rules.is_soft(cards) and hand.total == rules.hand_value(cards)
    note = f"{'soft ' if soft else ''}{hand.total}{', bust' if bust else ''}"
    if len(cards) == 1:
        note = "showing an ace" if soft else f"showing {hand.total}"
    return f"{note} (cards: {' + '.join(map(str, hand.values))})" if show_values else note


def _headline(result: str, bet: int) -> str:
    return {"win": f"You win ${bet}.", "lose": f"You lose ${bet}.", "push": "Push."}[result]


def _reason(result: str, player: ev.Seen, dealer: ev.Seen, bust: bool, house: HouseRules) -> str:
    mine, theirs = player.total, dealer.total
    if result == "lose" and bust:
        return f"You went bust with {mine}."
    if result == "win" and mine <= rules.LIMIT < theirs:
        return f"The dealer went bust with {theirs}."
    if result == "win" and theirs < mine <= rules.LIMIT:
        return f"Your {mine} beats the dealer's {theirs}."
    if result == "lose" and mine < theirs <= rules.LIMIT:
        return f"The dealer's {theirs} beats your {mine}."
    if result == "lose" and mine == theirs and house.ties == "dealer":
        return f"You both have {mine}, and ties go to the dealer."
    if result == "push" and mine == theirs:
        return f"You both have {mine}, so you keep your bet."
    return f"That does not fit {mine} against {theirs}: look at the calls below."
