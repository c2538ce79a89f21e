"""`twentyone grade`: marking a download, or adding one to an earlier run. Start at `grade`."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from twentyone_widget.course.lesson import Lesson
from twentyone_widget.grading import missing_flags, reports
from twentyone_widget.grading.assignment import Assignment
from twentyone_widget.grading.copies import find_copies
from twentyone_widget.grading.folder import (
    GRADEBOOK,
    TABLE,
    MarksFolder,
    OverridesFile,
    Published,
    SavedRun,
)
from twentyone_widget.grading.intake import Download, System, read_download, stage
from twentyone_widget.grading.marks import TRY_AGAIN, Marks, Status
from twentyone_widget.grading.reports import Gradebook, line_about
from twentyone_widget.grading.settings import Settings, fresh_seed, lesson_names, settings_for
from twentyone_widget.grading.supervisor import Supervisor
from twentyone_widget.grading.updating import HandIn, add_hand_ins, mark_waiting


@dataclass
class Request:
    """The options of one `grade` command. An update takes any missing ones from the earlier run."""

    download: Path
    folder: Path
    lessons: list[str]
    seed: int | None = None
    assignment: Assignment | None = None
    update: bool = False
    gradebook: Path | None = None
    column: str | None = None
    system: System | None = None
    course: list[Lesson] = field(default_factory=list)


def grade(request: Request) -> bool:
    """Mark a class, and return False if the grader or the machine failed on someone's work."""
    # Read everything first, so that a mistake stops the run before anything has changed.
    folder = MarksFolder(request.folder)
    run, students = _start_or_resume(request, folder)
    gradebook = None
    if request.gradebook:
        gradebook = reports.read_gradebook(request.gradebook, request.column)
    earlier_system = System(run.system) if run.system and students else None
    with (
        read_download(request.download, request.system, earlier_system) as download,
        TemporaryDirectory(prefix="twentyone-", ignore_cleanup_errors=True) as scratch,
    ):
        hand_ins = [
            HandIn(student, stage(student, Path(scratch, str(number))))
            for number, student in enumerate(download.students)
        ]
        _require_flags(request, run, students, download, hand_ins)
        overrides = OverridesFile(folder, run, students)
        counts = f"Students: {len(download.students)}. Files: {download.files}."
        _say(f"Read as {download.system}. {counts}", *download.warnings)
        _say(f"Marking {run.settings.title}. {run.settings.rules_and_weights}")

        # What goes back to students is removed first, so that it is never out of date.
        if folder.remove(GRADEBOOK) and not gradebook:
            _say(
                f"{GRADEBOOK} would be out of date, so it was removed. "
                "Add --gradebook to make a new one."
            )
        folder.remove("feedback.zip")
        run.system = download.system
        folder.begin_run(run, students)
        _say(*overrides.remarks)
        overrides.save()
        folder.back_up_table()
        _say(*add_hand_ins(hand_ins, students, folder, run.settings))

    students.sort(key=lambda marks: marks.sort_key)
    if gradebook:
        for marks in gradebook.match(students, run.system):
            folder.save(marks)
    try:
        with Supervisor(run.settings) as supervisor:
            mark_waiting(students, folder, supervisor)
    except (KeyboardInterrupt, BrokenPipeError):  # a closed terminal breaks the progress bar
        _publish(folder, run, students, None, is_complete=False)
        _say("The marks so far are saved. Run the same command again to finish.")
        raise
    _publish(folder, run, students, gradebook, is_complete=True)
    _print_summary(folder, run, students, supervisor.sandbox)
    run.published = {marks.number: Published(marks.mark, marks.work) for marks in students}
    run.is_finished = True
    folder.save_run(run)
    _say(f"Open class.html and {TABLE} in {folder.path}.")
    return not any(marks.status is Status.NOT_MARKED and marks.mark is None for marks in students)


def _start_or_resume(request: Request, folder: MarksFolder) -> tuple[SavedRun, list[Marks]]:
    """Return a new run with no students, or else the folder's run and its students.

    Raise an error if the request would overwrite something, or does not fit the folder's run.
    """
    for given in (request.download, request.gradebook):
        if given and folder.is_output(given):
            raise ValueError(
                f"grade writes its own {given}, which would replace yours. "
                "Rename yours, or choose another folder with -o."
            )
    earlier = folder.earlier_output()
    if not earlier:
        if request.update:
            raise ValueError(f"{folder.path} holds no earlier run to update. Leave out --update.")
        seed = fresh_seed() if request.seed is None else request.seed
        return SavedRun(settings_for(request.lessons, seed, request.assignment, request.course)), []
    if earlier.name != "run.json":
        raise FileExistsError(f"{earlier} already exists. Choose another folder with -o.")
    run, students = folder.load()
    if run.is_finished and not request.update:
        raise FileExistsError(
            f"{earlier} already exists. Add --update, or choose another folder with -o."
        )
    option = _changed_option(request, run.settings)
    if option:
        raise ValueError(
            f"The run in {folder.path} used another {option}, and an update must mark on the "
            f"same cases. Leave out --{option}, or choose another folder with -o."
        )
    return run, students


