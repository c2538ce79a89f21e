"""The marker against labelled programs: python -m benchmarks.verdicts FOLDER...

Each folder has a game.py, and a labels.json whose "rules" says kept, broken or absent for each.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from twentyone_widget.grading.marking import mark
from twentyone_widget.grading.single_file import Request
from twentyone_widget.grading.supervisor import Supervisor


def outcomes(folder):
    """A rule that is absent from a program is rightly not judged, and wrongly anything else."""
    labels = json.loads((folder / "labels.json").read_text())["rules"]
    path = (folder / "game.py").resolve()
    with Supervisor(Request(path, None, 1).settings()) as supervisor:
        found = {
            rule.id: rule.verdict for work in mark([path], supervisor).works for rule in work.rules
        }
    for name, label in labels.items():
        verdict = found.get(name, "not-judged")
        if verdict == "not-judged":
            yield "not judged, and absent" if label == "absent" else "not judged"
        else:
            yield "right" if verdict == label else f"falsely {verdict}"


if __name__ == "__main__":
    counts = Counter(each for folder in sys.argv[1:] for each in outcomes(Path(folder)))
    for name, count in counts.most_common():
        print(f"{name}: {count} of {counts.total()}, {count / counts.total():.1%}")
