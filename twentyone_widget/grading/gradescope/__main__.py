"""Marks the one submission in Gradescope's layout, whose root is the argument."""

import json
import os
import sys
from pathlib import Path

from twentyone_widget.classic import HouseRules
from twentyone_widget.course.assignment import Assignment
from twentyone_widget.grading.gradescope.archive import SETTINGS
from twentyone_widget.grading.gradescope.report import report
from twentyone_widget.grading.results import Result, Status
from twentyone_widget.grading.supervisor import Supervisor

_NOT_WORK = (".", "__pycache__", "__MACOSX", "site-packages", "node_modules")


def main(root: Path) -> None:
    settings = json.loads((root / "source" / SETTINGS).read_bytes())
    lessons, seed = settings["lessons"], settings["seed"]
    assignment = Assignment(HouseRules(**settings["house"]), settings["design_share"])
    if files := _handed_in(root / "submission"):
        with Supervisor(lessons, seed, assignment.house) as supervisor:
            result = supervisor.mark(files)
    else:
        result = Result(Status.WRONG_FILE, ["No .py or .ipynb file was handed in."])
    text = json.dumps(report(result, lessons, assignment), indent=1)
    (root / "results" / "results.json").write_text(text, "utf-8")


def _handed_in(submission: Path) -> list[Path]:
    """Of two that fit equally the first is marked, so game.py leads, and then the outermost."""
    files = []
    for folder, inner, names in os.walk(submission):
        is_environment = "pyvenv.cfg" in names
        inner[:] = [] if is_environment else [n for n in inner if not n.startswith(_NOT_WORK)]
        files += [Path(folder, name) for name in names if not name.startswith(".")]
    code = [file for file in files if file.suffix.lower() in (".py", ".ipynb") and file.is_file()]
    return sorted(code, key=lambda file: (file.name != "game.py", len(file.parts), file))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
