"""Results that show themselves, in a notebook and on a page."""

from twentyone_widget.support.display.commands import shell_quote
from twentyone_widget.support.display.feedback import (
    Branch,
    Code,
    Diagram,
    Feedback,
    Heading,
    Part,
    Picture,
    Table,
)
from twentyone_widget.support.display.shown import Shown
