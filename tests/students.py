"""Running a student's code as a notebook cell would."""

import linecache
import re
from itertools import count
from pathlib import Path

from twentyone_widget import supplied
from twentyone_widget.cards import Card, Deck, Hand

_cells = count()
EXERCISES = [
    *("outline", "plan_game", "card_value", "low_total", "hand_value", "is_bust"),
    *("dealer_should_hit", "outcome", "settle", "test_hand_value", "test_outcome", "deal"),
    *("dealer_turn", "ask_bet", "wants_card", "player_turn", "play_hand", "main", "play_bets"),
    *("report_bets", "untangled", "plan_round", "play_round", "soft_17", "dealer_wins_ties"),
    *("Player", "Dealer", "table_game", "like_the_dealer", "watchful"),
]


def cell(code, **names):
    """The names that this code leaves behind. The supplied functions are at hand."""
    filename = f"<cell {next(_cells)}>"
    linecache.cache[filename] = (len(code), None, code.splitlines(keepends=True), filename)
    namespace = {name: getattr(supplied, name) for name in supplied.__all__}
    namespace |= {"Card": Card, "Deck": Deck, "Hand": Hand, "__name__": "__main__", **names}
    exec(compile(code, filename, "exec"), namespace)
    return namespace


def last_function(code, **names):
    return cell(code, **names)[re.findall(r"^def (\w+)", code, re.M)[-1]]


def examples(name):
    """The (label, code) pairs in a file of tests/data. Each starts with a line `## label`."""
    text = (Path(__file__).parent / "data" / name).read_text()
    parts = re.split(r"^## (.*)\n", text, flags=re.M)[1:]
    return list(zip(parts[::2], parts[1::2], strict=True))


PROGRAM = (Path(__file__).parent / "data" / "program.txt").read_text()
# One edit each to that right program: (the mistake, the text, its replacement).
EDITS = [
    ("one-ace-demoted", "while total > limit and aces", "if total > limit and aces"),
    ("all-aces-demoted", "total -= 10", "total = hand.value_ace1()"),
    ("ace-always-1", "while total > limit and aces", "while aces"),
    ("dealer-hits-17", "score(house) < 17", "score(house) <= 17"),
    ("dealer-chases", "score(house) < 17", "score(house) < score(me)"),
    ("dealer-draws-after-bust", "score(me) <= limit and score(house)", "score(house)"),
    ("stops-at-21", "score(me) <= limit and prompt", "score(me) < limit and prompt"),
    ("tie-wins", '"push" if mine == theirs else "win"', '"win"'),
    ("deal-order", "(me, house, me, house)", "(me, me, house, house)"),
    ("shuffle-count", "    deck.shuffle()\n", ""),
    ("wrong-transcript", "money += bet", "money = 100 + bet"),
    ("bankroll-not-kept", "money += bet", "money + bet"),
    ("plays-when-broke", "while money > 0", "while True"),
    ("wrong-spaces", '"You have:", me', '"You have:", str(me).strip()'),
]


def edited(old, new):
    assert old in PROGRAM
    return PROGRAM.replace(old, new)


def busy_for(seconds):
    """Code that uses this much processor time, on a quick machine and on a slow one."""
    return f"""import time
end = time.process_time() + {seconds}
while time.process_time() < end:
    sum(range(20_000))
"""
