"""`lessons`, `lab` and `assignment`: what students are given."""

import os
import sys
from argparse import Namespace


def lessons(args: Namespace) -> None:
    from twentyone_widget.course.building import build_course
    from twentyone_widget.course.editions import damaged_in, hand_out, our_editions, solutions_in

    if args.course and args.course.resolve() == args.dir.resolve():
        raise ValueError(f"{args.dir} holds your answers. Give another folder for the students.")
    if args.course:
        editions = {e.file: e.edition for e in build_course(args.course, not args.no_solutions)}
    else:
        editions = our_editions(solutions=not args.no_solutions)
    written = hand_out(args.dir, editions, args.install_from)
    kept = len(editions) - written
    print(f"Lessons are in {args.dir}: {written} written, {kept} already there and left alone.")
    damaged = damaged_in(args.dir, editions)
    if damaged:
        print(f"WARNING: these cannot be opened. Move them to get new ones: {', '.join(damaged)}")
    left = solutions_in(args.dir) if args.no_solutions else []
    if left:
        print(f"WARNING: these still lead to the answers, so use a new folder: {', '.join(left)}")


def lab(args: Namespace) -> None:
    from jupyterlab.labapp import LabApp

    lessons(args)
    sys.stdout.flush()
    os.chdir(args.dir)
    LabApp.launch_instance(["--LabApp.default_url=/lab/tree/00_play.ipynb", *args.flags])


def assignment(args: Namespace) -> None:
    from twentyone_widget.grading.handout import write_handout

    print(*write_handout(args.dir, args.game), sep="\n")
