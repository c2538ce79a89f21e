"""From a download to each student's files. Nothing here runs them.

`roster.py` decides whose each file is, `staging.py` copies the files out, and `file_choice.py`
picks the ones to mark.
"""

from twentyone_widget.grading.intake.file_choice import FileChoice, Fit
from twentyone_widget.grading.intake.names import some_of
from twentyone_widget.grading.intake.roster import arrival, read_download, read_submission
from twentyone_widget.grading.intake.staging import stage
from twentyone_widget.grading.intake.students import Download, Student, System
