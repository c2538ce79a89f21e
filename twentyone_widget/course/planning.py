"""The exercises in which a student plans."""

from twentyone_widget.checks import Exercise

EXERCISES: tuple[Exercise, ...] = ()
