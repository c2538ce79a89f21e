"""The three charts of a strategy.

They use blue and orange, which colour-blind readers can tell apart, and each move has a letter too.
"""

from base64 import b64encode
from io import BytesIO

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from twentyone_widget.classic.rules import STARTING_BANKROLL
from twentyone_widget.strategy.answer_table import TOTALS, Chart, Strategy, chart_of
from twentyone_widget.strategy.exact import (
    best_chart,
    expected_value,
    gain_from_switching,
    value_of,
)
from twentyone_widget.strategy.runs import Z_95, counted, generator, whole_count
from twentyone_widget.strategy.simulation import simulate
from twentyone_widget.strategy.solver import Ints
from twentyone_widget.support.display.assets import render

BLUE, ORANGE, PALE_BLUE, PALE_ORANGE = "#0072b2", "#d55e00", "#c6e2f5", "#f9cf8f"
MAX_HANDS = 10_000_000  # each is kept in memory, to be drawn
PLAYERS = 5000
BET = 10


class ChartFigure(Figure):
    """A figure that shows itself in a notebook without pyplot, and says in words what it shows."""

    def __init__(self, title: str, height: float = 4.2) -> None:
        super().__init__(figsize=(8, height), layout="constrained")
        self.suptitle(title, parse_math=False)

    def _repr_png_(self) -> bytes:
        image = BytesIO()
        self.savefig(image, format="png", metadata={"Software": None})
        return image.getvalue()

    def _repr_html_(self) -> str:
        """Return HTML, which can follow the theme and be read aloud, unlike a bare image."""
        data = b64encode(self._repr_png_()).decode()
        return render("strategy/chart.html", title=self.get_suptitle(), data=data)

    def __repr__(self) -> str:
        return self.get_suptitle()


def strategy_chart(strategy: Strategy | None = None) -> Figure:
    """Draw the best move for each total and upcard, or a strategy's moves and where they differ."""
    best = best_chart()
    chart = best if strategy is None else chart_of(strategy)
    loss = -100 * value_of(chart)
    title = f"The best chart by totals loses {loss:.2f}¢ for each $1 bet"
    if strategy is not None:
        extra_loss = loss + 100 * value_of(best)
        title = (
            f"Your strategy loses {loss:.2f}¢ for each $1 bet, "
            f"{extra_loss:.2f}¢ more than the best chart.\n"
            f"Moves that differ (in boxes): {np.count_nonzero(chart != best)}.\n"
            "Each box shows what that one move costs, in cents for each $100 bet."
        )
    figure = ChartFigure(title, height=6.4)
    _draw_moves(figure.add_subplot(1, 2, 1), chart, soft=False)
    _draw_moves(figure.add_subplot(1, 2, 2), chart, soft=True)
    figure.supxlabel("Dealer's upcard.  H: hit,  S: stand", fontsize="medium")
    return figure


def convergence_chart(
    strategy: Strategy, hands: float = 1_000_000, seed: int | None = None
) -> Figure:
    """Draw how a simulation's average win gets closer to the exact value, hand after hand."""
    count = whole_count(hands, "hands")
    if count > MAX_HANDS:
        raise ValueError(f"This chart draws at most {MAX_HANDS:,} hands. `simulate` has no limit.")
    results = _hand_results(strategy, count, seed)
    exact = expected_value(strategy)
    played = np.unique(np.geomspace(min(count, 100), count, 400).round().astype(int))
    means = results.cumsum()[played - 1] / played
    spread = Z_95 * results.std() / np.sqrt(played)
    figure = ChartFigure(
        f"After {counted(count, 'hand')}, the average win is {means[-1]:+.4f}. "
        f"The exact value is {exact:+.4f}."
    )
    axes = figure.add_subplot(
        xscale="log", xlabel="Hands played", ylabel="Average win for a $1 bet"
    )
    band = "where 95% of runs fall"
    axes.fill_between(played, exact - spread, exact + spread, color=PALE_BLUE, label=band)
    axes.plot(played, means, color=BLUE, label="this run")
    axes.axhline(exact, color=ORANGE, linestyle="--", label="exact value")
    axes.legend()
    return figure


def bankroll_chart(strategy: Strategy, hands: float = 200, seed: int | None = None) -> Figure:
    """Draw the bankrolls of many players who bet $10 from $100, and how many lose it all."""
    count = whole_count(hands, "hands")
    if count * PLAYERS > MAX_HANDS:
        raise ValueError(f"This chart draws at most {MAX_HANDS // PLAYERS:,} hands.")
    results = _hand_results(strategy, count * PLAYERS, seed).reshape(PLAYERS, count)
    bankrolls = STARTING_BANKROLL + BET * np.insert(results, 0, 0, axis=1).cumsum(axis=1)
    broke = np.logical_or.accumulate(bankrolls <= 0, axis=1)
    bankrolls[broke] = 0
    figure = ChartFigure(
        f"{broke[:, -1].mean():.0%} of {PLAYERS:,} players lose all their money "
        f"within {counted(count, 'hand')}.\n"
        f"Each player starts with ${STARTING_BANKROLL}, and bets ${BET} on every hand."
    )
    played = np.arange(count + 1)
    lowest, low, median, high, highest = np.percentile(bankrolls, [5, 25, 50, 75, 95], axis=0)
    money = figure.add_subplot(1, 2, 1, xlabel="Hands played", ylabel="Bankroll in dollars")
    money.fill_between(played, lowest, highest, color=PALE_BLUE, label="middle 90%")
    money.fill_between(played, low, high, color=BLUE, alpha=0.5, label="middle half")
    money.plot(played, median, color="black", label="median")
    money.legend(loc="upper left")
    ruin = figure.add_subplot(
        1, 2, 2, xlabel="Hands played", ylabel="Players with no money, %", ylim=(0, 100)
    )
    ruin.plot(played, 100 * broke.mean(axis=0), color=ORANGE)
    return figure


def _hand_results(strategy: Strategy, hands: int, seed: int | None) -> Ints:
    """Return -1, 0 or 1 for each simulated hand.

    `simulate` only counts the results. Hands are independent, so a random order is a fair one.
    """
    run = simulate(strategy, hands, seed)
    return generator(seed).permutation(np.repeat([-1, 0, 1], [run.losses, run.pushes, run.wins]))


def _draw_moves(axes: Axes, chart: Chart, soft: bool) -> None:
    """Draw the grid of hard or of soft totals, and box each move that is not the best."""
    best = best_chart()
    totals = [total for total, is_soft in TOTALS if is_soft == soft]
    moves = chart[:, int(soft), totals].T
    best_moves = best[:, int(soft), totals].T
    colours = ListedColormap([PALE_BLUE, PALE_ORANGE])
    axes.pcolormesh(moves, cmap=colours, vmin=0, vmax=1, edgecolors="white", linewidth=0.5)
    for row, total in enumerate(totals):
        costs = -10_000 * gain_from_switching(best, total, soft)
        for column, hits in enumerate(moves[row]):
            text = "H" if hits else "S"
            size = 9
            if hits != best_moves[row, column]:
                text += f"\n{costs[column]:.1f}"
                size = 7
                axes.add_patch(Rectangle((column, row), 1, 1, fill=False, linewidth=1.5))
            axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", fontsize=size)
    axes.set_xticks(np.arange(10) + 0.5, ["A", *map(str, range(2, 11))])
    axes.set_yticks(np.arange(len(totals)) + 0.5, map(str, totals))
    axes.set(title="Soft totals" if soft else "Hard totals", ylabel="Your total")
