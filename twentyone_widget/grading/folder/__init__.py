"""The folder of marks: what a run keeps there, and what the teacher types there.

Start at `MarksFolder`, in `storage.py`.
"""

from twentyone_widget.grading.folder.overrides import OverridesFile
from twentyone_widget.grading.folder.saved_run import Published, SavedRun
from twentyone_widget.grading.folder.storage import GRADEBOOK, TABLE, MarksFolder
