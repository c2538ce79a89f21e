"""Turning what a student's program holds into the scene that the panel draws."""

from twentyone_widget.cards import Card, Hand, drawing
from twentyone_widget.checks.games import DEALER, PLAYER, HeldHand, QuestionKind, Replay, TableNow
from twentyone_widget.classic import HouseRules, rules
from twentyone_widget.panel.card_table import Scene, Seat

LAST_LINES = 6  # of what a run printed before it failed
MOST_SEATS = 6
AS_DEALT = "Your program has its own kind of card, so these are the cards as they were dealt."
IS_PAST = "Your program has let go of these hands. This is how they ended."
_ASKS = {
    QuestionKind.BET: "Place your bet.",
    QuestionKind.CARD: "Hit or stand?",
    None: "Your program has ended.",
}
_BY_THE_RULES = {"win": "you win", "lose": "you lose", "push": "it is a push"}
_TITLES = {
    DEALER: "Dealer",
    PLAYER: "You",
    DEALER + PLAYER: "You and the dealer",
    "": "Other cards",
}


def scene(table: TableNow, replay: Replay, house: HouseRules, is_stacked: bool) -> Scene:
    hands = _in_order(table.hands)
    seats = [_seat(hand, table.hidden, replay.asks is QuestionKind.CARD) for hand in hands]
    if table.in_no_hand:
        seats.append(Seat("In no hand", _drawn(table.in_no_hand, table.hidden)))
    spoken = []
    for seat, cards in zip(
        seats, [*(hand.cards for hand in hands), table.in_no_hand], strict=False
    ):
        shown = [card.rank for card in cards if card is not table.hidden]
        spoken += [f"{seat.name}: {', '.join(shown)}."] if shown else []

    detail = f"By the rules, {_BY_THE_RULES[table.outcome]}." if table.outcome else ""
    detail += "" if replay.asks else " After you change it, press Replay."
    is_as_dealt = any(not hand.name for hand in table.hands)
    return Scene(
        seats,
        headline=_ASKS.get(replay.asks) or f"It asks: {_last_line(replay)}",
        detail=detail,
        seed=None if is_stacked else replay.seed,
        score="Your program" if table.bankroll is None else f"Bankroll ${table.bankroll:.12g}",
        score_variable="" if table.bankroll is None else table.bankroll_name,
        in_play=replay.asks not in (None, QuestionKind.BET),
        caption=AS_DEALT if is_as_dealt else IS_PAST if table.is_past else "",
        footer=house.changes,
        spoken=" ".join(spoken),
    )


def failure(replay: Replay) -> str:
    """Return the error with the student's line, and what led up to it."""
    lines = [line[:200] for line in _since_the_last_answer(replay).splitlines()[-LAST_LINES:]]
    before = ["Just before, it printed:", *(f"    {line}" for line in lines)] if lines else []
    again = "and then make your move again." if replay.made else "and then press Replay."
    said = str(replay.run.error.about("Your program")) if replay.run.error else ""
    return "\n".join([said, *before, f"Fix the code, run its cell or save its file, {again}"])


def _in_order(hands: list[HeldHand]) -> list[HeldHand]:
    """The dealer's hand and yours keep their places. Any other with more cards comes after them."""
    first = []
    for owner in (DEALER, PLAYER):
        own = [hand for hand in hands if owner in hand.owners]
        own.sort(key=lambda hand: (len(hand.owners), -len(hand.cards)))
        first += [] if own and own[0] in first else own[:1] or [HeldHand("", [], owner)]
    shown = {id(card) for hand in first for card in hand.cards}
    others = [hand for hand in hands if not shown.issuperset(map(id, hand.cards))]
    return [*first, *others][:MOST_SEATS]


def _seat(hand: HeldHand, hidden: Card | None, is_your_turn: bool) -> Seat:
    cards, note = Hand(hand.cards), ""
    if cards and not any(card is hidden for card in cards):
        note = f"{'soft ' if rules.is_soft(cards) else ''}{rules.hand_value(cards)}"
        note += ", bust" if rules.is_bust(cards) else ""
    is_lit = is_your_turn and PLAYER in hand.owners
    return Seat(_TITLES[hand.owners], _drawn(hand.cards, hidden), note, is_lit, hand.name)


def _drawn(cards: list[Card], hidden: Card | None) -> tuple[str, ...]:
    return tuple(
        drawing.back() if card is hidden else drawing.face(card.rank, card.suit) for card in cards
    )


def _since_the_last_answer(replay: Replay) -> str:
    return replay.run.printed[replay.answered_at[-1][1] if replay.answered_at else 0 :]


def _last_line(replay: Replay) -> str:
    lines = _since_the_last_answer(replay).strip().splitlines()
    return lines[-1][-120:] if lines else "for an answer, and has printed no question."