def _changed_option(request: Request, earlier: Settings) -> str | None:
    """Return the first option that the request gives with another value than the earlier run's."""
    lessons = lesson_names(request.lessons, request.course or earlier.course)
    course = [lesson for lesson in request.course if lesson.name in earlier.lessons]
    is_same_course = len(course) == len(earlier.course) and all(
        map(Lesson.marks_like, course, earlier.course)
    )
    if request.course and not is_same_course:
        return "course"
    if lessons and lessons != earlier.lessons:
        return "lesson"
    if request.seed not in (None, earlier.seed):
        return "seed"
    if request.assignment not in (None, earlier.assignment):
        return "assignment"
    return None


def _require_flags(
    request: Request,
    run: SavedRun,
    students: list[Marks],
    download: Download,
    hand_ins: list[HandIn],
) -> None:
    """Raise a ValueError that names the flag to add, if the marks could be wrong without it.

    `students` are those of the earlier run. On a first run with no flag that says what to mark,
    this also decides whether the class handed in the homework.
    """
    if students and run.system not in ("", download.system):
        raise ValueError(
            f"The earlier run's download was from {run.system}, "
            "so its students cannot be matched with these."
        )
    seen = {digest for marks in students for digest in marks.hand_ins}
    new = [hand_in for hand_in in hand_ins if hand_in.digest not in seen]
    is_system_known = request.system or (students and download.system is System.CANVAS)
    if new and not is_system_known:
        missing_flags.refuse_merged_students(download, new, run.settings)
    if not students and request.course and not request.lessons:
        missing_flags.refuse_lessons_not_handed_in(hand_ins, run.settings)
    if students or request.assignment:
        return
    if any(lesson.game for lesson in run.settings.lessons_to_mark):
        missing_flags.refuse_forgotten_assignment(hand_ins, request.download)
    if not request.lessons and not request.course:
        missing_flags.refuse_other_lessons(hand_ins, run.settings)
        with_programs = [hand_in for hand_in in hand_ins if hand_in.has_a_program]
        run.settings = replace(run.settings, is_homework=len(with_programs) > len(hand_ins) / 2)


def _publish(
    folder: MarksFolder,
    run: SavedRun,
    students: list[Marks],
    gradebook: Gradebook | None,
    is_complete: bool,
) -> None:
    """Write the reports. grades.csv comes first, so that it exists even if a later write fails."""
    overrides = OverridesFile(folder, run, students)  # the teacher may have typed during the run
    _say(*overrides.remarks)
    overrides.save()
    copies = find_copies(students, run.settings) if is_complete else []
    for copy in copies:  # no record is saved after this, so each run looks for copies again
        copy.student.doubts.append(copy.message)
    files = {
        TABLE: reports.grades_table(students, run.settings.exercises),
        "class.html": reports.class_page(students, run.settings, copies),
        **{marks.page: reports.student_page(marks) for marks in students},
    }
    remarks: list[str] = []
    if gradebook:
        files[GRADEBOOK], remarks = gradebook.filled(students)
    if is_complete:  # Moodle must get the marks before the feedback, so that advice comes first
        files["feedback.zip"], advice = reports.feedback_zip(students, run.system)
        remarks += advice
    folder.publish(files)
    _say(*remarks)


def _print_summary(folder: MarksFolder, run: SavedRun, students: list[Marks], sandbox: str) -> None:
    changes = []
    for marks in students:
        before = run.published.get(marks.number)
        if before and before.mark != marks.mark:
            changes.append(
                f"  {marks.name}: {_format_mark(before.mark)}, and now {_format_mark(marks.mark)}"
            )
    if changes:
        _say(f"Final marks that changed ({len(changes)}):", *map(reports.printable, changes))
    to_retry = [f"{marks.name} ({marks.status})" for marks in students if marks.status in TRY_AGAIN]
    held = [marks.name for marks in students if marks.mark is None]
    outdated = [marks.name for marks in students if marks.has_outdated_override]
    doubtful = [marks.name for marks in students if marks.doubts]
    _say(
        *line_about("You had edited these files, so your versions are kept as", folder.backups),
        *line_about(
            "See the notes on these students, whose work --update will try again", to_retry
        ),
        *line_about("These have no mark, and need your attention. See class.html", held),
        *line_about(
            "New work arrived after your override. In overrides.csv, type keep in the mark column "
            "to confirm it, or change or clear it",
            outdated,
        ),
        *line_about("These are worth a look. See class.html", doubtful),
        *filter(None, [sandbox]),
        f"{len(students) - len(held)} of {len(students)} students have a mark. "
        f"To repeat this run, add --seed {run.settings.seed}.",
    )


def _format_mark(mark: float | None) -> str:
    return "no mark" if mark is None else f"{mark:g}"


def _say(*lines: str) -> None:
    """Print each line at once. Marking goes on even if the terminal has been closed."""
    with suppress(OSError):
        for line in lines:
            print(line, flush=True)
