"""The structure of any program: its calls, its findings and a mark. It reads, and never runs."""

from twentyone_widget.checks.design.all_findings import in_use
from twentyone_widget.checks.design.chart import Box, boxes
from twentyone_widget.checks.design.extraction import NEW_NAME, Cut, Listing
from twentyone_widget.checks.design.finding import Finding
from twentyone_widget.checks.design.job import Job
from twentyone_widget.checks.design.report import Review, assess
from twentyone_widget.checks.design.rubric import PRICES, shared_out
