"""The coach, which compares hitting with standing.

The coach reads only the game's events, so it cannot know the dealer's hidden card.
"""

from twentyone_widget.cards import Hand
from twentyone_widget.classic import Game, rules
from twentyone_widget.classic import events as ev

ONLY_AVERAGES = "That compares the two moves, and is not about how this one hand ended."


def advice(game: Game) -> list[str]:
    """Return a line on the player's last move in this hand, and a line on the next move."""
    try:  # This import loads NumPy, which a game without the coach does not need.
        from twentyone_widget.strategy.exact import odds_under
    except ImportError:
        return ["I need the NumPy library, and it is not installed here."]

    dealt, *later_events = game.events.since_last(ev.Dealt)
    if not isinstance(dealt, ev.Dealt):
        return ["Press Deal, and I will tell you which move is better."]
    upcard = dealt.dealer.cards[0]
    hand = dealt.player
    last_move = None  # the move, and the hand that the player had when they chose it
    for event in later_events:
        if isinstance(event, ev.Hit):
            last_move = "hit", hand
            hand = event.player
        elif isinstance(event, ev.Stood):
            last_move = "stand", hand

    lines = []
    try:
        if last_move:
            move, old_hand = last_move
            odds = odds_under(game.rules, old_hand.cards, upcard)
            quality = "better" if move == odds.best else "worse"
            soft = "soft " if rules.is_soft(Hand(old_hand.cards)) else ""
            line = f"Your {move} on {soft}{old_hand.total} was the {quality} move on average."
            if not game.can_hit:
                line += f" {_averages(odds.stand, odds.hit)} {ONLY_AVERAGES}"
            lines.append(line)
        if game.can_hit:
            odds = odds_under(game.rules, hand.cards, upcard)
            lines.append(
                f"The better move is to {odds.best}. {_averages(odds.stand, odds.hit)} "
                f"Your chance to go bust on the next card is {odds.bust:.0%}."
            )
    except ValueError as error:  # A stacked deck or a student's function can make impossible hands.
        lines.append(f"I cannot compare the moves for this hand. {error}")
    return lines


def _averages(stand: float, hit: float) -> str:
    return (
        f"Over many such hands, for each $1 bet, standing {_wins_or_loses(stand)} "
        f"and hitting {_wins_or_loses(hit)}."
    )


def _wins_or_loses(dollars: float) -> str:
    """Return an average result in words. For example, -0.58 is "loses 58.0¢"."""
    verb = "wins" if dollars >= 0 else "loses"
    return f"{verb} {abs(100 * dollars):.1f}¢"
