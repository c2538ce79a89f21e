"""A job of the problem that a program solves, and what it costs to leave it without a function."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from twentyone_widget.checks.design.finding import Finding
from twentyone_widget.student_code.reading.function import Function

LONE_JOB = 0.7  # what a job lacks if it is the only one that its function does itself


@dataclass(frozen=True)
class Job:
    name: str
    places: list[str]  # the functions in which it is done: none, if it never is
    is_alone: bool  # whether it is the only job of its one place
    helpers: list[str] = field(default_factory=list)  # functions that do a part of it, and no more
    is_supplied: bool = False
    is_found: bool = True

    @classmethod
    def not_found(cls, name: str) -> "Job":
        """It may well be done, but no run showed where. That costs nothing."""
        return cls(name, [], is_alone=False, is_found=False)


def findings_on(
    jobs: Sequence[Job], functions: list[Function], own_work: bool
) -> Iterator[Finding]:
    """Each amount is a share of all the jobs."""
    never = [job for job in jobs if job.is_found and not job.places]
    if never:
        words = f"No run got as far as {_listed(never)}. A job earns its share once it runs."
        yield Finding("job-not-done", None, 0, words, amount=len(never) / len(jobs))
    supplied = [job for job in jobs if job.is_supplied and own_work]
    if supplied:
        names = ", ".join(job.places[0] for job in supplied)
        words = f"The supplied {names} does {_listed(supplied)}. Write that yourself."
        yield Finding("job-not-done", None, 0, words, amount=len(supplied) / len(jobs))
    by_name = {each.name: each for each in functions}
    crowded: dict[str, list[Job]] = defaultdict(list)
    for job in jobs:
        places = [name for name in job.places if name in by_name]
        if places and not job.is_alone:
            crowded[places[0]].append(job)
    for name, own in crowded.items():
        yield _without_a_function(own, by_name[name], len(jobs))


def row_of(job: Job, jobs: Sequence[Job]) -> tuple[str, str]:
    """Its entry in the job map."""
    if not job.is_found:
        return f"? {job.name}", "not found, which costs nothing"
    if not job.places:
        return f"✗ {job.name}", "nowhere"
    if job.is_alone:
        whose = "supplied" if job.is_supplied else "its own function"
        verb = f"which is {whose}" if len(job.places) == 1 else "which do nothing else"
        return f"✓ {job.name}", f"{' and '.join(job.places)}, {verb}"
    places = " and ".join(_with_its_jobs(place, jobs) for place in job.places)
    helped = f", with help from {', '.join(job.helpers)}" if job.helpers else ""
    return f"✗ {job.name}", f"inside {places}{helped}"


def _without_a_function(own: list[Job], function: Function, count: int) -> Finding:
    """The more jobs share a function, the more each lacks. So any cut between them earns."""
    if len(own) > 1:
        words = f"does {len(own)} jobs itself: {_listed(own)}. Give each a function of its own."
    else:
        words = (
            f"does the job {_listed(own)} itself, as well as other work. "
            "Move those lines into a function of their own, and call it from here."
        )
    crowding = LONE_JOB + (1 - LONE_JOB) * (len(own) - 1) / (count - 1)
    lacking = sum(0.5 if job.helpers else 1 for job in own) * crowding
    return Finding.about("job-without-function", function, words, lacking / count)


def _listed(jobs: Sequence[Job]) -> str:
    *others, last = (f'"{job.name}"' for job in jobs)
    return f"{', '.join(others)} and {last}" if others else last


def _with_its_jobs(place: str, jobs: Sequence[Job]) -> str:
    count = sum(place in job.places for job in jobs)
    return f"{place} (one of its {count} jobs)" if count > 1 else place
