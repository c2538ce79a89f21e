"""Calling a student's function so that whatever it does ends in a message.

There are no threads or signals here, so it also works on Windows and in a browser.
"""

from twentyone_widget.running.guarded_call import Guard, Run, run, running
from twentyone_widget.running.problems import (
    Problem,
    Trouble,
    brief,
    definition,
    name_of,
    nearest,
    truth,
)
from twentyone_widget.running.scripted_input import Script, answers
from twentyone_widget.running.terminal import flush
