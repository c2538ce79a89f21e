"""The verdict on each labelled answer and program, and the verdicts that were saved.

A test compares the two, so a rewrite cannot change a verdict unnoticed. When a change is meant,
run `python -m tests.verdicts` to save them again, and read the difference in git.
The right answers and the sound plans are not here, as their own tests require each to pass.
"""

import json
import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.students import cell, examples
from tests.support import ROOT, twentyone
from twentyone_widget import check

SAVED = ROOT / "tests/data/verdicts.json"
# Each label starts with the name of the exercise. Other files' labels are their verdicts.
ANSWERS = ["told.txt", *(f"answers/wrong_{letter}.txt" for letter in "abcdef")]
PROGRAMS = ["class.txt", "programs.txt", "joined.txt"]


def marks_of(text, *flags, settings=None):
    """What `twentyone check --json` says of a program. `# file: NAME` starts each of its files."""
    files = dict(re.findall(r"# file: (\S+)\n(.*?)(?=# file: |\Z)", text, re.S))
    files = files or {"game.py": text}
    if settings:
        files["assignment.toml"] = settings
    with TemporaryDirectory() as folder:
        for name, code in files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(code, "utf-8")
        program = "table.py" if "table.py" in files else "game.py"
        done = twentyone("check", program, "--json", "--seed", 1, *flags, cwd=folder)
    return json.loads(done.stdout)


def rules_that_are(verdict, marks):
    """The names of the rules with this verdict, such as "broken"."""
    return sorted(rule["name"] for rule in marks["rules"] if rule["verdict"] == verdict)


def marked(file, text):
    """What `twentyone check --json` says of one program."""
    return marks_of(text, *(["--lesson", "08c"] if file == "joined.txt" else []))


def check_in_short(verdict):
    return "passes" if verdict else f"fails: {verdict.mistake}"


def marks_in_short(marks):
    broken, not_judged = rules_that_are("broken", marks), rules_that_are("not-judged", marks)
    return (
        f"mark {marks['mark']}, behaviour {marks['behaviour']}, design {marks['design']}; "
        f"broken: {' '.join(broken)}; not judged: {' '.join(not_judged)}"
    )


@cache
def numbered(file):
    """Each example's key among the saved verdicts, by its code."""
    pairs = enumerate(examples(file), start=1)
    return {code: f"{number} {label[:50]}" for number, (label, code) in pairs}


@cache
def all_saved():
    return json.loads(SAVED.read_text("utf-8"))


def saved(file, code):
    return all_saved()[file][numbered(file)[code]]


def save_again():
    verdicts = {file: {} for file in ANSWERS + PROGRAMS}
    for file in verdicts:
        for label, code in examples(file):
            if file in PROGRAMS:
                verdict = marks_in_short(marked(file, code))
            else:
                verdict = check_in_short(check(cell(code)[label.partition(" ")[0]]))
            verdicts[file][numbered(file)[code]] = verdict
    SAVED.write_text(json.dumps(verdicts, indent=1, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    save_again()
