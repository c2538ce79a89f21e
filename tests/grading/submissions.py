"""Notebooks as students hand them in."""

import json

from twentyone_widget.course import editions


def notebook(*cells, **metadata):
    code = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    content = {"cells": [code | {"source": cell} for cell in cells], "metadata": metadata}
    return json.dumps(content | {"nbformat": 4, "nbformat_minor": 4}, ensure_ascii=False)


def worked_cells(lesson):
    cells = editions.worked(lesson)["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def finished(lesson="06", *before):
    return notebook(*before, *worked_cells(lesson))
