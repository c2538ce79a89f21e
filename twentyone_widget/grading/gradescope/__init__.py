"""Gradescope: `archive` writes the autograder, and `__main__` is what runs there."""

from twentyone_widget.grading.gradescope.archive import write_autograder
