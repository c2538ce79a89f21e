"""Calling a student's function so that whatever it does ends in a message.

There are no threads or signals here, so it also works on Windows and in a browser.
"""

from twentyone_widget.guard.frames import Line, is_students, is_students_frame, students_frames
from twentyone_widget.guard.guarded_call import Guard, Run, run, running
from twentyone_widget.guard.holders import functions_reached, holders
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
from twentyone_widget.guard.terminal import flush
