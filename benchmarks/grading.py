"""`twentyone grade` against running each notebook through `jupyter execute`."""

import csv
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.grading.submissions import finished
from tests.students import examples
from tests.support import SAMPLE_IN, twentyone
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


def seconds_to_grade(scratch, count):
    download, out = scratch / f"in{count}", scratch / f"out{count}"
    download.mkdir()
    for n in range(count):
        text = HEALTHY if n % 10 else BROKEN[n // 10 % len(BROKEN)]
        (download / f"student{n}_{n + 1}_{n + 1000}_06.ipynb").write_text(text)
    start = time.perf_counter()
    twentyone("grade", download, "-o", out, "--seed", 1)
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
        twentyone("grade", scratch / "in", "-o", scratch / "out", "--seed", 1)
        plain, ours = middle - start, time.perf_counter() - middle
    figure = f"{ours / plain:.1f} ({ours:.1f} s against {plain:.1f} s for {3 * len(programs)})"
    yield "marking whole programs, over running each once", figure, 10, ours <= 10 * plain


def measure():
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (few, _), (many, rows) = seconds_to_grade(scratch, 30), seconds_to_grade(scratch, 300)
        (scratch / "one.ipynb").write_text(HEALTHY)
        start = time.perf_counter()
        for _ in range(PEER_RUNS):
            command = [Path(sys.executable).with_name("jupyter"), "execute", scratch / "one.ipynb"]
            subprocess.run(command, check=True, capture_output=True)
        peer = (time.perf_counter() - start) / PEER_RUNS
    yield "rows for 300 submissions, 30 of them broken", rows, 300, rows == 300
    ratio = peer / (many / 300)
    figure = f"{ratio:.1f} ({many / 300:.2f} s each against {peer:.2f} s)"
    yield "speed over jupyter execute", figure, 2, ratio >= 2
    yield from whole_programs()
    yield "time for 300 over 30", f"{many / few:.1f}", 11, many <= 11 * few
