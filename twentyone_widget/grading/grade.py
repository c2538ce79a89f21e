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
from twentyone_widget.grading.reports import Gradebook, remark
from twentyone_widget.grading.settings import fresh_seed, lessons_meant, settings_for
from twentyone_widget.grading.supervisor import Supervisor
from twentyone_widget.grading.updating import HandIn, mark_waiting, take_in


@dataclass
class Request:
    """What the command line asks for. An update takes what is left out from the earlier run."""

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
    # First read everything, so that a mistake or a doubt stops the run before anything changes.
    folder = MarksFolder(request.folder)
    run, students = _run_for(request, folder)
    gradebook = request.gradebook and reports.read_gradebook(request.gradebook, request.column)
    earlier_system = System(run.system) if run.system and students else None
    with (
        read_download(request.download, request.system, earlier_system) as download,
        TemporaryDirectory(prefix="twentyone-", ignore_cleanup_errors=True) as scratch,
    ):
        hand_ins = [
            HandIn(student, stage(student, Path(scratch, str(number))))
            for number, student in enumerate(download.students)
        ]
        _settle_doubts(request, run, students, download, hand_ins)
        overrides = OverridesFile(folder, run, students)
        found = f"Students: {len(download.students)}. Files: {download.files}."
        _say(f"Read as {download.system}. {found}", *download.warnings)
        _say(f"Marking {run.settings.title}. {run.settings.terms}")

        # What goes back to students is removed first, so that it is never out of date.
        if folder.withdraw(GRADEBOOK) and not gradebook:
            _say(f"{GRADEBOOK} would be out of date, so it is gone. --gradebook makes a new one.")
        folder.withdraw("feedback.zip")
        run.system = download.system
        folder.begin(run, students)
        _say(*overrides.remarks)
        overrides.save()
        folder.keep_previous_table()
        _say(*take_in(hand_ins, students, folder, run.settings))

    students.sort(key=lambda marks: marks.place_in_lists)
    if gradebook:
        for marks in gradebook.match(students, run.system):
            folder.save(marks)
    try:
        with Supervisor(run.settings) as supervisor:
            mark_waiting(students, folder, supervisor)
    except (KeyboardInterrupt, BrokenPipeError):  # the bar cannot be drawn on a closed terminal
        _publish(folder, run, students, None, is_complete=False)
        _say("The marks so far are saved. Run the same command again to finish.")
        raise
    _publish(folder, run, students, gradebook or None, is_complete=True)
    _sum_up(folder, run, students, supervisor.sandbox)
    run.published = {marks.number: Published(marks.mark, marks.work) for marks in students}
    run.is_finished = True
    folder.save_run(run)
    _say(f"Open class.html and {TABLE} in {folder.path}.")
    return all(
        marks.status is not Status.NOT_MARKED or marks.mark is not None for marks in students
    )


def _run_for(request: Request, folder: MarksFolder) -> tuple[SavedRun, list[Marks]]:
    """Return a new run, or the one in the folder if this request may carry it on."""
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
    lessons = lessons_meant(request.lessons, request.course or run.settings.course)
    course = [lesson for lesson in request.course if lesson.name in run.settings.lessons]
    is_the_course = len(course) == len(run.settings.course) and all(
        map(Lesson.marks_like, course, run.settings.course)
    )
    for what, wanted, was in [
        ("course", is_the_course if request.course else None, True),
        ("lesson", lessons or None, run.settings.lessons),
        ("seed", request.seed, run.settings.seed),
        ("assignment", request.assignment, run.settings.assignment),
    ]:
        if wanted not in (None, was):
            raise ValueError(
                f"The run in {folder.path} used another {what}, and an update marks on the "
                "same cases. Leave that option out, or choose another folder with -o."
            )
    return run, students


