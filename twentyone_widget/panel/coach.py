"""The coach's words. They come from the game's events, so from nothing that is hidden."""

from twentyone_widget.cards import Hand
from twentyone_widget.classic import Game, rules
from twentyone_widget.classic import events as ev

ONLY_AVERAGES = "That compares the two moves, and is not about how this one hand ended."


def advice(game: Game) -> list[str]:
    """How the last choice in this hand compares with the other move, and the odds of the next."""
    try:  # NumPy loads here, so that a game without the coach never needs it
        from twentyone_widget.strategy.exact import odds_under
    except ImportError:
        return ["I need NumPy, and this Python does not have it."]

    dealt, *later = game.events.since_last(ev.Dealt)
    if not isinstance(dealt, ev.Dealt):
        return ["Deal, and I will give you the odds of each move."]
    hands = [dealt.player, *(event.player for event in later if isinstance(event, ev.Hit))]
    upcard, stood = dealt.dealer.cards[0], ev.Stood() in later
    lines = []
    try:
        if stood or len(hands) > 1:
            hand, move = (hands[-1], "stand") if stood else (hands[-2], "hit")
            then = odds_under(game.rules, hand.cards, upcard)
            verdict = "better" if move == then.best else "worse"
            total = f"soft {hand.total}" if rules.is_soft(Hand(hand.cards)) else hand.total
            lines.append(f"Your {move} on {total} was the {verdict} move on average.")
            if not game.can_hit:
                lines[0] += f" {_averages(then.stand, then.hit)} {ONLY_AVERAGES}"
        if game.can_hit:
            now = odds_under(game.rules, hands[-1].cards, upcard)
            lines.append(
                f"The better move is to {now.best}. {_averages(now.stand, now.hit)} "
                f"The chance that the next card busts you is {now.bust:.0%}."
            )
    except ValueError as reason:  # a stacked deck, or a student's own rules, can get here
        lines.append(f"I have no odds for this. {reason}")
    return lines


def _averages(stand: float, hit: float) -> str:
    return (
        f"Over many such hands, for each $1 bet, standing {_cents(stand)} "
        f"and hitting {_cents(hit)}."
    )


def _cents(value: float) -> str:
    return f"{'wins' if value >= 0 else 'loses'} {abs(100 * value):.1f}¢"
