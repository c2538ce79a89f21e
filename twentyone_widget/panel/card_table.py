"""Drawing the card table, which every game's panel shows.

A game describes the table as a `Scene`. `live_html` draws a scene for a running panel, at any
width. `still_svg` draws it as one picture, which is saved with the notebook.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from twentyone_widget.cards import drawing
from twentyone_widget.support.display.assets import render

GREEN = "#14573a"
CREAM = "#fffefa"
GOLD = "#ffd76a"


@dataclass(frozen=True)
class Seat:
    """One player's place at the table."""

    name: str
    cards: tuple[str, ...] = ()  # each card is already drawn, as SVG
    note: str = ""  # beside the name, such as "soft 18"
    is_lit: bool = False  # the seat gets a gold frame, on its turn or when it has won
    variable: str = ""  # in a student's program, the variable that holds these cards


@dataclass(frozen=True)
class Scene:
    """All that the player may see. A hidden card is already drawn face down here."""

    seats: Sequence[Seat]
    headline: str  # the bold start of the status line, such as "Hit or stand?"
    detail: str  # the rest of the status line
    seed: int | None
    score: str  # in the top left corner, such as "Bankroll $100" or "Round 2"
    in_play: bool  # whether a hand or a round is waiting for a move
    chart: str = ""  # an SVG, beside the score
    footer: str = ""
    spoken: str = ""  # the cards in words, for a screen reader
    score_variable: str = ""  # in a student's program, the variable that holds the bankroll
    caption: str | None = None  # says where the cards come from. Even "" keeps a line free for it

    @property
    def seed_label(self) -> str:
        return "stacked cards" if self.seed is None else f"seed {self.seed}"


def live_html(scene: Scene, cards_before: Sequence[Sequence[str]]) -> str:
    """Return the table as HTML. The cards that are new in each seat slide in, one by one."""
    new_cards = []  # the number of each card's seat, and the card's place in that seat
    for seat_number, (seat, old_cards) in enumerate(zip(scene.seats, cards_before, strict=False)):
        for place, card in enumerate(seat.cards):
            if place >= len(old_cards) or old_cards[place] != card:
                new_cards.append((seat_number, place))
    return render("panel/card_table.html", scene=scene, new_cards=new_cards)


def still_svg(scene: Scene, caption: str) -> str:
    """Return the table as an SVG, which needs no style sheet and no kernel."""
    rows = (len(scene.seats) + 1) // 2  # a row has two seats
    width = 560
    height = 120 + 130 * rows
    shapes = f'<rect width="{width}" height="{height}" rx="14" fill="{GREEN}"/>'
    shapes += drawing.text(scene.score, 20, 30, 16, GOLD, "start")
    shapes += drawing.text(scene.seed_label, width - 20, 30, 12, CREAM, "end")
    for seat_number, seat in enumerate(scene.seats):
        row, column = divmod(seat_number, 2)
        shapes += drawing.moved(_still_seat(seat), 20 + 270 * column, 66 + 130 * row)
    shapes += drawing.text(scene.headline, 20, height - 48, 16, GOLD, "start")
    shapes += drawing.text(caption, 20, height - 22, 13, CREAM, "start")
    return drawing.svg("a card table", width, height, shapes)


def _still_seat(seat: Seat) -> str:
    """Return a seat as SVG shapes. The cards of a long hand overlap more, so that they fit."""
    cards = seat.cards or (drawing.back(),) * 2
    spacing = min(drawing.STEP, 180 // max(len(cards) - 1, 1))
    shapes = drawing.text(f"{seat.name} {seat.note}", 0, 0, 13, CREAM, "start")
    for place, card in enumerate(cards):
        shapes += drawing.moved(card, place * spacing, 10)
    return shapes


def bankroll_svg(amounts: Sequence[int]) -> str:
    """Return a small line chart of the amounts, with a dashed line at the level of the first."""
    width, height = 120, 32
    lowest = min(amounts)
    span = max(amounts) - lowest
    ys = [round(28 - 24 * (amount - lowest) / span) if span else 16 for amount in amounts]
    spacing = (width - 8) / max(len(amounts) - 1, 10)
    xs = [round(4 + index * spacing) for index in range(len(amounts))]
    points = " ".join(f"{x},{y}" for x, y in zip(xs, ys, strict=True))
    shapes = (
        f'<path d="M0 {ys[0]}H{width}" stroke="{CREAM}" stroke-dasharray="2 3" opacity=".6"/>'
        f'<polyline points="{points}" fill="none" stroke="{GOLD}" stroke-width="2"/>'
        f'<circle cx="{xs[-1]}" cy="{ys[-1]}" r="3" fill="{GOLD}"/>'
    )
    description = f"Bankroll chart: from ${amounts[0]} to ${amounts[-1]}"
    return drawing.svg(description, width, height, shapes)
