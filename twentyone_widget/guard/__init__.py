"""Calling a student's function so that whatever it does ends in a message.

There are no threads or signals here, so it also works on Windows and in a browser.
"""

from twentyone_widget.guard.brake import is_students, is_students_frame
from twentyone_widget.guard.guarded_call import Guard, Run, run
from twentyone_widget.guard.problems import (
    Problem,
    Trouble,
    brief,
    definition,
    name_of,
    nearest,
    truth,
)
from twentyone_widget.guard.scripted_input import Script, answers
