"""What the person sees of the table game. Cards come from its events, which hold no secret."""

from twentyone_widget.cards import drawing
from twentyone_widget.panel.card_table import Scene, Seat
from twentyone_widget.table import Game, rules, transcript
from twentyone_widget.table import events as ev


def scene(game: Game) -> Scene:
    events = game.events.since_last(ev.Began)
    end = events[-1] if events and isinstance(events[-1], ev.Ended) else None
    spoken = " ".join(f"{line.rstrip('.')}." for line in _latest_moves(game, events))
    if end:
        seats = [_revealed(end, seat) for seat in range(len(end.names))]
        headline, detail = transcript.result(end), transcript.totals(end)
    else:
        seats = [_in_play(name, events, name == game.turn) for name in game.wins]
        headline, detail = _prompt(game)
    in_play = not game.can_deal
    score = f"Round {game.rounds + (0 if end else 1)}"
    tally = transcript.tally(game.wins, game.rounds) if game.rounds else "No round is finished yet."
    return Scene(seats, headline, detail, game.seed, score, in_play, spoken=spoken, footer=tally)


def _prompt(game: Game) -> tuple[str, str]:
    if game.can_deal:
        return "Closest to 21 wins.", "Press Deal to start."
    if game.can_take:
        return "Take or pass?", f"You have {game.own_total}. A pass is final."
    return f"It is {game.turn}'s turn.", ""


def _latest_moves(game: Game, events: list[ev.Event]) -> list[str]:
    moves = [event for event in events if isinstance(event, ev.Took | ev.Passed)]
    return transcript.printed(moves[-len(game.wins) if game.person else -1 :]).splitlines()


def _in_play(name: str, events: list[ev.Event], to_play: bool) -> Seat:
    taken = [event for event in events if isinstance(event, ev.Took) and event.name == name]
    if not taken:
        return Seat(name)
    cards = tuple(
        drawing.number(took.card, took.hidden) if took.card else drawing.back() for took in taken
    )
    total = sum(took.card or 0 for took in taken)
    notes = [f"showing {total}"] if taken[0].card is None else _total(total)
    if ev.Passed(name) in events:
        notes.append("passed")
    if to_play:
        notes.append("to play")
    return Seat(name, cards, ", ".join(notes), to_play)


def _revealed(end: ev.Ended, seat: int) -> Seat:
    cards = tuple(drawing.number(card, place == 0) for place, card in enumerate(end.hands[seat]))
    won = rules.winner(end.totals) == seat
    notes = _total(end.totals[seat]) + (["winner"] if won else [])
    return Seat(end.names[seat], cards, ", ".join(notes), won)


def _total(total: int) -> list[str]:
    return [str(total), "bust"] if rules.is_bust(total) else [str(total)]
