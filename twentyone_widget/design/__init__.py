"""The structure of any program: its calls, its faults and a mark. It reads, and never runs."""

from twentyone_widget.design.extraction import NEW_NAME, Cut, Listing
from twentyone_widget.design.finding import Finding
from twentyone_widget.design.job import Job
from twentyone_widget.design.loading import from_function, from_sources, with_imports
from twentyone_widget.design.plan import Call, Plan
from twentyone_widget.design.plan_faults import faults_in
from twentyone_widget.design.plan_problem import Problem, Rule
from twentyone_widget.design.plan_things import Things
from twentyone_widget.design.program import TOP_LEVEL, Library, Program
from twentyone_widget.design.reading import in_use
from twentyone_widget.design.report import Review, assess
from twentyone_widget.design.syntax import called_name, is_stored, text
