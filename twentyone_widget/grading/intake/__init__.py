"""From a download to each student's files. Nothing here runs them."""

from twentyone_widget.grading.intake.choice import WHOLE_PROGRAM, choose, defines
from twentyone_widget.grading.intake.download import entries
from twentyone_widget.grading.intake.roster import Student, roster, version
