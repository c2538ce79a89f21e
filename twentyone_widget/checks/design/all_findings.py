"""Chooses which of a program's functions to review, and collects every finding on them."""

import ast

from twentyone_widget.checks.design import (
    chains,
    duplicates,
    global_variables,
    length,
    naming,
    unused,
)
from twentyone_widget.checks.design.finding import Finding
from twentyone_widget.student_code.reading.function import Function, total_effort
from twentyone_widget.student_code.reading.program import Program
from twentyone_widget.student_code.reading.syntax import called_name, reading_effort, walk

# These three are measured by `reading_effort`.
MAX_TRIAL_EFFORT = 16  # code this small only tries some functions, and is not the program
MAX_EXPERIMENT_EFFORT = 12  # a top-level statement in a notebook that is this small is ignored
MAX_EXPERIMENT_EFFORT_WITH_INPUT = 3


def findings_in(program: Program, functions: list[Function], is_whole: bool) -> list[Finding]:
    """Return every finding that reading these functions shows. None has a cost yet."""
    written = [function for function in functions if not function.is_blank]
    written.sort(key=lambda function: function.node.lineno)
    return [
        *unused.blank_functions(functions),
        *length.long_functions(written),
        *global_variables.global_variables(program, written),
        *length.too_few_helpers(program, written, is_whole),
        *chains.chained_parts(program, written),
        *chains.recursion_as_loop(program, written),
        *duplicates.duplicate_code(written),
        *naming.poor_function_names(written),
        *naming.poor_variable_names(written),
        *unused.tips(program, written),
    ]


def functions_in_use(program: Program) -> list[Function]:
    """Return the top-level code and the functions that it leads to.

    If the top-level code does not start the program, `main` is taken to start it. If there is no
    `main` of any size either, every function counts.
    """
    top_levels = [_top_level_work(program, top_level) for top_level in program.top_levels]
    top_levels = [top_level for top_level in top_levels if top_level.effort]
    reached = program.reached(top_levels)
    if not program.is_notebook and total_effort(reached) > MAX_TRIAL_EFFORT:
        return reached
    main = program.functions.get("main")
    if main and main.effort > MAX_TRIAL_EFFORT:
        return program.reached([*top_levels, main])
    return program.reached([*top_levels, *program.functions.values()])


def _top_level_work(program: Program, top_level: Function) -> Function:
    """Return the top-level code without a script's constants or a notebook's experiments."""
    body = top_level.node.body
    if program.is_notebook:
        work = [statement for statement in body if not _is_an_experiment(statement)]
    else:
        work = [statement for statement in body if not _is_constant(program, top_level, statement)]
    return Function.top_level(work, top_level.file, top_level.lines)


def _is_an_experiment(statement: ast.stmt) -> bool:
    limit = MAX_EXPERIMENT_EFFORT_WITH_INPUT if _calls_input(statement) else MAX_EXPERIMENT_EFFORT
    return reading_effort([statement]) <= limit


def _is_constant(program: Program, top_level: Function, statement: ast.stmt) -> bool:
    """Check for an assignment that uses neither `input` nor a function of the program."""
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or _calls_input(statement):
        return False
    return not any(program.targets(top_level, node) for node in walk([statement]))


def _calls_input(statement: ast.stmt) -> bool:
    return any(called_name(node) == "input" for node in walk([statement]))
