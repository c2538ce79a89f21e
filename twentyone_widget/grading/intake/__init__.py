"""Turning a download of submissions into each student's files. Nothing here runs their code.

Start at `read_download` in `roster.py`, which decides whose each file is. Then `staging.py` copies
the files out, and `file_choice.py` picks the files to mark.
"""

from twentyone_widget.grading.intake.file_choice import FileChoice, Fit
from twentyone_widget.grading.intake.names import short_list
from twentyone_widget.grading.intake.roster import read_download, read_submission, upload_number_of
from twentyone_widget.grading.intake.staging import stage
from twentyone_widget.grading.intake.students import Download, Student, System
