"""The table game in words."""

from collections.abc import Iterable, Mapping

from twentyone_widget.table import events as ev
from twentyone_widget.table import rules

CARD_QUESTION = "You have {}. Do you want another card?[y/n]"
ROUND_QUESTION = "Play another round?[y/n]"
_FOR_YOU = {"takes": "take", "passes": "pass", "wins": "win", "has": "have"}


def printed(events: Iterable[ev.Event]) -> str:
    """Return what the console prints for these events."""
    return "".join(f"{line}\n" for event in events for line in lines(event))


def lines(event: ev.Event) -> list[str]:
    match event:
        case ev.Took(name, card, hidden):
            return [f"{says(name, 'takes')} {card or 'a card'}{' (hidden)' if hidden else ''}"]
        case ev.Passed(name):
            return [f"{says(name, 'passes')}."]
        case ev.Ended():
            return [f"  {result(event)}", f"  {totals(event)}"]
        case ev.Began(number):
            return [""] if number > 1 else []


def result(end: ev.Ended) -> str:
    leaders = rules.leaders(end.totals)
    if not leaders:
        return f"No one wins: everyone is over {rules.LIMIT}."
    *others, last = (end.names[seat] for seat in leaders)
    best = end.totals[leaders[0]]
    if others:
        return f"No one wins: {', '.join(others)} and {last} tie with {best}."
    return f"{says(last, 'wins')} with {best}!"


def totals(end: ev.Ended) -> str:
    seats = zip(end.names, end.totals, strict=True)
    return ", ".join(f"{says(name, 'has')} {total}" for name, total in seats) + "."


def tally(wins: Mapping[str, int], rounds: int) -> str:
    counts = ", ".join(f"{name} {count}" for name, count in wins.items())
    played = f"{rounds} round{'' if rounds == 1 else 's'}"
    return f"Wins after {played}: {counts}, no one {rounds - sum(wins.values())}."


def says(name: str, verb: str) -> str:
    """Return "Moe takes", or "You take"."""
    return f"{name} {_FOR_YOU[verb] if name.casefold() == 'you' else verb}"
