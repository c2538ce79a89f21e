"""Calling a student's function so that whatever it does ends in a message.

There are no threads or signals here, so it also works on Windows and in a browser.
"""

from twentyone_widget.guard.problems import Problem, brief, name_of, truth
from twentyone_widget.guard.running import Guard, Run, run

__all__ = ["Guard", "Problem", "Run", "brief", "name_of", "run", "truth"]
