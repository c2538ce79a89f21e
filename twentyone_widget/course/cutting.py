"""Lesson 06b's exercises."""

from twentyone_widget.checks import Exercise

EXERCISES: tuple[Exercise, ...] = ()
