"""One more slip never raises a mark, even where it hides another slip."""

import re
from functools import cache
from itertools import combinations

import pytest

from tests.students import cell, examples
from twentyone_widget import check, solution

CLASSIC = dict(examples("programs.txt"))["00_right"]
CLASSIC_SLIPS = {
    "soft 17": ("while score(house) < 17:", "while score(house) < 17 or is_soft_17(house):"),
    "dealer never draws": ("        house_turn(deck, house)\n", "        pass\n"),
    "aces": ("return high if high <= 21 else hand.value_ace1()", "return hand.value_ace1()"),
    "tie": ("if me == them:", "if False:"),
    "lower wins": ("me < them <= 21", "them < me and them <= 21"),
    "unpaid": ("purse += one_hand", "one_hand"),
    "one hand": ('    print("You are out', '        break\n    print("You are out'),
    "purse reset": ("        if stake == 0:", "        purse = 100\n        if stake == 0:"),
    "crash": ('print("You win.")', "print(you_win)"),
}
SOFT_17 = "def is_soft_17(hand):\n    return hand.value_ace11() == 17 != hand.value_ace1()\n"

TABLE = "NAMES = 'Manny', 'Moe', 'Jack', 'Ada'\n" + repr(solution("table_game"))
TABLE = TABLE.replace("table_game", "main")
NEW_SEATS = re.search(r"(?s)self.players = \[]\n +for name.*?True\)\)", TABLE)[0]
TABLE_SLIPS = {
    "answers": ('return input() == "y"', 'return input() == "n"'),
    "turns": ("waiting.append(player)", "waiting.insert(0, player)"),
    "tie": ("elif player.total == best:", "elif False:"),
    "one round": ('while answer == "y":', "for _ in [1]:"),
    "not reset": (
        NEW_SEATS,
        "self.players = self.players or [Player(n, n == 'Ada') for n in NAMES]",
    ),
    "no passes": ('print(f"{player.name} passes.")', "pass"),
}
GAMES = {"classic": (SOFT_17 + CLASSIC, CLASSIC_SLIPS), "table": (TABLE, TABLE_SLIPS)}


@cache
def behaviour(game, *names):
    """Work that goes to a person has no mark, and counts as 0 here."""
    text, slips = GAMES[game]
    for name in names:
        assert slips[name][0] in text, name
        text = text.replace(*slips[name])
    said = check(cell(text, __name__="game")["main"], assignment={"game": game}).message
    score = said.partition("Behaviour: ")[2].split()[0]
    return 0 if score == "not" else float(score)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "names"),
    [
        (game, names)
        for game, (_, slips) in GAMES.items()
        for count in (1, 2, 3)
        for names in combinations(slips, count)
    ],
    ids=lambda value: value if isinstance(value, str) else "+".join(value),
)
def test_a_program_earns_no_more_than_it_does_with_one_slip_fewer(game, names):
    assert behaviour(game) == 10
    assert behaviour(game, *names) < 10
    for fewer in combinations(names, len(names) - 1):
        assert behaviour(game, *names) <= behaviour(game, *fewer), fewer
