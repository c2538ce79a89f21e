"""The program in a notebook, as the script that its author would have written."""

import ast
import re
import symtable
from collections import defaultdict
from dataclasses import dataclass

from twentyone_widget.student_code.reading.blanks import is_blank
from twentyone_widget.student_code.reading.cells import Cell, python_cell
from twentyone_widget.student_code.reading.files import Source
from twentyone_widget.student_code.reading.set_up import Definition, set_up_by, started_by
from twentyone_widget.student_code.reading.syntax import Def, read_names, stored_names

PACKAGE = "twentyone_widget"
START = """import sys

if __name__ == "__main__":
    main({})"""
SEED = "int(sys.argv[1]) if len(sys.argv) > 1 else None"
_DEFINED = re.compile(r"^(?:def +|class +|(?=\w+ *=))(\w+)", re.M)
_Import = ast.Import | ast.ImportFrom


@dataclass(frozen=True, eq=False)
class _Statement:
    node: ast.stmt
    code: str


def as_script(notebook: Source) -> Source:
    """With a `main`, that and what it needs. The rest of the cells only try things out."""
    cells = [python_cell(cell.writes) if cell.writes else cell for cell in notebook.cells]
    statements = _without_tools(_latest([each for cell in cells for each in _statements(cell)]))
    statements = _with_needed_imports(statements, _modules_written(notebook))
    mains = [e.node for e in statements if isinstance(e.node, Def) and e.node.name == "main"]
    ending = []
    if mains:
        statements = _with_needed_imports(_needed(statements), set())
        ending = [START.format(SEED if mains[0].args.args else "")]
    script = python_cell("\n\n".join([*(each.code for each in statements), *ending]) + "\n")
    return Source([_broken_part(cells, script) or script], is_notebook=False)


def _statements(cell: Cell) -> list[_Statement]:
    found = []
    for node in cell.tree.body:
        decorators = [f"@{ast.unparse(each)}" for each in getattr(node, "decorator_list", [])]
        code = ast.get_source_segment(cell.text, node) or ""
        found.append(_Statement(node, "\n".join([*decorators, code])))
    return found


def _latest(statements: list[_Statement]) -> list[_Statement]:
    """Of the defs of one name, the last that has a body, in the place of the first."""
    latest: dict[object, _Statement] = {}
    for each in statements:
        key = each.node.name if isinstance(each.node, Definition) else each
        if key not in latest or not (isinstance(each.node, Def) and is_blank(each.node)):
            latest[key] = each
    return list(latest.values())


def _without_tools(statements: list[_Statement]) -> list[_Statement]:
    """Such as `check` and `play`, a `!pip` line, and the cell that installs the package."""
    tools, kept = {"get_ipython", "display"}, []
    for each in statements:
        match each.node:
            case ast.ImportFrom(module, aliases) if module == PACKAGE:
                tools |= {alias.asname or alias.name for alias in aliases}
            case ast.Import([ast.alias(name, nickname)]) if name == PACKAGE and nickname:
                tools.add(nickname)
            case ast.FunctionDef(name) | ast.ClassDef(name):
                tools.discard(name)
                kept.append(each)
            case node if not read_names(node) & tools and f'"{PACKAGE}"' not in each.code:
                kept.append(each)
    return kept


def _modules_written(notebook: Source) -> set[str]:
    lines = (cell.text.partition("\\n")[0] for cell in notebook.cells if cell.writes)
    return {name for line in lines for name in re.findall(r"(\w+)\.py\b", line)[:1]}


def _with_needed_imports(statements: list[_Statement], written: set[str]) -> list[_Statement]:
    """An unused one may not be installed. What a cell wrote to a file is in the script itself."""
    used = {"*"}.union(*(read_names(each.node) for each in statements))
    kept = []
    for each in statements:
        match each.node:
            case ast.ImportFrom(module) if module in written:
                pass
            case ast.Import([ast.alias(name, nickname)]) if name in written:
                kept += _statements(python_cell(f"import __main__ as {nickname or name}"))
            case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                names = {(alias.asname or alias.name).partition(".")[0] for alias in aliases}
                kept += [each] if names & used else []
            case _:
                kept.append(each)
    return kept


def _needed(statements: list[_Statement]) -> list[_Statement]:
    """The imports and defs, and whatever sets up a global variable that they use."""
    kept = {each for each in statements if isinstance(each.node, _Import | Definition)}
    setters = _setters(statements)
    added = list(kept)
    while added:
        used = set().union(*(_globals_in(each.code) for each in added))
        added = [each for name in used for each in setters.get(name, []) if each not in kept]
        kept.update(added)
    return [each for each in statements if each in kept]


def _setters(statements: list[_Statement]) -> dict[str, list[_Statement]]:
    """By variable. Below the last def, one that has its value already is only being tried out."""
    defs = {each.node.name: each.node for each in statements if isinstance(each.node, Definition)}
    last = max(place for place, each in enumerate(statements) if each.node in defs.values())
    nodes = [node for each in defs.values() for node in ast.walk(each)]
    has_a_value = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    setters: dict[str, list[_Statement]] = defaultdict(list)
    for place, each in enumerate(statements):
        node = each.node
        is_a_constant = isinstance(node, ast.Assign) and not read_names(node)
        for name in set_up_by(node, defs) - defs.keys():
            if is_a_constant and name in stored_names(node):
                setters[name] = [each]
            elif place < last or name not in has_a_value or name in started_by(node, defs):
                setters[name].append(each)
            if place < last and not is_a_constant:
                has_a_value.add(name)
    return setters


def _globals_in(code: str) -> set[str]:
    if python_cell(code).error or "await " in code:
        return set()
    tables, names = [symtable.symtable(code, "", "exec")], set()
    for table in tables:
        tables += table.get_children()
        names |= {e.get_name() for e in table.get_symbols() if e.is_global() and e.is_referenced()}
    return names


def _broken_part(cells: list[Cell], script: Cell) -> Cell | None:
    """A cell that is not Python, if the program needs something that only it defines."""
    defined = {node.name for node in script.tree.body if isinstance(node, Definition)}
    missing = ({"main"} | read_names(script.tree)) - defined - stored_names(script.tree)
    for cell in cells:
        if cell.error and missing.intersection(_DEFINED.findall(cell.text)):
            return cell
    return None
