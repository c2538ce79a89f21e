"""The marker against labelled programs: python -m benchmarks.verdicts FOLDER...

Each folder has a game.py, and a labels.json. That gives the "game", which is classic or table, and
"rules", which says kept, broken or absent for each.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from tests.support import twentyone


def outcomes(folder):
    """A rule that is absent from a program is rightly not judged, and wrongly anything else."""
    saved = json.loads((folder / "labels.json").read_text())
    labels, lesson = saved["rules"], "08c" if saved["game"] == "table" else "06"
    done = twentyone("check", folder / "game.py", "--json", "--seed", 1, "--lesson", lesson)
    marks = json.loads(done.stdout)
    found = {rule["name"]: rule["verdict"] for rule in marks["rules"]}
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
