"""What the person sees of the table game.

The cards come only from the game's events, which hold no card that the person may not see.
"""

from twentyone_widget.cards import drawing
from twentyone_widget.panel.card_table import Scene, Seat
from twentyone_widget.table import Game, rules, transcript
from twentyone_widget.table import events as ev


def scene(game: Game) -> Scene:
    """Return the scene of the latest round."""
    events = game.events.since_last(ev.Began)
    if events and isinstance(end := events[-1], ev.Ended):
        seats = [_finished_seat(end, seat_number) for seat_number in range(len(end.names))]
        headline = transcript.result(end)
        detail = transcript.totals(end)
        round_number = game.rounds
    else:
        seats = [_seat_in_play(name, events, name == game.turn) for name in game.wins]
        headline, detail = _prompt(game)
        round_number = game.rounds + 1
    tally = transcript.tally(game.wins, game.rounds) if game.rounds else "No round is finished yet."
    return Scene(
        seats,
        headline,
        detail,
        seed=game.seed,
        score=f"Round {round_number}",
        in_play=not game.can_deal,
        spoken=_latest_moves(game, events),
        footer=tally,
    )


def _prompt(game: Game) -> tuple[str, str]:
    """Return the headline and the detail for a round that has not ended."""
    if game.can_deal:
        return "Closest to 21 wins.", "Press Deal to start."
    if game.can_take:
        return "Take or pass?", f"You have {game.own_total}. After you pass, you get no more turns."
    return f"It is {game.turn}'s turn.", ""


def _latest_moves(game: Game, events: list[ev.Event]) -> str:
    """Return the last moves as sentences: one for each seat, or only one for a watcher."""
    moves = [event for event in events if isinstance(event, ev.Took | ev.Passed)]
    count = len(game.wins) if game.person else 1
    lines = transcript.printed(moves[-count:]).splitlines()
    return " ".join(f"{line.rstrip('.')}." for line in lines)


def _seat_in_play(name: str, events: list[ev.Event], has_the_turn: bool) -> Seat:
    takes = [event for event in events if isinstance(event, ev.Took) and event.name == name]
    if not takes:
        return Seat(name)
    cards = tuple(
        drawing.number(take.card, take.hidden) if take.card else drawing.back() for take in takes
    )
    total = sum(take.card or 0 for take in takes)
    note = f"showing {total}" if takes[0].card is None else _total_note(total)
    if ev.Passed(name) in events:
        note += ", passed"
    if has_the_turn:
        note += ", to play"
    return Seat(name, cards, note, is_lit=has_the_turn)


def _finished_seat(end: ev.Ended, seat_number: int) -> Seat:
    """Return a seat at the end of the round, with its hidden first card turned up."""
    hand = end.hands[seat_number]
    cards = tuple(drawing.number(card, place == 0) for place, card in enumerate(hand))
    note = _total_note(end.totals[seat_number])
    has_won = rules.winner(end.totals) == seat_number
    if has_won:
        note += ", winner"
    return Seat(end.names[seat_number], cards, note, is_lit=has_won)


def _total_note(total: int) -> str:
    return f"{total}, bust" if rules.is_bust(total) else str(total)
