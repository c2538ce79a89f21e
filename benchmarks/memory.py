"""The memory of one student's kernel at the end of a lesson, for sizing a JupyterHub."""

import nbformat
from nbclient import NotebookClient

from twentyone_widget.course.editions import lesson_files

PEAK = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
BINDER_MB = 1024


def megabytes(cells):
    notebook = nbformat.v4.new_notebook(cells=[*cells, nbformat.v4.new_code_cell(PEAK)])
    return int(NotebookClient(notebook).execute().cells[-1].outputs[0].text) / 1024


def measure():
    bare = megabytes([])
    *course, strategy = (megabytes(nbformat.read(path, 4).cells) for path in lesson_files())
    for lessons, peak in (("lessons 00 to 08", max(course)), ("lesson 09", strategy)):
        figure = f"{peak:.0f} MB (an empty kernel: {bare:.0f} MB)"
        yield f"peak of a kernel, {lessons}", figure, "Binder's 1 GB", peak < BINDER_MB
