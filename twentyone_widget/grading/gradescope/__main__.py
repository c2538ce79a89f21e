"""Marks the one submission in Gradescope's layout, whose root is the argument."""

import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from twentyone_widget.grading.gradescope.archive import SETTINGS
from twentyone_widget.grading.gradescope.report import report
from twentyone_widget.grading.intake import read_submission, stage, why_not_marked
from twentyone_widget.grading.marking import mark
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.supervisor import Supervisor
from twentyone_widget.support.files import write_whole


def main(root: Path) -> None:
    settings = Settings.from_json(json.loads((root / "source" / SETTINGS).read_bytes()))
    user = "nobody" if os.geteuid() == 0 else None  # who can reach neither source/ nor results/
    os.umask(0o022)
    with (
        read_submission(root / "submission") as student,
        TemporaryDirectory() as scratch,
        Supervisor(settings, user) as supervisor,
    ):
        os.chmod(scratch, 0o755)
        names = {path: upload.name for path, upload in stage(student, Path(scratch)).items()}
        marking = mark(list(names), supervisor)
        marking.record.files = [names[path] for path in marking.paths]
        marking.record.notes += why_not_marked(names, marking.paths, settings.chosen)
        marking.record.notes += student.notes
    results = json.dumps(report(marking, settings), indent=1)
    write_whole(root / "results" / "results.json", results.encode())


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
