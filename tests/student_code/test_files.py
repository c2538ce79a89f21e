import ast
import json
import sys

import nbformat
import pytest
from nbconvert import PythonExporter

from twentyone_widget.course import editions
from twentyone_widget.student_code.reading import Unreadable, python_cell, read_source

CODE = "def f():\n    return 1\n"
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": CODE}], "nbformat": 4})
OLD = json.dumps({"worksheets": [{"cells": [{"cell_type": "code", "input": [CODE]}]}]})
CONFLICT = "x = 1\n<<<<<<< HEAD\nx = 2\n=======\nx = 3\n>>>>>>> main\n"


@pytest.fixture
def read(tmp_path):
    def read(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return read_source(tmp_path / name)

    return read


@pytest.mark.parametrize(
    ("name", "text"),
    [(name, NOTEBOOK) for name in ("a.ipynb.json", "a.ipynb.txt", "a.json", "a", "a.py")]
    + [(name, CODE) for name in ("a.py.txt", "a.py (1).txt", "a.txt", "a.ipynb")],
)
def test_the_content_decides(read, name, text):
    source = read(name, text)
    assert (source.is_notebook, [cell.text for cell in source.cells]) == (text != CODE, [CODE])


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("notes.txt", "Sorry", "not a .py"),
        ("a.py.bak", CODE, "not a .py"),
        ("a.ipynb", OLD, "Save it again from Jupyter"),
        ("a.ipynb", "<!DOCTYPE html>", "saved web page"),
        ("a.ipynb", "{\n" + CONFLICT, "Line 3 is a git conflict marker"),
    ],
)
def test_what_holds_no_code_says_why(read, name, text, cause):
    with pytest.raises(Unreadable, match=cause):
        read(name, text)


@pytest.mark.parametrize("lesson", ["02", "06", "08b"])
def test_an_export_is_read_as_its_notebook(read, lesson):
    notebook = nbformat.reads(json.dumps(editions.worked(lesson)), 4)
    notebook.cells.append(nbformat.v4.new_code_cell("%%time\n" + CODE))
    export = read("a.py", PythonExporter().from_notebook_node(notebook)[0])
    original = read("a.ipynb", json.dumps(notebook))
    assert (export.is_notebook, export.lesson) == (True, lesson)
    assert [ast.dump(c.tree) for c in export.cells] == [ast.dump(c.tree) for c in original.cells]


@pytest.mark.parametrize("marker", ["# %%", "# In[1]:"])
def test_a_program_written_in_cells_is_still_a_program(read, marker):
    assert not read("a.py", f"{marker}\nimport sys\nprint(sys.argv[1])").is_notebook


@pytest.mark.parametrize(
    ("code", "takes_a_seed"),
    [("seed = sys.argv[1]", True), ("import argparse", True), ("x = 1  # no argv here", False)],
)
def test_a_program_takes_a_seed_if_its_code_reads_the_command_line(read, code, takes_a_seed):
    assert read("a.py", code).takes_a_seed == takes_a_seed


def test_a_conflict_in_a_script_is_named():
    assert python_cell(CONFLICT).error.startswith("Line 2 is a git conflict marker")


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python reads them")
@pytest.mark.parametrize(
    "line", ['f"{d["a"]}"', 'f"{", ".join(x)}"', "f\"{'\\n'.join(x)}\"", "type A = int"]
)
def test_newer_syntax_is_named(line):
    assert "needs Python 3.12, and this is Python 3.11" in python_cell(line).error


@pytest.mark.parametrize("line", ['print(f"{x")', 'print(f"{a} and {b}", "c"'])
def test_an_ordinary_mistake_is_not_called_newer_syntax(line):
    assert python_cell(line).error.startswith("Python cannot read line 1")
