"""Pictures of strategies. Blue and orange stay apart in colour blindness, and letters back them."""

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
MOST_HANDS = 10_000_000  # each is kept in memory, to be drawn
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
        """Unlike a bare image, this can follow the theme and be read aloud."""
        data = b64encode(self._repr_png_()).decode()
        return render("strategy/chart.html", title=self.get_suptitle(), data=data)

    def __repr__(self) -> str:
        return self.get_suptitle()


def strategy_chart(strategy: Strategy | None = None) -> Figure:
    """The best move for each total and upcard, or a strategy's moves marked where they differ."""
    best = best_chart()
    chart = best if strategy is None else chart_of(strategy)
    loss, differences = -100 * value_of(chart), int((chart != best).sum())
    title = f"The best chart by totals loses {loss:.2f}¢ for each $1 bet"
    if strategy is not None:
        title = (
            f"Yours loses {loss:.2f}¢ for each $1 bet, {loss + 100 * value_of(best):.2f}¢ more "
            f"than the best chart. Boxes that differ: {differences}.\n"
            "Each shows what it alone costs, in cents for each $100 bet."
        )
    picture = ChartFigure(title, height=6.4)
    for soft in (False, True):
        _draw_moves(picture.add_subplot(1, 2, 1 + soft), chart, soft)
    picture.supxlabel("Dealer's upcard.  H: hit,  S: stand", fontsize="medium")
    return picture


def convergence_chart(
    strategy: Strategy, hands: float = 1_000_000, seed: int | None = None
) -> Figure:
    """The simulated mean, hand after hand, closing in on the exact value."""
    count = whole_count(hands, "hands")
    if count > MOST_HANDS:
        raise ValueError(f"This chart draws at most {MOST_HANDS:,} hands. simulate has no limit.")
    results, exact = _results(strategy, count, seed), expected_value(strategy)
    played = np.unique(np.geomspace(min(count, 100), count, 400).round().astype(int))
    means = results.cumsum()[played - 1] / played
    spread = Z_95 * results.std() / np.sqrt(played)
    picture = ChartFigure(
        f"After {counted(count, 'hand')} the mean is {means[-1]:+.4f}. Exactly, it is {exact:+.4f}."
    )
    axes = picture.add_subplot(xscale="log", xlabel="Hands played", ylabel="Mean win for $1 bet")
    band = "where 95% of runs fall"
    axes.fill_between(played, exact - spread, exact + spread, color=PALE_BLUE, label=band)
    axes.plot(played, means, color=BLUE, label="this run")
    axes.axhline(exact, color=ORANGE, linestyle="--", label="exact value")
    axes.legend()
    return picture


def bankroll_chart(strategy: Strategy, hands: float = 200, seed: int | None = None) -> Figure:
    """The spread of many players' bankrolls, from $100 at $10 a hand, and how many go broke."""
    count = whole_count(hands, "hands")
    if count * PLAYERS > MOST_HANDS:
        raise ValueError(f"This chart draws at most {MOST_HANDS // PLAYERS:,} hands.")
    results = _results(strategy, count * PLAYERS, seed).reshape(PLAYERS, count)
    bankrolls = STARTING_BANKROLL + BET * np.insert(results, 0, 0, axis=1).cumsum(axis=1)
    broke = np.logical_or.accumulate(bankrolls <= 0, axis=1)
    bankrolls[broke] = 0
    picture = ChartFigure(
        f"{broke[:, -1].mean():.0%} of {PLAYERS:,} players go broke "
        f"within {counted(count, 'hand')}, betting ${BET} from ${STARTING_BANKROLL}"
    )
    played = np.arange(count + 1)
    lowest, low, median, high, highest = np.percentile(bankrolls, [5, 25, 50, 75, 95], axis=0)
    money = picture.add_subplot(1, 2, 1, xlabel="Hands played", ylabel="Bankroll in dollars")
    money.fill_between(played, lowest, highest, color=PALE_BLUE, label="middle 90%")
    money.fill_between(played, low, high, color=BLUE, alpha=0.5, label="middle half")
    money.plot(played, median, color="black", label="median")
    money.legend(loc="upper left")
    ruin = picture.add_subplot(1, 2, 2, xlabel="Hands played", ylabel="Broke, %", ylim=(0, 100))
    ruin.plot(played, 100 * broke.mean(axis=0), color=ORANGE)
    return picture


def _results(strategy: Strategy, hands: int, seed: int | None) -> Ints:
    """Each hand's win. Hands are independent, so any order of them is as likely as another."""
    run = simulate(strategy, hands, seed)
    return generator(seed).permutation(np.repeat([-1, 0, 1], [run.losses, run.pushes, run.wins]))


def _draw_moves(axes: Axes, chart: Chart, soft: bool) -> None:
    best, totals = best_chart(), [total for total, is_soft in TOTALS if is_soft == soft]
    moves, best_moves = (each[:, int(soft), totals].T for each in (chart, best))
    colours = ListedColormap([PALE_BLUE, PALE_ORANGE])
    axes.pcolormesh(moves, cmap=colours, vmin=0, vmax=1, edgecolors="white", linewidth=0.5)
    for row, total in enumerate(totals):
        costs = -10_000 * gain_from_switching(best, total, soft)
        for column, hits in enumerate(moves[row]):
            text, size = "H" if hits else "S", 9
            if hits != best_moves[row, column]:
                text, size = f"{text}\n{costs[column]:.1f}", 7
                axes.add_patch(Rectangle((column, row), 1, 1, fill=False, linewidth=1.5))
            axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", fontsize=size)
    axes.set_xticks(np.arange(10) + 0.5, ["A", *map(str, range(2, 11))])
    axes.set_yticks(np.arange(len(totals)) + 0.5, map(str, totals))
    axes.set(title="Soft totals" if soft else "Hard totals", ylabel="Your total")
