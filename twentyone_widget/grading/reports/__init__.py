"""The pages, tables and archives that `grade` writes. All are made from the students' `Marks`.

Start at `student_page.py` for what a student reads, or `gradebook.py` for what a teacher imports.
"""

from twentyone_widget.grading.reports.class_list import line_about, printable
from twentyone_widget.grading.reports.class_page import class_page
from twentyone_widget.grading.reports.feedback_archive import feedback_zip
from twentyone_widget.grading.reports.gradebook import Gradebook, read_gradebook
from twentyone_widget.grading.reports.grades_csv import grades_table
from twentyone_widget.grading.reports.student_page import feedback_text, student_page
