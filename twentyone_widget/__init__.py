"""Twenty-one, for learning functions.

Each name loads on first use, so that the console starts without ipywidgets, and the games and
the lessons on functions without NumPy.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "play": "panel.classic",
    "play_table": "panel.table",
    "answers": "guard.script",
    "check": "course.checking",
    "hint": "course.help",
    "solution": "course.help",
    "trace": "course.tracing",
    "review": "course.review",
    "odds": "strategy.exact",
    "expected_value": "strategy.exact",
    "simulate": "strategy.simulation",
    "simulate_table": "strategy.tournament",
    "strategy_chart": "strategy.charts",
    "convergence_chart": "strategy.charts",
    "bankroll_chart": "strategy.charts",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
