"""`twentyone check` as a whole command, against the same command in the last release."""

import compileall
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

from tests.students import examples
from tests.support import COMMAND, ROOT

LAST_RELEASE = "ccc5ff0"
EVERY = 3  # of the class's programs, right and wrong


def seconds_to_check(program, package):
    start = time.perf_counter()
    subprocess.run(
        [*COMMAND, "check", program.name, "--seed", "1"],
        cwd=program.parent,
        env=os.environ | {"PYTHONPATH": str(package)},
        capture_output=True,
    )
    return time.perf_counter() - start


def measure():
    with tempfile.TemporaryDirectory() as folder:
        release = Path(folder, "release")
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, release], check=True)
        subprocess.run(["git", "checkout", "--quiet", LAST_RELEASE], cwd=release, check=True)
        for package in (release, ROOT):  # as pip does when it installs a package
            compileall.compile_dir(package / "twentyone_widget", quiet=1)
        totals = {"right": [0, 0, 0], "other": [0, 0, 0]}
        for number, (label, text) in enumerate(examples("class.txt")[::EVERY]):
            work = Path(folder, str(number))
            work.mkdir()
            for name, code in re.findall(r"# file: (\S+)\n(.*?)(?=# file: |\Z)", text, re.S):
                (work / name).write_text(code)
            if (work / "game.py").exists():
                total = totals["right" if label.startswith("clean") else "other"]
                total[0] += seconds_to_check(work / "game.py", release)
                total[1] += seconds_to_check(work / "game.py", ROOT)
                total[2] += 1
    for kind, (before, now, count) in totals.items():
        figure = f"{now / before:.2f} ({now / count:.2f} s against {before / count:.2f} s)"
        yield (
            f"check on {count} {kind} programs, over {LAST_RELEASE}",
            figure,
            0.5,
            now <= before / 2,
        )
