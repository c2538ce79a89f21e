"""The commands `review`, `check`, `grade` and `gradescope`, which judge students' work."""

import errno
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from twentyone_widget.grading.processes import worker_started_early

if TYPE_CHECKING:
    from twentyone_widget.course.lesson import Lesson
    from twentyone_widget.grading.assignment import Assignment

# On Windows, a file that is open in Excel cannot be replaced.
_ADVICE_BY_ERRNO = {
    errno.EACCES: "If it is open in Excel or another program, close it",
    errno.ENOSPC: "Free some space",
}


def review(args: Namespace) -> None:
    from twentyone_widget.course.reviewing import review_each

    print(*review_each(args.files), sep="\n\n")


@worker_started_early()
def check(args: Namespace) -> int:
    from twentyone_widget.grading.assignment import FILE_NAME, Assignment
    from twentyone_widget.grading.check_file import FileCheck
    from twentyone_widget.grading.settings import describe_course_marks, fresh_seed

    beside = args.file.parent / FILE_NAME
    if not args.assignment and beside.is_file():
        args.assignment = beside
    seed = fresh_seed() if args.seed is None else args.seed
    assignment = _read_assignment(args) or Assignment()
    file_check = FileCheck(args.file, args.lesson, seed, assignment, _read_course(args))
    using = f"Using {args.assignment}. " if args.assignment else ""
    terms = describe_course_marks(file_check.course, assignment) if args.course else assignment
    # With --json, standard output must hold nothing but the JSON.
    print(f"{using}{terms}\n", file=sys.stderr if args.json else sys.stdout)
    with _treating_a_kill_as_ctrl_c():
        print(file_check.run_for_json() if args.json else file_check.run_for_text())
    for result in file_check.marks.results:
        for note in result.for_the_teacher:
            print(f"For you, and not for the student: {note}", file=sys.stderr)
    if args.json and file_check.sandbox:
        print(file_check.sandbox, file=sys.stderr)
    return 0 if file_check.passed else 1


@worker_started_early()
def grade(args: Namespace) -> int:
    from twentyone_widget.grading import grade as grading
    from twentyone_widget.grading.intake import System

    request = grading.Request(
        download=args.download,
        folder=args.out,
        lessons=args.lesson or [],
        seed=args.seed,
        assignment=_read_assignment(args),
        update=args.update,
        gradebook=args.gradebook,
        column=args.column,
        system=System[args.system.upper()] if args.system else None,
        course=_read_course(args),
    )
    try:
        with _treating_a_kill_as_ctrl_c():
            return 0 if grading.grade(request) else 1
    except OSError as error:
        if error.errno not in _ADVICE_BY_ERRNO:
            raise
        advice = (
            f"{_ADVICE_BY_ERRNO[error.errno]}, and run the same command again. Nothing is lost."
        )
        raise OSError(error.errno, f"{error.strerror}. {advice}", error.filename) from None


def gradescope(args: Namespace) -> None:
    from twentyone_widget.grading.gradescope import write_autograder
    from twentyone_widget.grading.settings import fresh_seed, settings_for

    assignment = _read_assignment(args)
    # The seed is chosen here, so that every submission meets the same cases.
    settings = settings_for(args.lesson or [], fresh_seed(), assignment, _read_course(args))
    write_autograder(args.out, settings)
    print(f"{args.out} marks {settings.title}.", settings.rules_and_weights)
    print("Upload it to a programming assignment whose autograder is worth 100 points.")


@contextmanager
def _treating_a_kill_as_ctrl_c() -> Iterator[None]:
    """Make a kill or a closed terminal save the marks and end the workers, as Ctrl-C does."""
    # Windows has no SIGHUP.
    signals = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
    old_handlers = {number: signal.signal(number, signal.default_int_handler) for number in signals}
    try:
        yield
    finally:
        for number, handler in old_handlers.items():
            signal.signal(number, handler)


def _read_assignment(args: Namespace) -> "Assignment | None":
    from twentyone_widget.grading.assignment import read_assignment

    return read_assignment(args.assignment) if args.assignment else None


def _read_course(args: Namespace) -> list["Lesson"]:
    """Return the lessons of --course that have something to mark."""
    if not args.course:
        return []
    from twentyone_widget.grading.course_proof import proved_course

    lessons = [built.lesson for built in proved_course(args.course).lessons if built.lesson.names]
    if not lessons:
        raise ValueError(f"No notebook in {args.course} checks an exercise.")
    return lessons
