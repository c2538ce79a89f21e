"""Twenty-one, for learning functions.

Each name loads on first use, so that the console starts without ipywidgets, and the games and
the lessons on functions without NumPy.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.3.0"

_MODULE_OF = {
    "play": "panel.play",
    "play_table": "panel.table",
    "extract": "panel.extractor",
    "step_through": "panel.stepper",
    "answers": "student_code.running",
    "check": "course.checking",
    "exercise": "course.teacher_exercises",
    "hint": "course.hints",
    "solution": "course.hints",
    "trace": "course.call_tree",
    "review": "course.reviewing",
    "HouseRules": "classic",
    "odds": "strategy.exact",
    "expected_value": "strategy.exact",
    "simulate": "strategy.simulation",
    "simulate_table": "strategy.tournament",
    "strategy_chart": "strategy.charts",
    "convergence_chart": "strategy.charts",
    "bankroll_chart": "strategy.charts",
}
__all__ = list(_MODULE_OF)

if TYPE_CHECKING:  # editors and mypy see the real functions
    from twentyone_widget.classic import HouseRules as HouseRules
    from twentyone_widget.course.call_tree import trace as trace
    from twentyone_widget.course.checking import check as check
    from twentyone_widget.course.hints import hint as hint
    from twentyone_widget.course.hints import solution as solution
    from twentyone_widget.course.reviewing import review as review
    from twentyone_widget.course.teacher_exercises import exercise as exercise
    from twentyone_widget.panel.extractor import extract as extract
    from twentyone_widget.panel.play import play as play
    from twentyone_widget.panel.stepper import step_through as step_through
    from twentyone_widget.panel.table import play_table as play_table
    from twentyone_widget.strategy.charts import bankroll_chart as bankroll_chart
    from twentyone_widget.strategy.charts import convergence_chart as convergence_chart
    from twentyone_widget.strategy.charts import strategy_chart as strategy_chart
    from twentyone_widget.strategy.exact import expected_value as expected_value
    from twentyone_widget.strategy.exact import odds as odds
    from twentyone_widget.strategy.simulation import simulate as simulate
    from twentyone_widget.strategy.tournament import simulate_table as simulate_table
    from twentyone_widget.student_code.running import answers as answers
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        if "IPython" in sys.modules:
            import_module(f"{__name__}.student_code.running.kernel").prepare(_exercise_names)
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def _exercise_names() -> list[str]:
    from twentyone_widget.course.exercises import EXERCISES, TEACHER_EXERCISES

    return [*EXERCISES, *TEACHER_EXERCISES]


def __dir__() -> list[str]:
    return __all__
