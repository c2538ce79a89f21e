"""Finds out why a function failed. A cause is named only when a run has shown it.

A cause is either seen in the recording of the failed case, or it explains every one of the
function's answers. If there is no such cause, the student gets only the facts: the case, and the
lines that ran. Start at `explaining.py`.
"""

from twentyone_widget.checks.functions.causes.explaining import Explanation, explain
