"""The exercises in which a student plans."""

from functools import partial

from twentyone_widget.checks import Exercise, Kind
from twentyone_widget.plans import CLASSIC_GAME, TABLE_GAME, judge_plan


def _plan_game() -> None:
    """A plan has no model answer: this gives only its parameters."""


def _plan_round(cards: list[int]) -> None:
    """A plan has no model answer: this gives only its parameters."""


EXERCISES: tuple[Exercise, ...] = (
    Exercise(
        "plan_game",
        "01",
        Kind.DESIGN,
        _plan_game,
        lambda _: [],
        judge=partial(judge_plan, CLASSIC_GAME),
        is_marked=False,
    ),
    Exercise(
        "plan_round",
        "07b",
        Kind.DESIGN,
        _plan_round,
        lambda _: [],
        judge=partial(judge_plan, TABLE_GAME),
    ),
)
