"""`simulate_table`: three strategies for the table game, played against each other."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import permutations
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from twentyone_widget.strategy.answer_table import ask_twice
from twentyone_widget.strategy.runs import Z_95, batches, counted, generator, whole_count
from twentyone_widget.table.rules import CARDS, COMPUTERS, LIMIT, Strategy

Ints = NDArray[np.int64]

SEATS = len(COMPUTERS)
SEATINGS = np.array(list(permutations(range(SEATS))))
BATCH = 10_000 * len(SEATINGS)
NO_BAR_UP_TO = 1_000_000
SHOWING_LIMIT = LIMIT + max(CARDS)  # every face-up total is below this
UNASKED = -1


@dataclass(frozen=True, repr=False)
class Tournament:
    """The result of `simulate_table`. `wins` has the rounds that each strategy won, best first."""

    wins: dict[str, int]
    rounds: int

    def __repr__(self) -> str:
        lines = [f"{counted(self.rounds, 'round')}, with the seats rotated"]
        for name, count in self.wins.items():
            place = 1 + len([wins for wins in self.wins.values() if wins > count])
            low, high = _interval(count, self.rounds)
            share = f"{count / self.rounds:.2%} (95% interval {low:.2%} to {high:.2%})"
            lines.append(f"{place}. {name} wins {share}")
        lines.append(f"No one wins {1 - sum(self.wins.values()) / self.rounds:.2%}")
        return "\n".join(lines)


def simulate_table(
    strategies: Mapping[str, Strategy], rounds: float, seed: int | None = None
) -> Tournament:
    """Rank three strategies, each `strategy(total, showing)`. They sit in every order in turn."""
    if not isinstance(strategies, Mapping) or len(strategies) != SEATS:
        raise ValueError('Give exactly three strategies by name, as in `{"bold": bold, ...}`.')
    count = whole_count(rounds, "rounds")
    rng = generator(seed)
    players = _Strategies(strategies)
    wins = np.zeros(SEATS, dtype=np.int64)
    for size in batches(count, BATCH, "rounds", NO_BAR_UP_TO):
        seated = SEATINGS[np.arange(size) % len(SEATINGS)].T
        totals = _play_rounds(seated, players, rng)
        wins += np.bincount(seated[sole_winners(totals)], minlength=SEATS)
    ranked = sorted(zip(strategies, wins.tolist(), strict=True), key=lambda pair: -pair[1])
    return Tournament(dict(ranked), count)


def sole_winners(totals: Ints) -> NDArray[np.bool_]:
    """Return who wins, as `table.rules.winner` decides it, for totals indexed [seat, round]."""
    scores = np.where(totals > LIMIT, 0, totals)
    leads = scores == scores.max(axis=0)
    winners: NDArray[np.bool_] = leads & (leads.sum(axis=0) == 1)
    return winners


class _Strategies:
    """A table of the strategies' answers. Each situation is asked about when it first comes up."""

    def __init__(self, strategies: Mapping[str, Strategy]) -> None:
        self._strategies = list(strategies.items())
        self._answers = np.full((SEATS, LIMIT + 1, SHOWING_LIMIT, SHOWING_LIMIT), UNASKED, np.int8)

    def take(self, situations: Ints) -> NDArray[np.bool_]:
        """Return whether a card is taken in each situation.

        Each column is a strategy's number, its total, and what the other two are showing.
        """
        indexes = np.ravel_multi_index(tuple(situations), self._answers.shape)
        unasked = np.unique(indexes[self._answers.take(indexes) == UNASKED])
        new_situations = np.array(np.unravel_index(unasked, self._answers.shape))
        for number, (name, strategy) in enumerate(self._strategies):
            to_ask = new_situations[:, new_situations[0] == number]
            questions = [(total, (left, right)) for _, total, left, right in to_ask.T.tolist()]
            self._answers[tuple(to_ask)] = ask_twice(
                strategy, name, ("total", "showing"), questions
            )
        takes: NDArray[np.bool_] = self._answers.take(indexes) == 1
        return takes


def _play_rounds(seated: Ints, players: _Strategies, rng: np.random.Generator) -> Ints:
    """Return the final totals. They and `seated`, the strategies' numbers, are [seat, round]."""
    hidden, showing = rng.choice(CARDS, size=(2, *seated.shape))
    playing = np.ones(seated.shape, dtype=bool)
    while playing.any():
        for seat in range(SEATS):
            total = hidden[seat] + showing[seat]
            asked = np.flatnonzero(playing[seat] & (total <= LIMIT))
            others = np.delete(showing[:, asked], seat, axis=0)
            taking = asked[players.take(np.vstack([seated[seat, asked], total[asked], others]))]
            showing[seat, taking] += rng.choice(CARDS, size=len(taking))
            playing[seat] = False
            playing[seat, taking] = True
    totals: Ints = hidden + showing
    return totals


def _interval(wins: int, rounds: int) -> tuple[float, float]:
    """Return Wilson's 95% interval, which stays sensible for few rounds or no wins."""
    middle = (wins + Z_95**2 / 2) / (rounds + Z_95**2)
    half_width = Z_95 * sqrt(wins * (rounds - wins) / rounds + Z_95**2 / 4) / (rounds + Z_95**2)
    return max(middle - half_width, 0), min(middle + half_width, 1)
