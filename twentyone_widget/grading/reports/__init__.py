"""What a run of marking gives the teacher and the students. All of it is drawn from `Marks`."""

from twentyone_widget.grading.reports.class_list import printable, remark
from twentyone_widget.grading.reports.class_page import class_page
from twentyone_widget.grading.reports.feedback_archive import feedback_zip
from twentyone_widget.grading.reports.gradebook import Gradebook, read_gradebook
from twentyone_widget.grading.reports.grades_csv import grades
from twentyone_widget.grading.reports.student_page import feedback_text, student_page
