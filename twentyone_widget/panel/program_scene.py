"""What the player sees of their own program's game, worked out from a replay alone."""

from twentyone_widget.cards import Hand, drawing
from twentyone_widget.checks.games import DEALER, PLAYER, Commentator, Kind, Replay
from twentyone_widget.classic import rules
from twentyone_widget.panel.felt import Scene, Seat
from twentyone_widget.support.display.assets import render

LAST_LINES = 6  # of what a run printed before it failed
_ASKS = {Kind.BET: "Place your bet.", Kind.CARD: "Hit or stand?", None: "Your program has ended."}
_BY_THE_RULES = {"win": "you win", "lose": "you lose", "push": "it is a push"}


def scene(commentator: Commentator, replay: Replay, is_stacked: bool) -> Scene:
    seats, detail, spoken = [Seat("Dealer"), Seat("You")], "", ""
    number = commentator.on_the_table(replay)
    if number is not None:
        hand, is_over = replay.hands[number], commentator.is_over(replay, number)
        player, dealer = Hand(hand.held_by(PLAYER)), Hand(hand.held_by(DEALER))
        is_hidden = replay.asks is Kind.CARD or not (is_over or hand.stood or rules.is_bust(player))
        secret = commentator.secret_cards[-1:] if is_hidden else []
        seats = [
            _seat("Dealer", dealer, secret),
            _seat("You", player, [], replay.asks is Kind.CARD),
        ]
        shown = [card.rank for place, card in enumerate(dealer) if place not in secret]
        spoken = f"You: {', '.join(card.rank for card in player)}. Dealer: {', '.join(shown)}."
        if is_over and hand.opening is not None and not commentator.has_faults(hand):
            detail = f"By the rules, {_BY_THE_RULES[commentator.outcome(hand)]}."
    if replay.asks is None:
        detail += " After you change it, press Replay."
    headline = _ASKS.get(replay.asks) or f"It asks: {_last_line(replay)}"
    bankroll = commentator.bankroll(replay)
    score = "Your program" if bankroll is None else f"Bankroll ${bankroll:.12g}"
    seed, in_play = None if is_stacked else replay.seed, replay.asks not in (None, Kind.BET)
    return Scene(
        seats, headline, detail, seed, score, in_play, "", commentator.house.changes, spoken
    )


def failure(replay: Replay) -> str:
    """The error with the student's line, and what led up to it."""
    error = replay.run.error
    start = replay.answered_at[-1][1] if replay.answered_at else 0
    lines = [line[:200] for line in replay.text(start).splitlines()[-LAST_LINES:]]
    before = ["Just before, it printed:", *(f"    {line}" for line in lines)] if lines else []
    kept = "The game is as it was. Mend the code, run its cell or save its file, and press again."
    said = str(error.about("Your program")) if error else ""
    return "\n".join([said, *before, kept if replay.moves else "Mend it, and press Replay."])


def remarks(departures: list[str], news: str, obstacle: str) -> str:
    return render("panel/program_notes.html", departures=departures, news=news, obstacle=obstacle)


def _seat(name: str, cards: Hand, secret: list[int], lit: bool = False) -> Seat:
    faces = [drawing.face(card.rank, card.suit) for card in cards]
    drawn = tuple(drawing.back() if place in secret else face for place, face in enumerate(faces))
    is_whole = cards and not any(place < len(cards) for place in secret)
    soft, bust = "soft " * rules.is_soft(cards), ", bust" * rules.is_bust(cards)
    return Seat(name, drawn, f"{soft}{rules.hand_value(cards)}{bust}" if is_whole else "", lit)


def _last_line(replay: Replay) -> str:
    lines = replay.text(replay.answered_at[-1][1] if replay.answered_at else 0).strip().splitlines()
    return lines[-1][-120:] if lines else "for an answer, and has printed no question."
