"""What a run of marking leaves behind."""

from twentyone_widget.grading.reports.pages import write_class_page, write_feedback
from twentyone_widget.grading.reports.table import Row, write_grades
