"""The structure of any program: its calls, its findings and a mark. It reads, and never runs."""

from twentyone_widget.design.chart import Box, boxes
from twentyone_widget.design.extraction import NEW_NAME, Cut, Listing
from twentyone_widget.design.finding import Finding
from twentyone_widget.design.job import Job
from twentyone_widget.design.readers import in_use
from twentyone_widget.design.report import Review, assess
from twentyone_widget.design.rubric import shared_out
