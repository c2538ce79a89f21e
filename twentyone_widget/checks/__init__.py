"""Judging a student's code: one function, a whole game, its design, or a plan."""
