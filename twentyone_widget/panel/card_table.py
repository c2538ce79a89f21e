"""Drawing a scene: live as HTML that fits any width, or still as one SVG."""

from collections.abc import Sequence
from dataclasses import dataclass

from twentyone_widget.cards import drawing
from twentyone_widget.support.display.assets import render

GREEN, CREAM, GOLD = "#14573a", "#fffefa", "#ffd76a"
RUN_THE_CELL = "This is a picture. Run the cell to play."


@dataclass(frozen=True)
class Seat:
    name: str
    cards: tuple[str, ...] = ()  # each one drawn, as SVG
    note: str = ""
    lit: bool = False
    variable: str = ""  # in a student's program, the name that holds these cards


@dataclass(frozen=True)
class Scene:
    """All that the player may see. A hidden card is already a card back here."""

    seats: Sequence[Seat]
    headline: str
    detail: str
    seed: int | None
    score: str
    in_play: bool  # whether a hand or a round is waiting for a move
    chart: str = ""  # SVG
    footer: str = ""
    spoken: str = ""  # what a screen reader needs to hear that others see on the cards
    score_variable: str = ""
    caption: str | None = None  # on where the cards come from. Even "" keeps a line free for it

    @property
    def origin(self) -> str:
        return "stacked cards" if self.seed is None else f"seed {self.seed}"


def live(scene: Scene, before: Sequence[Sequence[str]]) -> str:
    """The table. Cards that were not in their place `before` slide in, one after another."""
    return render("panel/felt.html", scene=scene, arrivals=_arrivals(scene, before))


def _arrivals(scene: Scene, before: Sequence[Sequence[str]]) -> list[tuple[int, int]]:
    """The seat of each new card, and its place in that hand."""
    arrivals = []
    for place, (seat, old) in enumerate(zip(scene.seats, before, strict=False)):
        for index, card in enumerate(seat.cards):
            if index >= len(old) or old[index] != card:
                arrivals.append((place, index))
    return arrivals


def status(scene: Scene) -> str:
    return render("panel/status.html", scene=scene)


def still(scene: Scene, caption: str) -> str:
    """The table as a picture that needs no style sheet and no kernel."""
    width, height = 560, 190 + 130 * ((len(scene.seats) - 1) // 2) + 60
    art = f'<rect width="{width}" height="{height}" rx="14" fill="{GREEN}"/>'
    art += drawing.text(scene.score, 20, 30, 16, GOLD, "start")
    art += drawing.text(scene.origin, width - 20, 30, 12, CREAM, "end")
    for place, seat in enumerate(scene.seats):
        cards = seat.cards or (drawing.back(),) * 2
        step = min(drawing.STEP, 180 // max(len(cards) - 1, 1))
        drawn = drawing.text(f"{seat.name} {seat.note}", 0, 0, 13, CREAM, "start")
        drawn += "".join(drawing.moved(card, i * step, 10) for i, card in enumerate(cards))
        art += drawing.moved(drawn, 20 + place % 2 * 270, 66 + place // 2 * 130)
    art += drawing.text(scene.headline, 20, height - 48, 16, GOLD, "start")
    art += drawing.text(caption, 20, height - 22, 13, CREAM, "start")
    return drawing.svg("a card table", width, height, art)


def chart(amounts: Sequence[int]) -> str:
    """A small line through the amounts, over a dashed one at the level of the first."""
    width, height = 120, 32
    low, span = min(amounts), max(amounts) - min(amounts)
    heights = [round(28 - 24 * (amount - low) / span) if span else 16 for amount in amounts]
    step = (width - 8) / max(len(amounts) - 1, 10)
    points = " ".join(f"{4 + i * step:.0f},{y}" for i, y in enumerate(heights))
    art = (
        f'<path d="M0 {heights[0]}H{width}" stroke="{CREAM}" stroke-dasharray="2 3" opacity=".6"/>'
        f'<polyline points="{points}" fill="none" stroke="{GOLD}" stroke-width="2"/>'
        f'<circle cx="{4 + (len(amounts) - 1) * step:.0f}" cy="{heights[-1]}" r="3" fill="{GOLD}"/>'
    )
    return drawing.svg(f"Bankroll chart: from ${amounts[0]} to ${amounts[-1]}", width, height, art)
