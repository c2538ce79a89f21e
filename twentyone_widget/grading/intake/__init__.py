"""From a download to each student's files. Nothing here runs them."""

from twentyone_widget.grading.intake.choice import choose, lessons_in, passed_over, why_not_marked
from twentyone_widget.grading.intake.kinds import (
    defines,
    holds_a_program,
    is_one_round,
    lesson_in,
    program_in,
)
from twentyone_widget.grading.intake.roster import arrival, read_download, read_submission
from twentyone_widget.grading.intake.staging import stage
from twentyone_widget.grading.intake.students import Download, Student, System
