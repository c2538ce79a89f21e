"""What the player sees of a student's program: the cards in its variables, and any error."""

from twentyone_widget.cards import Card, Hand, drawing
from twentyone_widget.checks.games import DEALER, PLAYER, HeldHand, QuestionKind, Replay, ShownTable
from twentyone_widget.classic import HouseRules, rules
from twentyone_widget.panel.card_table import Scene, Seat

LINES_BEFORE_AN_ERROR = 6  # how much of the program's output is quoted with an error
MAX_SEATS = 6
AS_DEALT = "Your program has its own kind of card, so these are the cards as they were dealt."
HANDS_ARE_GONE = "Your program no longer has these hands. This is how they ended."
_HEADLINES = {
    QuestionKind.BET: "Place your bet.",
    QuestionKind.CARD: "Hit or stand?",
    None: "Your program has ended.",
}
_OUTCOMES = {"win": "you win", "lose": "you lose", "push": "it is a push"}
_SEAT_NAMES = {
    DEALER: "Dealer",
    PLAYER: "You",
    DEALER + PLAYER: "You and the dealer",
    "": "Other cards",
}


def scene(table: ShownTable, replay: Replay, house: HouseRules, is_stacked: bool) -> Scene:
    """Return the scene at the point where the replay stopped."""
    seats = []
    spoken = []
    for hand in _hands_to_show(table.hands):
        seats.append(_seat(hand, table.hidden, replay.asks is QuestionKind.CARD))
        spoken.append(_spoken(seats[-1].name, hand.cards, table.hidden))
    if table.in_no_hand:
        seats.append(Seat("In no hand", _draw_cards(table.in_no_hand, table.hidden)))
        spoken.append(_spoken(seats[-1].name, table.in_no_hand, table.hidden))

    detail = f"The rules say that {_OUTCOMES[table.outcome]}." if table.outcome else ""
    if not replay.asks:
        detail += " After you change your code, press Replay."

    caption = ""
    if any(not hand.name for hand in table.hands):
        caption = AS_DEALT
    elif table.is_past:
        caption = HANDS_ARE_GONE

    return Scene(
        seats,
        headline=_headline(replay),
        detail=detail,
        seed=None if is_stacked else replay.seed,
        score="Your program" if table.bankroll is None else f"Bankroll ${table.bankroll:.12g}",
        score_variable="" if table.bankroll is None else table.bankroll_name,
        in_play=replay.asks not in (None, QuestionKind.BET),
        caption=caption,
        footer=house.changes,
        spoken=" ".join(filter(None, spoken)),
    )


def failure_message(replay: Replay) -> str:
    """Return the replay's error, what the program printed just before, and what to do next.

    Return "" if there was no error.
    """
    if not replay.run.error:
        return ""
    lines = [str(replay.run.error.about("Your program"))]
    printed = _printed_since_last_answer(replay).splitlines()[-LINES_BEFORE_AN_ERROR:]
    if printed:
        lines.append("Just before that, your program printed:")
        lines += [f"    {line[:200]}" for line in printed]
    next_step = "make your move again" if replay.moves_made else "press Replay"
    lines.append(f"Fix the code, and run its cell or save its file. Then {next_step}.")
    return "\n".join(lines)


def _headline(replay: Replay) -> str:
    """Return our words for a question that has its own buttons, or else the program's words."""
    if replay.asks in _HEADLINES:
        return _HEADLINES[replay.asks]
    printed = _printed_since_last_answer(replay).strip().splitlines()
    if not printed:
        return "Your program is waiting for an answer, but it printed no question."
    return f"Your program asks: {printed[-1][-120:]}"


def _hands_to_show(hands: list[HeldHand]) -> list[HeldHand]:
    """Return the dealer's hand, the player's hand, and then any hand that holds other cards.

    Several collections may hold one owner's cards. We prefer one that holds no other owner's cards,
    and then the longest.
    """
    main_hands = []
    for owner in (DEALER, PLAYER):
        best = min(
            (hand for hand in hands if owner in hand.owners),
            key=lambda hand: (len(hand.owners), -len(hand.cards)),
            default=HeldHand("", [], owner),
        )
        if best not in main_hands:
            main_hands.append(best)
    shown_ids = {id(card) for hand in main_hands for card in hand.cards}
    other_hands = [hand for hand in hands if not shown_ids.issuperset(map(id, hand.cards))]
    return [*main_hands, *other_hands][:MAX_SEATS]


def _seat(hand: HeldHand, hidden: Card | None, is_players_turn: bool) -> Seat:
    cards = Hand(hand.cards)
    note = ""
    if cards and not any(card is hidden for card in cards):
        total = rules.hand_value(cards)
        note = f"soft {total}" if rules.is_soft(cards) else str(total)
        if rules.is_bust(cards):
            note += ", bust"
    is_lit = is_players_turn and PLAYER in hand.owners
    return Seat(_SEAT_NAMES[hand.owners], _draw_cards(hand.cards, hidden), note, is_lit, hand.name)


def _draw_cards(cards: list[Card], hidden: Card | None) -> tuple[str, ...]:
    return tuple(
        drawing.back() if card is hidden else drawing.face(card.rank, card.suit) for card in cards
    )


def _spoken(seat_name: str, cards: list[Card], hidden: Card | None) -> str:
    """Return a seat's face-up cards for a screen reader, such as "You: 2, King."."""
    ranks = [card.rank for card in cards if card is not hidden]
    return f"{seat_name}: {', '.join(ranks)}." if ranks else ""


def _printed_since_last_answer(replay: Replay) -> str:
    if not replay.answered_at:
        return replay.run.printed
    _hand_number, position = replay.answered_at[-1]
    return replay.run.printed[position:]
