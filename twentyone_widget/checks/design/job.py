"""A job of the problem that a program solves, and the findings on those without a function."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from twentyone_widget.checks.design.finding import Finding
from twentyone_widget.student_code.reading.function import Function


@dataclass(frozen=True)
class Job:
    name: str
    places: list[str]  # the functions in which it is done: none, if no run showed where
    is_alone: bool  # whether those functions do no other job
    is_supplied: bool = False


def findings_on(
    jobs: Sequence[Job], functions: list[Function], own_work: bool
) -> Iterator[Finding]:
    """A job that no run showed costs nothing here. The mark for behaviour pays for it."""
    supplied = [job for job in jobs if job.is_supplied and own_work]
    if supplied:
        names = ", ".join(job.places[0] for job in supplied)
        words = f"The supplied {names} does {_listed(supplied)}. Write that yourself."
        yield Finding("job-not-done", None, 0, words, count=len(supplied))
    by_name = {function.name: function for function in functions}
    crowded: dict[str, list[Job]] = defaultdict(list)
    for job in jobs:
        places = [name for name in job.places if name in by_name]
        if places and not job.is_alone:
            crowded[places[0]].append(job)
    for name, own in crowded.items():
        if len(own) > 1:
            words = f"does {len(own)} jobs itself: {_listed(own)}. Give each a function of its own."
        else:
            words = (
                f"does the job {_listed(own)} itself, as well as other work. "
                "Move those lines into a function of their own, and call it from here."
            )
        yield Finding.about("job-without-function", by_name[name], words, len(own))


def row_of(job: Job, jobs: Sequence[Job]) -> tuple[str, str]:
    """Return a job's row in the job map."""
    if not job.places:
        return f"? {job.name}", "no run showed where, which costs nothing for design"
    if job.is_alone:
        whose = "supplied" if job.is_supplied else "its own function"
        verb = f"which is {whose}" if len(job.places) == 1 else "which do nothing else"
        return f"✓ {job.name}", f"{' and '.join(job.places)}, {verb}"
    places = []
    for place in job.places:
        count = sum(place in other.places for other in jobs)
        places.append(f"{place} (one of its {count} jobs)" if count > 1 else place)
    return f"✗ {job.name}", f"inside {' and '.join(places)}"


def _listed(jobs: Sequence[Job]) -> str:
    *others, last = (f'"{job.name}"' for job in jobs)
    return f"{', '.join(others)} and {last}" if others else last
