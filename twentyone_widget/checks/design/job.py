"""The jobs that a program must do, such as "deal", and findings on jobs that lack a function."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from twentyone_widget.checks.design.finding import Finding, listed, listed_as_code
from twentyone_widget.student_code.reading.function import Function


@dataclass(frozen=True)
class Job:
    """One job, and where a run of the program showed it being done."""

    name: str
    places: list[str]  # the names of the functions that do it. Empty if no run showed any
    is_alone: bool  # whether those functions do no other job
    is_supplied: bool = False


def job_findings(
    jobs: Sequence[Job], functions: list[Function], must_be_own_work: bool
) -> Iterator[Finding]:
    """Yield findings on jobs that share a function, or that a supplied function does.

    A job that no run showed costs nothing here, because it already lowers the mark for behaviour.
    """
    supplied = [job for job in jobs if job.is_supplied]
    if supplied and must_be_own_work:
        names = listed_as_code(job.places[0] for job in supplied)
        message = (
            f"Your program uses the supplied {names} for {_job_names(supplied)}. "
            "Write that code yourself."
        )
        yield Finding("job-not-done", None, 0, message, count=len(supplied))

    functions_by_name = {function.name: function for function in functions}
    jobs_by_function: dict[str, list[Job]] = defaultdict(list)
    for job in jobs:
        places = [name for name in job.places if name in functions_by_name]
        if places and not job.is_alone:
            jobs_by_function[places[0]].append(job)
    for name, its_jobs in jobs_by_function.items():
        if len(its_jobs) > 1:
            problem = (
                f"does {len(its_jobs)} jobs itself: {_job_names(its_jobs)}. "
                "Give each job a function of its own."
            )
        else:
            problem = (
                f"does the job {_job_names(its_jobs)} itself, as well as other work. "
                "Move those lines into a function of their own, and call it from here."
            )
        yield Finding.about("job-without-function", functions_by_name[name], problem, len(its_jobs))


def job_table_row(job: Job, all_jobs: Sequence[Job]) -> tuple[str, str]:
    """Return a job's two cells in the table of jobs: its name, and where it is done."""
    if not job.places:
        return f"? {job.name}", "no run showed where, which costs nothing for design"
    if job.is_alone:
        if len(job.places) > 1:
            remark = "which do nothing else"
        elif job.is_supplied:
            remark = "which is supplied"
        else:
            remark = "which is its own function"
        return f"✓ {job.name}", f"{' and '.join(job.places)}, {remark}"
    places = []
    for place in job.places:
        jobs_there = [other for other in all_jobs if place in other.places]
        count = len(jobs_there)
        places.append(f"{place} (one of its {count} jobs)" if count > 1 else place)
    return f"✗ {job.name}", f"inside {' and '.join(places)}"


def _job_names(jobs: Sequence[Job]) -> str:
    return listed(f'"{job.name}"' for job in jobs)
