"""The `twentyone` command: its options and its exit status. Start at `main`."""

import argparse
import atexit
import gc
import io
import os
import sys
from pathlib import Path

import twentyone_widget
from twentyone_widget.cli import games, lessons, marking

# These exit statuses are the ones that a shell reports.
INTERRUPTED = 130
PIPE_CLOSED = 141

SANDBOX = (
    "Students' code runs in a sandbox. It can read only Python, its libraries and that student's "
    "own files. It can write only in a scratch folder, and it has no network."
)


def main(argv: list[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    args = _parse(sys.argv[1:] if argv is None else argv)
    # As Python exits, it searches all that is loaded for garbage, which takes an eighth of the time
    # of a `check`. It skips objects that are frozen.
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status: int | None = args.run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except (EOFError, OSError, ValueError) as error:
        reason = str(error)
        if isinstance(error, OSError) and error.filename:
            reason = f"{error.filename}: {error.strerror}"
        print(f"twentyone: {reason}", file=sys.stderr)
        return 1
    return status or 0


def _parse(argv: list[str]) -> argparse.Namespace:
    """Parse the arguments. For `lab`, everything from the first flag on goes to JupyterLab."""
    parser = _build_parser()
    flags = [word for word in argv if word.startswith("-")]
    if argv[:1] != ["lab"] or not flags or flags[0] in ("-h", "--help"):
        return parser.parse_args(argv)
    first_flag = argv.index(flags[0])
    args = parser.parse_args(argv[:first_flag])
    args.flags = argv[first_flag:]
    return args


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="twentyone", description="Twenty-one, for learning functions."
    )
    parser.add_argument(
        "--version", action="version", version=f"twentyone {twentyone_widget.__version__}"
    )
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    lab = subparsers.add_parser(
        "lab",
        help="copy the lessons if they are missing, and open JupyterLab on them",
        epilog="Flags after DIR go to JupyterLab, as in: twentyone lab --port 9000",
    )
    lab.add_argument("dir", metavar="DIR", nargs="?", type=Path, default=Path("lessons"))
    lab.set_defaults(run=lessons.lab, flags=[], install_from=None, no_solutions=False, course=None)

    play = subparsers.add_parser("play", help="play the classic game in this terminal")
    play.add_argument("seed", metavar="SEED", nargs="?", type=_whole_number)
    play.set_defaults(run=games.play)

    table = subparsers.add_parser("table", help="watch or join the table game in this terminal")
    table.add_argument("seed", metavar="SEED", nargs="?", type=_whole_number)
    table.add_argument("--join", metavar="NAME", help="play as the fourth player, with this name")
    table.add_argument(
        "--rounds", metavar="N", type=_count, help="how many to play; default: ask after each round"
    )
    table.add_argument("--cards", metavar='"5 2 9 ..."', help="deal these cards, in order")
    table.set_defaults(run=games.play_table)

    lessons_command = subparsers.add_parser(
        "lessons", help="write the lessons to DIR and worked ones to DIR/worked; overwrite nothing"
    )
    lessons_command.add_argument("dir", metavar="DIR", type=Path)
    lessons_command.add_argument(
        "--install-from",
        metavar="ADDRESS",
        help="for Colab: begin each lesson with a cell that installs this git URL, wheel or zip",
    )
    lessons_command.add_argument(
        "--no-solutions",
        action="store_true",
        help="leave out DIR/worked, and every mention of solution()",
    )
    lessons_command.set_defaults(run=lessons.lessons)

    assignment = subparsers.add_parser(
        "assignment", help="write DIR/assignment.toml if it is missing, and the hand-out from it"
    )
    assignment.add_argument("dir", metavar="DIR", type=Path)
    assignment.add_argument("--game", choices=["classic", "table"], help="default: classic")
    assignment.set_defaults(run=lessons.assignment)

    review = subparsers.add_parser(
        "review", help="read the design of any program, in one file or several; runs nothing"
    )
    review.add_argument("files", metavar="FILE", type=Path, nargs="+")
    review.set_defaults(run=marking.review)

    check = subparsers.add_parser(
        "check", help="check a .py program or a lesson's notebook", description=SANDBOX
    )
    check.add_argument("file", metavar="FILE", type=Path)
    check.add_argument(
        "--lesson", metavar="NN", help="the lesson to mark it as; default: the one that it names"
    )
    check.add_argument("--json", action="store_true", help="print one JSON object")
    check.set_defaults(run=marking.check)

    grade = subparsers.add_parser("grade", help="mark a class's work", description=SANDBOX)
    grade.add_argument("download", metavar="ZIP_OR_DIR", type=Path)
    grade.add_argument(
        "-o", dest="out", metavar="DIR", type=Path, required=True, help="the folder for the results"
    )
    grade.add_argument("--update", action="store_true", help="add this work to the run in DIR")
    grade.add_argument(
        "--gradebook", metavar="FILE", type=Path, help="your Canvas export or Moodle worksheet"
    )
    grade.add_argument("--column", metavar="NAME", help="the gradebook's column for these marks")
    grade.add_argument(
        "--system",
        type=str.lower,
        choices=["canvas", "moodle", "blackboard", "brightspace", "gradescope", "plain"],
        help="where the download is from; with plain, each file or folder is one student's",
    )
    grade.set_defaults(run=marking.grade)

    gradescope = subparsers.add_parser("gradescope", help="write an autograder for Gradescope")
    gradescope.add_argument(
        "-o", dest="out", metavar="FILE", type=Path, required=True, help="such as autograder.zip"
    )
    gradescope.set_defaults(run=marking.gradescope)

    for command in (grade, gradescope):
        command.add_argument(
            "--lesson",
            metavar="NN",
            nargs="+",
            action="extend",
            help="the lessons to mark; default: the homework, or all of --course",
        )
    for command in (play, check, grade, gradescope):
        default = "the one beside the file, if any" if command is check else "the usual rules"
        command.add_argument(
            "--assignment", metavar="FILE", type=Path, help=f"assignment.toml; default: {default}"
        )
    for command in (lessons_command, check, grade, gradescope):
        command.add_argument(
            "--course", metavar="DIR", type=Path, help="your own notebooks, in place of the lessons"
        )
    for command in (check, grade):
        command.add_argument("--seed", type=_whole_number, help="repeat an earlier run's cases")

    return parser


def _whole_number(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text[:40]!r} is not a whole number") from None


def _count(text: str) -> int:
    if _whole_number(text) < 0:
        raise argparse.ArgumentTypeError(f"{text} is negative: give 0 or more")
    return int(text)