def _settle_doubts(
    request: Request,
    run: SavedRun,
    students: list[Marks],
    download: Download,
    hand_ins: list[HandIn],
) -> None:
    """Raise a ValueError that names the flag to add, if the marks could be wrong without it."""
    if students and run.system not in ("", download.system):
        raise ValueError(
            f"The earlier run's download was from {run.system}, "
            "so its students cannot be matched with these."
        )
    seen = {digest for marks in students for digest in marks.hand_ins}
    new = [hand_in for hand_in in hand_ins if hand_in.digest not in seen]
    if new and not request.system and not (students and download.system is System.CANVAS):
        missing_flags.refuse_merged_students(download, new, run.settings)
    if not students and request.course and not request.lessons:
        missing_flags.refuse_lessons_not_handed_in(hand_ins, run.settings)
    if students or request.assignment:
        return
    if any(lesson.game for lesson in run.settings.chosen):
        missing_flags.refuse_forgotten_assignment(hand_ins, request.download)
    if not request.lessons and not request.course:
        missing_flags.refuse_other_lessons(hand_ins, run.settings)
        programs = sum(any(file.is_program for file in hand_in.files) for hand_in in hand_ins)
        run.settings = replace(run.settings, is_homework=programs > len(hand_ins) / 2)


def _publish(
    folder: MarksFolder,
    run: SavedRun,
    students: list[Marks],
    gradebook: Gradebook | None,
    is_complete: bool,
) -> None:
    """Write the reports. The table comes first, so that a write that fails later cannot cost it."""
    overrides = OverridesFile(folder, run, students)  # the teacher may have typed during the run
    _say(*overrides.remarks)
    overrides.save()
    copies = find_copies(students, run.settings) if is_complete else []
    for copy in copies:  # no record is saved after this, so each run looks for copies afresh
        copy.student.doubts = [*copy.student.doubts, copy.words]
    files = {
        TABLE: reports.grades(students, run.settings.exercises),
        "class.html": reports.class_page(students, run.settings, copies),
        **{marks.page: reports.student_page(marks) for marks in students},
    }
    remarks: list[str] = []
    if gradebook:
        files[GRADEBOOK], remarks = gradebook.filled(students)
    if is_complete:  # Moodle must get the marks before the feedback, so they are spoken of first
        files["feedback.zip"], advice = reports.feedback_zip(students, run.system)
        remarks += advice
    folder.publish(files)
    _say(*remarks)


def _sum_up(folder: MarksFolder, run: SavedRun, students: list[Marks], sandbox: str) -> None:
    changes = []
    for marks in students:
        before = run.published.get(marks.number)
        if before and before.mark != marks.mark:
            changes.append(
                f"  {marks.name}: {_in_words(before.mark)}, and now {_in_words(marks.mark)}"
            )
    if changes:
        _say(f"Final marks that changed ({len(changes)}):", *map(reports.printable, changes))
    again = [f"{marks.name} ({marks.status})" for marks in students if marks.status in TRY_AGAIN]
    held = [marks.name for marks in students if marks.mark is None]
    outdated = [marks.name for marks in students if marks.has_outdated_override]
    doubtful = [marks.name for marks in students if marks.doubts]
    _say(
        *remark("You had edited these files, so your versions are kept as", folder.set_aside),
        *remark("See the notes on these, whom --update will try again", again),
        *remark("These have no mark, and need your attention. See class.html", held),
        *remark(
            "New work arrived after your override. In overrides.csv, type keep in the mark column "
            "to confirm it, or change or clear it",
            outdated,
        ),
        *remark("These are worth a look. See class.html", doubtful),
        *filter(None, [sandbox]),
        f"{len(students) - len(held)} of {len(students)} students have a mark. "
        f"To repeat this run, add --seed {run.settings.seed}.",
    )


def _in_words(mark: float | None) -> str:
    return "no mark" if mark is None else f"{mark:g}"


def _say(*lines: str) -> None:
    with suppress(OSError):  # the terminal may be gone
        for line in lines:
            print(line, flush=True)
