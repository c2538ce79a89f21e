"""Whole games to try a program on. The sample run alone lets many wrong rules through."""

from random import Random

from twentyone_widget import supplied
from twentyone_widget.checks import cases
from twentyone_widget.checks.comparison import attempt_once, first_difference
from twentyone_widget.checks.mistakes import MISTAKES

SAMPLE_ANSWERS = "10 y n 10 y n 10 n 10 n 10 n 10 n 10 y n 10 n 10 y y 0"
SAMPLE = cases.Case((9,), tuple(SAMPLE_ANSWERS.split()))
ORDINARY_GAMES = 6
# No game with valid answers can show these.
UNREACHABLE = {"tie-before-bust", "dealer-bust-first"}


def hard_games(rng: Random) -> list[cases.Case]:
    """The sample run, a few games by chance, then games until every known mistake has shown."""
    unseen = [m for m in MISTAKES if m.id not in UNREACHABLE and m.replaces != "ask_bet"]
    games = [SAMPLE, cases.Case((rng.randrange(1000),), ("0",))]
    while unseen:
        game = cases.game(rng, hands=8)
        right = attempt_once(supplied.main, game).run.printed
        runs = [(each, attempt_once(each.program.main, game).run) for each in unseen]
        still_unseen = [
            each for each, run in runs if not (run.problem or first_difference(run.printed, right))
        ]
        if len(still_unseen) < len(unseen) or len(games) < 2 + ORDINARY_GAMES:
            games.append(game)
        unseen = still_unseen
    return games
