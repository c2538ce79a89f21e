"""`twentyone grade` against nbgrader, and against running each program once."""

import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from nbformat.v4 import new_code_cell

from tests.grading.submissions import finished
from tests.students import examples
from tests.support import COMMAND, SAMPLE_IN
from twentyone_widget.course import editions

HEALTHY = json.dumps(editions.worked("06"))
BROKEN = [
    HEALTHY[:999],
    HEALTHY.replace("while bankroll > 0:", "while bankroll > 0"),
    HEALTHY.replace("    deck.shuffle()", "    while True: pass"),
    finished("06", "while True: print(1)", "input()"),
    finished("06", "import os; os._exit(1)"),
    "",
]
PEER_RUNS = 20
# It has an environment of its own, because it adds to the JupyterLab that the tests use.
NBGRADER = Path(sys.prefix, "nbgrader", "bin", "nbgrader")
CELL = {"schema_version": 3, "grade": False, "solution": False, "locked": False}


def grade(download, out, system):
    command = [
        *COMMAND,
        "grade",
        download,
        "-o",
        out,
        "--seed",
        "1",
        "--lesson",
        "06",
        "--system",
        system,
    ]
    subprocess.run(command, capture_output=True, check=True)


def seconds_to_grade(scratch, count, broken_every=10):
    download, out = scratch / f"in{count}", scratch / f"out{count}"
    download.mkdir()
    for n in range(count):
        text = HEALTHY if not broken_every or n % broken_every else BROKEN[n // 10 % len(BROKEN)]
        (download / f"student{n}_{n + 1}_{n + 1000}_06.ipynb").write_text(text)
    start = time.perf_counter()
    grade(download, out, "canvas")
    seconds = time.perf_counter() - start
    with (out / "grades.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert all(row["points"] == "2" for row in rows if int(row["id"]) % 10 != 1)
    return seconds, len(rows)


def whole_programs():
    """A class of every kind, right and wrong, against running each once on the sample."""
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        programs = [text for label, text in examples("class.txt") if not label.startswith("table")]
        for number, text in enumerate(programs * 3):
            (scratch / f"in/{number}").mkdir(parents=True)
            for name, code in re.findall(r"# file: (\S+)\n(.*?)(?=# file: |\Z)", text, re.S):
                (scratch / f"in/{number}" / name).write_text(code)
        start = time.perf_counter()
        for path in scratch.glob("in/*/game.py"):
            subprocess.run(
                [sys.executable, path, "9"], input=SAMPLE_IN.encode(), capture_output=True
            )
        middle = time.perf_counter()
        grade(scratch / "in", scratch / "out", "plain")
        plain, ours = middle - start, time.perf_counter() - middle
    figure = f"{ours / plain:.1f} ({ours:.1f} s against {plain:.1f} s for {3 * len(programs)})"
    yield "marking whole programs, over running each once", figure, 10, ours <= 10 * plain


def seconds_for_nbgrader(scratch, count):
    """Its autograde on the same notebook, with a test cell for each exercise."""
    notebook = json.loads(HEALTHY)
    for cell in notebook["cells"]:
        if "BEGIN SOLUTION" in "".join(cell["source"]):
            cell["metadata"]["nbgrader"] = CELL | {"grade_id": cell["id"], "solution": True}
    for name in ("play_hand", "main"):
        metadata = {"nbgrader": CELL | {"grade_id": name, "grade": True, "points": 1}}
        notebook["cells"].append(new_code_cell(f"assert check({name})", metadata=metadata))
    for folder in ["source", *(f"submitted/student{n}" for n in range(count))]:
        (scratch / folder / "work").mkdir(parents=True)
        (scratch / folder / "work/06.ipynb").write_text(json.dumps(notebook))
    env = os.environ | {"PATH": f"{NBGRADER.parent}:{os.environ['PATH']}"}  # it runs alembic
    run = partial(subprocess.run, cwd=scratch, env=env, check=True, capture_output=True)
    run([NBGRADER, "generate_assignment", "work"])
    start = time.perf_counter()
    run([NBGRADER, "autograde", "work"])
    assert len(list(scratch.glob("autograded/*/work/06.ipynb"))) == count
    return time.perf_counter() - start


def measure():
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (few, _), (many, rows) = seconds_to_grade(scratch, 30), seconds_to_grade(scratch, 300)
        ours, _ = seconds_to_grade(scratch, PEER_RUNS, broken_every=None)
        peer = seconds_for_nbgrader(scratch, PEER_RUNS)
    yield "rows for 300 submissions, 30 of them broken", f"{rows} in {many:.0f} s", 300, rows == 300
    figure = f"{peer / ours:.1f} ({ours:.1f} s against {peer:.1f} s for {PEER_RUNS})"
    yield "speed over nbgrader's autograde", figure, 20, peer >= 20 * ours
    yield "time for 300 over 30", f"{many / few:.1f}", 11, many <= 11 * few
    yield from whole_programs()
