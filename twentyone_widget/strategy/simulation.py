"""`simulate`: a strategy tried on many dealt hands."""

from dataclasses import dataclass
from math import inf, sqrt

import numpy as np

from twentyone_widget.strategy.answer_table import Strategy, chart_of
from twentyone_widget.strategy.batch_deals import BATCH, RESULTS, deal_batch, table_of_moves
from twentyone_widget.strategy.runs import Z_95, batches, counted, generator, whole_count

NO_BAR_UP_TO = 10_000_000


@dataclass(frozen=True, repr=False)
class Simulation:
    """How the hands ended. `mean` is the average win for $1 bet, with its standard error."""

    losses: int
    pushes: int
    wins: int

    @property
    def mean(self) -> float:
        return (self.wins - self.losses) / self._hands

    @property
    def stderr(self) -> float:
        if self._hands == 1:
            return inf
        variance = (self.wins + self.losses) / self._hands - self.mean**2
        return sqrt(variance / (self._hands - 1))

    @property
    def _hands(self) -> int:
        return self.losses + self.pushes + self.wins

    def __repr__(self) -> str:
        low = max(self.mean - Z_95 * self.stderr, -1)
        high = min(self.mean + Z_95 * self.stderr, 1)
        return (
            f"{counted(self._hands, 'hand')}: "
            f"{self.wins:,} won, {self.pushes:,} pushed, {self.losses:,} lost\n"
            f"Average win for a $1 bet: {self.mean:+.4f} (95% interval {low:+.4f} to {high:+.4f})"
        )


def simulate(strategy: Strategy, hands: float, seed: int | None = None) -> Simulation:
    """Play `strategy(total, soft, upcard)` on that many hands, each from a fairly shuffled deck."""
    count = whole_count(hands, "hands")
    rng = generator(seed)
    moves = table_of_moves(chart_of(strategy))
    counts = np.zeros(len(RESULTS), dtype=np.int64)
    for size in batches(count, BATCH, "hands", NO_BAR_UP_TO):
        counts += deal_batch(moves, size, rng)
    return Simulation(*counts.tolist())
