"""From a student's code to its recording, safely: whatever the code does ends in a message.

Only this folder traces or patches. It needs no threads, so it also works in a browser.
"""

from twentyone_widget.running.errors import RUNAWAYS, Ending, RunError, definition, nearest
from twentyone_widget.running.events import (
    Asked,
    Called,
    Drew,
    Event,
    Printed,
    Raised,
    Returned,
    Shuffled,
    Stepped,
)
from twentyone_widget.running.guard import (
    MAX_SECONDS,
    MAX_STEPS,
    Guard,
    Run,
    run,
    stop,
    waiting_frames,
)
from twentyone_widget.running.patches import (
    afresh,
    games_kept,
    pretend_kernel,
    silence_tools,
    stacked,
    swapped,
)
from twentyone_widget.running.recording import Recording, record
from twentyone_widget.running.scripted_input import answers, answers_left
from twentyone_widget.running.scripts import as_main, like_a_script, registered, takes_a_seed
from twentyone_widget.running.terminal import Answers
from twentyone_widget.running.values import brief, name_of, snapshot, truth, written
