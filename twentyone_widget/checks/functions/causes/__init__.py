"""Why a function failed. A cause is named only when a run has shown it.

Either it is seen in the recording of the failed case, or it accounts for every one of the
function's answers. Otherwise the student gets the facts: when it goes wrong, and what ran.
"""

from twentyone_widget.checks.functions.causes.explaining import Explanation, explain
