"""`twentyone assignment`: the sheet, the starter and the sample run. Start at `folder.py`."""

from twentyone_widget.grading.handout.folder import write_handout
