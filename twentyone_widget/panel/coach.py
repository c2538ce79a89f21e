"""The coach's words. They come from the game's events, so from nothing that is hidden."""

from twentyone_widget.classic import Game
from twentyone_widget.classic import events as ev
from twentyone_widget.panel.felt import since_last


def advice(game: Game) -> list[str]:
    """What the last choice in this hand cost, and the odds of the next."""
    try:  # NumPy loads here, so that a game without the coach never needs it
        from twentyone_widget.strategy.exact import odds
    except ImportError:
        return ["I need NumPy. Run %pip install numpy in a cell, then switch me on again."]

    dealt, *later = since_last(ev.Dealt, game._events)
    if not isinstance(dealt, ev.Dealt):
        return ["Deal, and I will give you the odds of each move."]
    hands = [dealt.player, *(event.player for event in later if isinstance(event, ev.Hit))]
    upcard, stood = dealt.dealer.cards[0], ev.Stood() in later
    lines = []
    try:
        if stood or len(hands) > 1:
            hand, move = (hands[-1], "stand") if stood else (hands[-2], "hit")
            then = odds(hand.cards, upcard)
            cost = 0 if move == then.best else abs(then.hit - then.stand)
            lines.append(f"Your {move} on {hand.total} {_cost(cost, dealt.bet)}.")
        if game.can_hit:
            now = odds(hands[-1].cards, upcard)
            lines.append(
                f"The better move is to {now.best}. On average, for each $1 bet, "
                f"standing {_cents(now.stand)} and hitting {_cents(now.hit)}. "
                f"The chance that the next card busts you is {now.bust:.0%}."
            )
    except ValueError as reason:  # a stacked deck, or a student's own rules, can get here
        lines.append(f"I have no odds for this. {reason}")
    return lines


def _cost(cost: float, bet: int) -> str:
    if not cost:
        return "was the better move, so it cost nothing"
    if cost < 0.0005:
        return "was the worse move, but by under 0.1¢ for each $1"
    return f"cost {100 * cost:.1f}¢ for each $1 on average, or ${cost * bet:,.2f} of this bet"


def _cents(value: float) -> str:
    return f"{'wins' if value >= 0 else 'loses'} {abs(100 * value):.1f}¢"
