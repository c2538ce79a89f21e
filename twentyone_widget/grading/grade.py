"""`twentyone grade`: marking a download, or adding one to an earlier run."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from twentyone_widget.course.lesson import Lesson
from twentyone_widget.grading import reports
from twentyone_widget.grading.assignment import Assignment
from twentyone_widget.grading.class_run import ClassRun
from twentyone_widget.grading.copies import copies
from twentyone_widget.grading.intake import Download, System, read_download
from twentyone_widget.grading.record import UNSETTLED, Record, Status
from twentyone_widget.grading.reports import Gradebook, listed
from twentyone_widget.grading.run_folder import Run, RunFolder
from twentyone_widget.grading.settings import fresh_seed, lessons_meant, settings_for

GRADEBOOK = "gradebook.csv"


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
    """Return whether every student has a result. Whatever stops the run, those done are kept."""
    folder = RunFolder(request.folder)
    _refuse_to_overwrite(request, folder)
    run = _run_for(request, folder)
    records = folder.records(run.settings.exercises)
    gradebook = None
    if request.gradebook:
        gradebook = reports.read_gradebook(request.gradebook, request.column)
    reports.read_overrides(folder.overrides, records)  # a mistake there is better heard of now
    earlier_system = System(run.system) if run.system and records else None
    with read_download(request.download, request.system, earlier_system) as download:
        _begin(run, download, folder, records)
        if folder.withdraw(GRADEBOOK) and not gradebook:
            _say(f"{GRADEBOOK} would be out of date, so it is gone. --gradebook makes a new one.")
        marking = ClassRun(folder, run.settings, {each.number: each for each in records})
        try:
            marking.mark(download.students)
            run.is_finished = True
        finally:
            _say(*marking.remarks(len(download.students)))
            has_newcomers = len(marking.records) > len(records)
            records = _in_order_with_overrides(list(marking.records.values()), folder)
            _report(folder, run, records, gradebook, has_newcomers)
    return all(each.status != Status.NOT_MARKED or each.mark is not None for each in records)


def _refuse_to_overwrite(request: Request, folder: RunFolder) -> None:
    for given in (request.download, request.gradebook):
        if given and folder.is_output(given):
            raise ValueError(
                f"grade writes its own {given}, which would replace yours. "
                "Rename yours, or choose another folder with -o."
            )


def _run_for(request: Request, folder: RunFolder) -> Run:
    earlier = folder.earlier_output()
    if not earlier:
        if request.update:
            raise ValueError(f"{folder.path} holds no earlier run to update. Leave out --update.")
        seed = fresh_seed() if request.seed is None else request.seed
        return Run(settings_for(request.lessons, seed, request.assignment, request.course))
    if earlier.name != "run.json":
        raise FileExistsError(f"{earlier} already exists. Choose another folder with -o.")
    run = folder.run()
    if run.is_finished and not request.update:
        raise FileExistsError(
            f"{earlier} already exists. Add --update, or choose another folder with -o."
        )
    lessons = lessons_meant(request.lessons, request.course or run.settings.course)
    course = [each for each in request.course if each.name in run.settings.lessons]
    for what, wanted, was in [
        ("course", course if request.course else None, run.settings.course),
        ("lesson", lessons or None, run.settings.lessons),
        ("seed", request.seed, run.settings.seed),
        ("assignment", request.assignment, run.settings.assignment),
    ]:
        if wanted not in (None, was):
            raise ValueError(
                f"The run in {folder.path} used another {what}, and an update marks on the "
                "same cases. Leave that option out, or choose another folder with -o."
            )
    return run


def _begin(run: Run, download: Download, folder: RunFolder, records: list[Record]) -> None:
    found = f"Students: {len(download.students)}. Files: {download.files}."
    _say(f"Read as {download.system}. {found}", *download.warnings)
    if records and run.system not in ("", download.system):
        raise ValueError(
            f"The earlier run's download was from {run.system}, "
            "so its students cannot be matched with these."
        )
    _say(f"Marking {run.settings.title}. {run.settings.terms}")
    run.system, run.is_finished = download.system, False
    folder.save_run(run)
    for record in records:  # those of the first release have no file yet
        folder.save(record)
    folder.keep_previous_table()


def _in_order_with_overrides(records: list[Record], folder: RunFolder) -> list[Record]:
    """The overrides are read again, as the teacher may have gone on typing during the run."""
    records.sort(key=lambda each: (each.student.casefold(), each.id))
    return reports.with_overrides(records, reports.read_overrides(folder.overrides, records))


def _report(
    folder: RunFolder, run: Run, records: list[Record], gradebook: Gradebook | None, is_longer: bool
) -> None:
    """The table comes first, so that a later write that fails cannot cost it."""
    kept = [(each, folder.kept_work(each)) for each in records if each.is_a_program]
    alike = copies([(record, files[0].path) for record, files in kept if files])
    words = {each.record.number: [each.words] for each in alike}
    records = [replace(e, doubts=e.doubts + words.get(e.number, [])) for e in records]
    try:
        folder.publish("grades.csv", reports.grades(records, run.settings.exercises))
        if is_longer or not folder.overrides.exists():
            folder.publish(folder.overrides.name, reports.overrides_table(records))
        folder.publish("class.html", reports.class_page(records, run.settings, alike))
        for record in records:
            folder.publish(record.page, reports.student_page(record))
        _publish_returns(folder, run, records, gradebook)
    finally:
        folder.ledger.save()
    folder.save_run(run)
    _sum_up(folder, run, records)


def _publish_returns(
    folder: RunFolder, run: Run, records: list[Record], gradebook: Gradebook | None
) -> None:
    """The marks are spoken of first, as Moodle must get them before the feedback."""
    if gradebook:
        table, remarks = gradebook.filled(records, run.system)
        folder.publish(GRADEBOOK, table)
        _say(*remarks)
    paths = {each.number: [kept.path for kept in folder.kept_work(each)] for each in records}
    archive, remarks = reports.feedback_zip(records, run.system, paths)
    folder.publish("feedback.zip", archive)
    _say(*remarks)


def _sum_up(folder: RunFolder, run: Run, records: list[Record]) -> None:
    unsettled = [f"{each.student} ({each.status})" for each in records if each.status in UNSETTLED]
    done = sum(each.status != Status.NOT_MARKED for each in records)
    _say(*listed("Files that you may have edited were moved, and not replaced", folder.set_aside))
    if run.is_finished:
        _say(*listed("See the notes on these, whom --update will try again", unsettled))
    waiting = [each.student for each in records if each.attention and each.mark is None]
    _say(*listed("These need your attention. Give each a mark in overrides.csv", waiting))
    doubtful = [each.student for each in records if each.doubts]
    _say(*listed("These have their marks, but see the top of class.html", doubtful))
    _say(f"Marked {done} of {len(records)} students, with --seed {run.settings.seed}.")
    if run.is_finished:
        _say(f"Open class.html and grades.csv in {folder.path}.")
    else:
        _say("Run the same command again to finish.")


def _say(*lines: str) -> None:
    with suppress(OSError):  # the terminal may be gone
        for line in lines:
            print(line, flush=True)
