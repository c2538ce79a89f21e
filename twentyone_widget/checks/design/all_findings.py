"""Reading a program for all of its findings."""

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
from twentyone_widget.student_code.reading.function import Function, total_load
from twentyone_widget.student_code.reading.program import Program
from twentyone_widget.student_code.reading.syntax import called_name, reading_effort, walk

SMALLEST_PROGRAM = 16  # the load of code that is more than a trial of some functions
# The load of a loose block in a notebook that is not yet a program.
LONGEST_EXPERIMENT = 12
LONGEST_EXPERIMENT_THAT_ASKS = 3


def findings_in(program: Program, functions: list[Function], is_whole: bool) -> list[Finding]:
    written = [each for each in functions if not each.is_blank]
    written.sort(key=lambda each: each.node.lineno)
    return [
        *unused.blanks(functions),
        *length.long_functions(written),
        *global_variables.global_variables(program, written),
        *length.poor_sharing(program, written, is_whole),
        *chains.chains(program, written),
        *chains.recursion(program, written),
        *duplicates.copies(written),
        *naming.poor_function_names(written),
        *naming.poor_variable_names(written),
        *unused.tips(program, written),
    ]


def in_use(program: Program) -> list[Function]:
    """The loose code and all that it leads to. With nothing to start it, every function counts."""
    loose = [_loose_work(program, top) for top in program.top_levels]
    loose = [each for each in loose if each.load]
    reached = program.reached(loose)
    if not program.is_notebook and total_load(reached) > SMALLEST_PROGRAM:
        return reached
    main = program.functions.get("main")
    if main and main.load > SMALLEST_PROGRAM:
        return program.reached([*loose, main])
    return program.reached([*loose, *program.functions.values()])


def _loose_work(program: Program, top: Function) -> Function:
    """Without constants, and in a notebook, without the lines that only try something out."""
    if program.is_notebook:
        work = [each for each in top.node.body if not _is_an_experiment(each)]
    else:
        work = [each for each in top.node.body if not _sets_a_constant(program, top, each)]
    return Function.loose(work, top.file, top.lines)


def _is_an_experiment(statement: ast.stmt) -> bool:
    most = LONGEST_EXPERIMENT_THAT_ASKS if _asks(statement) else LONGEST_EXPERIMENT
    return reading_effort([statement]) <= most


def _sets_a_constant(program: Program, top: Function, statement: ast.stmt) -> bool:
    acts = _asks(statement) or any(program.targets(top, node) for node in walk([statement]))
    return isinstance(statement, ast.Assign | ast.AnnAssign) and not acts


def _asks(statement: ast.stmt) -> bool:
    return any(called_name(node) == "input" for node in walk([statement]))
