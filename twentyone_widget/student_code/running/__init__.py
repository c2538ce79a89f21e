"""Running a student's code safely: whatever the code does, it ends in a result or a message.

Start with `guard.py`, which makes one call. `recording.py` turns such a call into a list of events,
and `programs.py` makes a whole program of a script or a notebook.

Only this folder traces or patches. It needs no threads, so it also works in a browser.
"""

from twentyone_widget.student_code.running.clock import set_clock_back, students_seconds
from twentyone_widget.student_code.running.errors import (
    RUNAWAY_ENDINGS,
    Ending,
    RunError,
    definition_line,
    did_you_mean,
)
from twentyone_widget.student_code.running.events import (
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
from twentyone_widget.student_code.running.guard import (
    SECONDS_PER_CALL,
    STEPS_PER_CALL,
    Guard,
    Run,
    run,
    stop_guarded_call,
    waiting_frames,
)
from twentyone_widget.student_code.running.memory import (
    Memory,
    MemoryReader,
    Pointer,
    Scope,
    StoredObject,
    plain_text,
)
from twentyone_widget.student_code.running.notebook_program import register_source
from twentyone_widget.student_code.running.patches import (
    pretend_kernel,
    restoring_games,
    silence_tools,
    with_chosen_cards,
    with_function_replaced,
)
from twentyone_widget.student_code.running.programs import (
    WholeProgram,
    program_in_file,
    program_of,
    program_that_calls,
)
from twentyone_widget.student_code.running.recording import Recording, record
from twentyone_widget.student_code.running.scripted_input import answers, answers_left
from twentyone_widget.student_code.running.terminal import Answers
from twentyone_widget.student_code.running.values import (
    InstanceSnapshot,
    as_bool,
    name_of,
    short_repr,
    snapshot,
    student_repr,
)
