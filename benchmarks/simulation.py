"""The simulator against Gymnasium and OpenSpiel, and how it scales."""

import random
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import median


def strategy(total, soft, upcard):
    return total < (18 if soft else 13 if 2 <= upcard <= 6 else 17)


def ours(hands):
    from twentyone_widget import simulate

    simulate(strategy, hands, seed=1)


def gymnasium(hands):
    import gymnasium

    game = gymnasium.make("Blackjack-v1")
    game.reset(seed=1)
    for _ in range(hands):
        (total, upcard, soft), _ = game.reset()
        done = False
        while not done:
            (total, upcard, soft), _, done, _, _ = game.step(int(strategy(total, soft, upcard)))


def open_spiel(hands):
    import pyspiel

    game, rng = pyspiel.load_game("blackjack"), random.Random(1)
    for _ in range(hands):
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(rng.choice(state.legal_actions()))
            else:
                values = [min(card % 13 + 1, 10) for card in state.cards(0)]
                total, upcard = state.get_best_player_total(0), state.dealers_visible_card()
                hits = strategy(total, total != sum(values), min(upcard % 13 + 1, 10))
                state.apply_action(0 if hits else 1)


def rate(play, hands):
    start = time.perf_counter()
    play(hands)
    return hands / (time.perf_counter() - start)


def seconds_and_megabytes(hands):
    ours(1)
    seconds = hands / rate(ours, hands)
    with open("/proc/self/status") as status:  # ru_maxrss would include the parent's memory
        peak = next(line for line in status if line.startswith("VmHWM"))
    return seconds, int(peak.split()[1]) / 1024


def measure():
    sizes = {ours: 10_000_000, gymnasium: 10_000, open_spiel: 30_000}
    turns = [{play: rate(play, hands) for play, hands in sizes.items()} for _ in range(7)]
    rates = {play: median(turn[play] for turn in turns) for play in sizes}
    for peer, target in ((gymnasium, 400), (open_spiel, 60)):
        ratio = rates[ours] / rates[peer]
        figure = f"{ratio:,.0f} ({rates[ours]:,.0f} hands a second against {rates[peer]:,.0f})"
        yield f"simulate over {peer.__name__}", figure, target, ratio >= target

    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        runs = list(fresh.map(seconds_and_megabytes, [10**7, 10**8] * 3))
    (short, small), (long, large) = (map(median, zip(*runs[i::2], strict=True)) for i in (0, 1))
    yield (
        "time for 100 million hands over 10 million",
        f"{long / short:.1f}",
        11,
        long <= 11 * short,
    )
    figure = f"{large:.0f} MB against {small:.0f} MB"
    yield "peak memory", figure, "the same, under 200 MB", large < min(200, 1.05 * small)
