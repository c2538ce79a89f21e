"""What a run of marking leaves behind."""

from twentyone_widget.grading.reports.class_list import listed
from twentyone_widget.grading.reports.class_page import class_page
from twentyone_widget.grading.reports.gradebook import Gradebook, read_gradebook
from twentyone_widget.grading.reports.losses import losses
from twentyone_widget.grading.reports.overrides import (
    overrides_table,
    read_overrides,
    with_overrides,
)
from twentyone_widget.grading.reports.returns import feedback_zip
from twentyone_widget.grading.reports.student_page import add_feedback, student_page
from twentyone_widget.grading.reports.table import grades
