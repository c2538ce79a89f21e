"""`review` against marks given without it: `python -m benchmarks.calibration FOLDER MARKS...`.

FOLDER has a folder of .py files for each program. Each MARKS file has lines of a program's folder,
a tab and a mark. The programs are other people's, so they are not in this repository.
"""

import sys
from pathlib import Path
from statistics import correlation, mean

from twentyone_widget.checks.design import functions_in_use, review_functions
from twentyone_widget.course.games import LIBRARY
from twentyone_widget.student_code.reading import program_from_sources, read_source


def reviewed(folder):
    program = program_from_sources(
        {each.name: read_source(each) for each in folder.glob("*.py")}, LIBRARY
    )
    return review_functions(program, functions_in_use(program)).score


def ranks(marks):
    return [sum(other < mark for other in marks) + marks.count(mark) / 2 for mark in marks]


def compared(ours, theirs):
    gaps = [abs(a - b) for a, b in zip(ours, theirs, strict=True)]
    return (
        f"rank correlation {correlation(ranks(ours), ranks(theirs)):.2f}, {mean(gaps):.2f} apart "
        f"on average, {sum(gap >= 3 for gap in gaps)} of {len(gaps)} off by 3 or more"
    )


if __name__ == "__main__":
    folder, *files = map(Path, sys.argv[1:])
    tables = [dict(line.split("\t")[:2] for line in f.read_text().splitlines()) for f in files]
    marks = [[float(table[name]) for name in sorted(tables[0])] for table in tables]
    ours = [reviewed(folder / name) for name in sorted(tables[0])]
    print(
        "review against the mean mark:", compared(ours, list(map(mean, zip(*marks, strict=True))))
    )
    print("the first marker against the last:", compared(marks[0], marks[-1]))
