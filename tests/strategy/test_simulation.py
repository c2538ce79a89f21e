import signal
import subprocess
import sys
import tracemalloc
from itertools import count, product

import numpy as np
import pytest

from tests.strategy.test_exact import sutton_and_barto
from twentyone_widget import expected_value, simulate, simulate_table
from twentyone_widget.strategy.tournament import sole_winners
from twentyone_widget.table import Game, rules


@pytest.mark.parametrize(
    "strategy", [sutton_and_barto, lambda t, s, u: False, lambda t, s, u: (t + u) % 3 > 0 or s]
)
def test_dealt_hands_agree_with_the_solver(strategy):
    run = simulate(strategy, 1e7, seed=1)
    assert run.wins + run.pushes + run.losses == 10_000_000
    assert run.stderr == pytest.approx(0.0003, rel=0.25)
    assert run.mean == pytest.approx(expected_value(strategy), abs=3 * run.stderr)


def test_a_seed_repeats_a_run():
    runs = [simulate(sutton_and_barto, 1000, seed=seed) for seed in (-1, -1, 2)]
    assert runs[0] == runs[1] != runs[2]
    assert "95% interval" in repr(simulate(sutton_and_barto, 1))


def test_memory_does_not_grow_with_the_hands():
    def peak(hands):
        tracemalloc.start()
        simulate(sutton_and_barto, hands, seed=1)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(100_000) * 1.1 > peak(3_000_000)


def test_a_long_run_shows_progress_and_can_be_interrupted():
    code = "from twentyone_widget import simulate; simulate(lambda t, s, u: t < 17, 1e12)"
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", code], stdout=pipe, stderr=pipe) as run:
        assert b"0%" in run.stdout.read(10)
        run.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in run.communicate(timeout=60)[1]


@pytest.mark.parametrize("hands", [0, -5, 2.5, "100", True, None, float("inf"), float("nan")])
def test_a_bad_count_is_refused(hands):
    with pytest.raises(ValueError, match="positive whole number"):
        simulate(sutton_and_barto, hands)


def raises(total, soft, upcard):
    return 1 / (total - 16) < 0


def loops(total, soft, upcard):
    while total == 16:
        pass
    return False


def forgets(total, soft, upcard):
    if total < 16:
        return True


CALLS = count()


def dithers(total, soft, upcard):
    return total == 16 and upcard == 1 and not soft and next(CALLS) % 2 == 0


@pytest.mark.parametrize(
    ("strategy", "phrase"),
    [(raises, "ZeroDivision"), (loops, "too long"), (forgets, "None"), (dithers, "different")],
)
def test_a_faulty_strategy_is_told_the_situation(strategy, phrase):
    with pytest.raises(ValueError, match=rf"\(total=16, soft=False, upcard=1\)` .*{phrase}"):
        simulate(strategy, 10)


def below(limit):
    return lambda total, showing: total < limit


def test_a_tournament_ranks_by_the_exact_shares():
    result = simulate_table({f"<{n}": below(n) for n in (15, 17, 19)}, 600_000, seed=1)
    shares = {name: wins / result.rounds for name, wins in result.wins.items()}
    assert list(shares) == ["<17", "<19", "<15"]
    assert shares == pytest.approx({"<15": 0.26350, "<17": 0.28933, "<19": 0.27174}, abs=0.002)


def test_a_tournament_agrees_with_the_game_for_a_strategy_that_looks_round():
    def chaser(total, showing):
        return total < max(showing) + 6

    rounds, wins = 6000, 0
    for seat in rules.COMPUTERS:
        game = Game(5, name=None, strategies={seat: chaser})
        for _ in range(rounds):
            game.deal()
            while game.can_step:
                game.step()
        wins += game.transcript.count(f"{seat} wins")
    result = simulate_table({"a": chaser, "b": below(17), "c": below(17)}, 120_000, seed=1)
    assert result.wins["a"] / result.rounds == pytest.approx(wins / 3 / rounds, abs=0.01)


def test_the_tournaments_winner_is_the_rules():
    totals = list(product([4, 20, 21, 22, 23], repeat=3))
    expected = [[rules.winner(three) == seat for three in totals] for seat in range(3)]
    assert sole_winners(np.array(totals).T).tolist() == expected


def test_a_tournament_names_the_strategy_that_fails():
    with pytest.raises(ValueError, match=r"b\(total=\d+, showing=\(\d+, \d+\)\)` returned `None`"):
        simulate_table({"a": below(17), "b": lambda t, s: None, "c": below(17)}, 10)
    with pytest.raises(ValueError, match="exactly three"):
        simulate_table({"a": below(17)}, 10)
