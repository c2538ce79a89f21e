"""Cards as SVG. Suits are paths, not letters, so they look the same with any font."""

from collections.abc import Sequence
from html import escape

WIDTH, HEIGHT, STEP = 64, 90, 70
RED, BLACK, BLUE = "#c4202f", "#1c2230", "#27489b"

# Each fits a square from -10 to 10.
_PIPS = {
    "clubs": "M-3-2A4.6 4.6 0 1 1 3-2A4.6 4.6 0 1 1 1 4Q1 8 4 10H-4Q-1 8-1 4A4.6 4.6 0 1 1-3-2Z",
    "diamonds": "M0-10Q3-4 8 0Q3 4 0 10Q-3 4-8 0Q-3-4 0-10Z",
    "hearts": "M0 10C-3 5-10 1-10-4C-10-10-2-11 0-5C2-11 10-10 10-4C10 1 3 5 0 10Z",
    "spades": "M0-10C3-5 9-2 9 2C9 7 3 8 1 4Q1 8 4 10H-4Q-1 8-1 4C-3 8-9 7-9 2C-9-2-3-5 0-10Z",
}
_LOZENGES = "M32 12L53 45L32 78L11 45ZM32 22L47 45L32 68L17 45ZM32 32L41 45L32 58L23 45Z"
_CROWN = "M27 44L24 29L32 35L38 25L44 35L52 29L49 44Z"


def corner(rank: str) -> str:
    """Return a rank as it is written in the corner of a card, such as "Q" or "10"."""
    return rank if rank.isdigit() else rank[0]


def face(rank: str, suit: str) -> str:
    """Draw a playing card, face up."""
    ink = RED if suit in ("diamonds", "hearts") else BLACK
    art = text(corner(rank), 13, 20, 17, ink) + _pip(suit, 13, 32, 0.6, ink)
    if rank in ("Jack", "Queen", "King"):
        art += f'<path d="{_CROWN}" fill="#d9a21b"/>' + _pip(suit, 38, 64, 1.5, ink)
    else:
        art += _pip(suit, 37, 59, 1.9, ink)
    return _card(f"{rank} of {suit}", art)


def number(value: int, hidden: bool = False) -> str:
    """Draw a card of the table game. A hidden card has the word "hidden" on it."""
    art = text(str(value), 13, 20, 17, BLUE) + text(str(value), 34, 62, 36, BLUE)
    if hidden:
        return _card(f"{value}, the hidden card", art + text("hidden", 32, 81, 12, BLACK))
    return _card(f"card {value}", art)


def back() -> str:
    """Draw a card face down."""
    art = (
        f'<rect x="5" y="5" width="54" height="80" rx="4" fill="{BLUE}"/>'
        f'<path d="{_LOZENGES}" fill="none" stroke="#b9c8f0"/>'
    )
    return _card("face-down card", art)


def text(words: str, x: float, y: float, size: int, ink: str, anchor: str = "middle") -> str:
    return (
        f'<text x="{x}" y="{y}" font-size="{size}" fill="{ink}" text-anchor="{anchor}" '
        f'font-family="Arial,sans-serif" font-weight="bold">{escape(words)}</text>'
    )


def svg(label: str, width: int, height: int, art: str) -> str:
    """Return a whole picture, with a label for screen readers."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{escape(label)}" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}">{art}</svg>'
    )


def moved(art: str, x: float, y: float) -> str:
    return f'<g transform="translate({x} {y})">{art}</g>'


def row(cards: Sequence[str]) -> str:
    """Put drawn cards side by side in one picture."""
    art = "".join(moved(card, place * STEP, 0) for place, card in enumerate(cards))
    return svg("cards", max(len(cards), 1) * STEP, HEIGHT, art)


def _card(label: str, art: str) -> str:
    blank = '<rect x=".5" y=".5" width="63" height="89" rx="6" fill="#fffefa" stroke="#8d929c"/>'
    return svg(label, WIDTH, HEIGHT, blank + art)


def _pip(suit: str, x: int, y: int, scale: float, ink: str) -> str:
    return f'<path d="{_PIPS[suit]}" transform="translate({x} {y}) scale({scale})" fill="{ink}"/>'
