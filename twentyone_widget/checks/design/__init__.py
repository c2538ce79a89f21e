"""Reviews how a program is divided into functions. It reads the code, and never runs it.

Start at `review_functions` in `report.py`. It collects the findings that `all_findings.py` lists,
and `rubric.py` turns them into a mark. `extraction.py` is the analysis behind `extract`.
"""

from twentyone_widget.checks.design.all_findings import functions_in_use
from twentyone_widget.checks.design.chart import Box, chart_boxes
from twentyone_widget.checks.design.extraction import DEFAULT_FUNCTION_NAME, Cut, Listing
from twentyone_widget.checks.design.finding import Finding
from twentyone_widget.checks.design.job import Job
from twentyone_widget.checks.design.report import Review, review_functions
from twentyone_widget.checks.design.rubric import PRICES, split_in_tenths
