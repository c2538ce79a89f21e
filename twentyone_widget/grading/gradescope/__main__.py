"""Marking one submission on Gradescope. The argument is Gradescope's folder, /autograder."""

import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from twentyone_widget.grading.gradescope.archive import SETTINGS_FILE
from twentyone_widget.grading.gradescope.report import report
from twentyone_widget.grading.intake import read_submission, stage
from twentyone_widget.grading.marking import mark
from twentyone_widget.grading.marks import Marks
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.supervisor import Supervisor
from twentyone_widget.support.files import write_atomically


def main(root: Path) -> None:
    settings = Settings.from_json(json.loads((root / "source" / SETTINGS_FILE).read_bytes()))
    # The student's code runs as `nobody`, a user who can reach neither source/ nor results/.
    user = "nobody" if os.geteuid() == 0 else None
    os.umask(0o022)
    with (
        read_submission(root / "submission") as student,
        TemporaryDirectory() as scratch,
        Supervisor(settings, user) as supervisor,
    ):
        marks = Marks(files=stage(student, Path(scratch)), notes=student.notes)
        mark(marks, supervisor)
    print(supervisor.sandbox)  # Gradescope shows this to the teacher only
    results = json.dumps(report(marks, settings), indent=1)
    write_atomically(root / "results" / "results.json", results.encode())


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
