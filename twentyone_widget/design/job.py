"""A job of the problem that a program solves, and what it costs to leave it without a function."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from twentyone_widget.design.finding import Finding
from twentyone_widget.reading.program import Function


@dataclass(frozen=True)
class Job:
    name: str
    places: list[str]  # the functions in which it is done: none, if it never is
    is_alone: bool  # whether it is the only job of its one place
    helpers: list[str] = field(default_factory=list)  # functions that do a part of it, and no more
    is_supplied: bool = False


def findings_on(
    jobs: Sequence[Job], functions: list[Function], own_work: bool
) -> Iterator[Finding]:
    """Each amount is a share of all the jobs."""
    for job in jobs:
        share = 1 / len(jobs)
        function = _first_place(job, functions)
        if not job.places:
            yield Finding("job-not-done", None, 0, f'It never gets to "{job.name}".', amount=share)
        elif job.is_supplied and own_work:
            words = f'The supplied {job.places[0]} does "{job.name}". Write that function yourself.'
            yield Finding("job-not-done", None, 0, words, amount=share)
        elif function and not job.is_alone:
            yield _without_a_function(job, function, jobs)


def where_done(job: Job, jobs: Sequence[Job]) -> str:
    """Its entry in the job map."""
    if not job.places:
        return "nowhere"
    if job.is_alone:
        whose = "supplied" if job.is_supplied else "its own function"
        return f"{job.places[0]}, which is {whose}"
    places = " and ".join(_with_its_jobs(place, jobs) for place in job.places)
    if job.helpers:
        return f"inside {places}, with help from {', '.join(job.helpers)}"
    return f"inside {places}"


def _first_place(job: Job, functions: list[Function]) -> Function | None:
    by_name = {each.name: each for each in functions}
    return next((by_name[name] for name in job.places if name in by_name), None)


def _without_a_function(job: Job, function: Function, jobs: Sequence[Job]) -> Finding:
    words = f'does "{job.name}"'
    if len(job.places) > 1:
        words += f", which is also done in {', '.join(job.places[1:])}"
    others = [f'"{each.name}"' for each in _jobs_in(function.name, jobs) if each is not job]
    if others:
        words += f", as well as {' and '.join(others[:2])}"
    else:
        words += ", and other jobs are done before it returns"
    words += ". Give that job a function of its own."
    lacking = 0.5 if job.helpers else 1
    return Finding.about("job-without-function", function, words, lacking / len(jobs))


def _with_its_jobs(place: str, jobs: Sequence[Job]) -> str:
    count = len(_jobs_in(place, jobs))
    return f"{place} (one of its {count} jobs)" if count > 1 else place


def _jobs_in(place: str, jobs: Sequence[Job]) -> list[Job]:
    return [job for job in jobs if place in job.places]
