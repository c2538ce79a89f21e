"""`review`, `check`, `grade` and `gradescope`."""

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
_CURES = {
    errno.EACCES: "If it is open in Excel or another program, close it",
    errno.ENOSPC: "Free some space",
}


def review(args: Namespace) -> None:
    from twentyone_widget.course.reviewing import review_each

    print(*review_each(args.files), sep="\n\n")


@worker_started_early()
def check(args: Namespace) -> int:
    from twentyone_widget.grading.assignment import FILE_NAME
    from twentyone_widget.grading.check_file import FileCheck
    from twentyone_widget.grading.settings import fresh_seed, terms_of_a_course

    beside = args.file.parent / FILE_NAME
    if not args.assignment and beside.is_file():
        args.assignment = beside
    seed = fresh_seed() if args.seed is None else args.seed
    request = FileCheck(args.file, args.lesson, seed, _assignment(args), _course(args))
    using = f"Using {args.assignment}. " if args.assignment else ""
    terms: object = request.assignment
    if args.course:
        terms = terms_of_a_course(request.course, request.assignment)
    print(f"{using}{terms}\n", file=sys.stderr if args.json else sys.stdout)
    with _ending_as_an_interrupt():
        print(request.as_json() if args.json else request.as_text())
    for note in (note for result in request.marks.results for note in result.for_the_teacher):
        print(f"For you, and not for the student: {note}", file=sys.stderr)
    if args.json and request.sandbox:
        print(request.sandbox, file=sys.stderr)
    return 0 if request.is_all_right else 1


@worker_started_early()
def grade(args: Namespace) -> int:
    from twentyone_widget.grading import grade as grading
    from twentyone_widget.grading.intake import System

    request = grading.Request(
        download=args.download,
        folder=args.out,
        lessons=args.lesson or [],
        seed=args.seed,
        assignment=_assignment(args) if args.assignment else None,
        update=args.update,
        gradebook=args.gradebook,
        column=args.column,
        system=System[args.system.upper()] if args.system else None,
        course=_course(args),
    )
    try:
        with _ending_as_an_interrupt():
            return 0 if grading.grade(request) else 1
    except OSError as error:
        if error.errno not in _CURES:
            raise
        advice = f"{_CURES[error.errno]}, and run the same command again. Nothing is lost."
        raise OSError(error.errno, f"{error.strerror}. {advice}", error.filename) from None


def gradescope(args: Namespace) -> None:
    from twentyone_widget.grading.gradescope import write_autograder
    from twentyone_widget.grading.settings import fresh_seed, settings_for

    assignment = _assignment(args) if args.assignment else None
    # The seed is chosen here, so that every submission meets the same cases.
    settings = settings_for(args.lesson or [], fresh_seed(), assignment, _course(args))
    write_autograder(args.out, settings)
    print(f"{args.out} marks {settings.title}.", settings.terms)
    print("Upload it to a programming assignment whose autograder is worth 100 points.")


@contextmanager
def _ending_as_an_interrupt() -> Iterator[None]:
    """A kill or a closed terminal then saves what is done and ends the workers, as Ctrl-C does."""
    endings = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
    before = {each: signal.signal(each, signal.default_int_handler) for each in endings}
    try:
        yield
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)


def _assignment(args: Namespace) -> "Assignment":
    from twentyone_widget.grading.assignment import Assignment, read_assignment

    return read_assignment(args.assignment) if args.assignment else Assignment()


def _course(args: Namespace) -> list["Lesson"]:
    """The teacher's lessons that have something to mark."""
    if not args.course:
        return []
    from twentyone_widget.grading.course_proof import proved_course

    lessons = [built.lesson for built in proved_course(args.course).lessons if built.lesson.names]
    if not lessons:
        raise ValueError(f"No notebook in {args.course} checks an exercise.")
    return lessons
