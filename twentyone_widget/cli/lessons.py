"""The commands `lessons`, `lab` and `assignment`, which write what students are given."""

import os
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any


def lessons(args: Namespace) -> None:
    from twentyone_widget.course.editions import (
        damaged_lessons,
        hand_out,
        our_editions,
        solutions_in,
    )

    if args.course and args.course.resolve() == args.dir.resolve():
        raise ValueError(f"{args.dir} holds your answers. Give another folder for the students.")
    if args.course:
        editions = _prepare_course(args)
    else:
        editions = our_editions(solutions=not args.no_solutions)
    written = hand_out(args.dir, editions, args.install_from, renew=bool(args.course))
    kept = len(editions) - written
    print(f"Lessons are in {args.dir}: {written} written, {kept} already there and not changed.")
    damaged = damaged_lessons(args.dir, editions)
    if damaged:
        print(f"WARNING: these cannot be opened. Move them to get new ones: {', '.join(damaged)}")
    with_answers = solutions_in(args.dir) if args.no_solutions else []
    if with_answers:
        names = ", ".join(with_answers)
        print(f"WARNING: these still lead to the answers, so use a new folder: {names}")


def _prepare_course(args: Namespace) -> dict[str, dict[str, Any]]:
    """Test a teacher's course, write the files that its lessons use, and return its notebooks."""
    from twentyone_widget.course.editions import is_outdated_and_edited
    from twentyone_widget.grading.course_proof import proved_course
    from twentyone_widget.support.files import write_atomically

    course = proved_course(args.course, not args.no_solutions)
    conflicts = [
        name
        for name, new in course.editions.items()
        if is_outdated_and_edited(args.dir / name, new)
    ]
    for name, data in course.files.items():
        path = args.dir / name
        if path.exists() and path.read_bytes() != data:
            conflicts.append(name)
    if conflicts:
        raise ValueError(
            f"{args.dir} has other versions of these, which may hold someone's work: "
            f"{', '.join(conflicts)}. Move them away, or give a new folder. Nothing was written."
        )
    for name, data in course.files.items():
        write_atomically(args.dir / name, data)
    return course.editions


def lab(args: Namespace) -> None:
    from jupyterlab.labapp import LabApp

    lessons(args)
    sys.stdout.flush()
    # These settings turn on line numbers, which `check` refers to. A user's own settings still win.
    paths = [os.environ.get("JUPYTER_CONFIG_PATH"), str(Path(__file__).parent / "jupyter")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
    os.chdir(args.dir)
    LabApp.launch_instance(["--LabApp.default_url=/lab/tree/00_play.ipynb", *args.flags])


def assignment(args: Namespace) -> None:
    from twentyone_widget.grading.handout import write_handout

    print(*write_handout(args.dir, args.game), sep="\n")
