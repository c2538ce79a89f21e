"""Reading a program for all of its findings."""

import ast
from dataclasses import replace

from twentyone_widget.design import copies, flow, sharing, single_functions
from twentyone_widget.design.finding import Finding
from twentyone_widget.reading.program import TOP_LEVEL, Function, Program
from twentyone_widget.reading.syntax import called_name, load, walk

LONGEST_EXPERIMENT = 12  # the load of a loose block in a notebook that is not yet a program

_READERS = (
    single_functions.overloads,
    sharing.global_variables,
    sharing.catch_alls,
    single_functions.little_passing,
    flow.chains,
    flow.recursion,
    copies.copies,
    single_functions.names,
    single_functions.promises,
)


def findings_in(program: Program, functions: list[Function]) -> list[Finding]:
    written = sorted(
        (each for each in functions if not each.is_blank), key=lambda each: each.node.lineno
    )
    return [finding for read in _READERS for finding in read(program, written)]


def in_use(program: Program) -> list[Function]:
    """The loose code and all that it leads to. With nothing to start it, every function counts."""
    loose = [_loose_work(program, top) for top in program.top_levels]
    loose = [each for each in loose if each.load]
    reached = program.reached(loose)
    if program.is_notebook or sum(each.load for each in reached) <= single_functions.ONE_JOB:
        mains = [
            each
            for name, each in program.functions.items()
            if name == "main" and each.load > single_functions.ONE_JOB
        ]
        return program.reached([*loose, *(mains or program.functions.values())])
    return reached


def _loose_work(program: Program, top: Function) -> Function:
    """Without constants, and in a notebook, without the lines that only try something out."""

    def is_work(statement: ast.stmt) -> bool:
        nodes = list(walk([statement]))
        if program.is_notebook:
            asks = any(called_name(node) == "input" for node in nodes)
            return load([statement]) > (3 if asks else LONGEST_EXPERIMENT)
        acts = any(program.targets(top, node) or called_name(node) == "input" for node in nodes)
        return acts or not isinstance(statement, ast.Assign | ast.AnnAssign)

    node = ast.parse("def top(): pass").body[0]
    assert isinstance(node, ast.FunctionDef)
    node.body = list(filter(is_work, top.node.body))
    return replace(top, name=TOP_LEVEL, node=node)
