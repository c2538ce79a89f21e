"""Reads a student's code into cells, functions, calls and variables.

Nothing here runs the code, or knows about cards. `files.py` reads a file into a `Source` made of
`Cell`s. `loading.py` turns sources, or a live function, into a `Program` made of `Function`s.
`frames.py`, `statements.py` and `reachable.py` connect running code and live objects to that text.
"""

from twentyone_widget.student_code.reading.blanks import STARTER_LINE, is_blank, is_unwritten
from twentyone_widget.student_code.reading.cells import Cell, notebook_cell, python_cell
from twentyone_widget.student_code.reading.files import (
    MAX_FILE_BYTES,
    Damage,
    Source,
    Unreadable,
    read_source,
)
from twentyone_widget.student_code.reading.frames import (
    TEACHER_TEST_PREFIX,
    Line,
    Span,
    is_our_frame,
    is_students_file,
    is_students_frame,
    local_variables,
    students_frames,
)
from twentyone_widget.student_code.reading.function import TOP_LEVEL, Function
from twentyone_widget.student_code.reading.loading import (
    program_from_function,
    program_from_sources,
    sources_with_imports,
)
from twentyone_widget.student_code.reading.program import Library, Program
from twentyone_widget.student_code.reading.reachable import (
    Reference,
    functions_reached,
    globals_of,
    is_students_object,
    names_mentioned,
    references_from,
    variables_of,
)
from twentyone_widget.student_code.reading.statements import (
    Statement,
    functions_in_same_file,
    is_unedited,
    statement_at,
)
from twentyone_widget.student_code.reading.syntax import (
    blocks_of,
    called_method,
    called_name,
    changed_names,
    code_text,
    is_stored,
    read_names,
    root_name,
    stored_names,
    walk,
)
