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
    share, by_name = 1 / (len(jobs) or 1), {each.name: each for each in functions}
    for job in jobs:
        function = next((by_name[name] for name in job.places if name in by_name), None)
        if not job.places:
            yield Finding("job-not-done", None, 0, f'It never gets to "{job.name}".', amount=share)
        elif job.is_supplied and own_work:
            words = f'The supplied {job.places[0]} does "{job.name}". Write that function yourself.'
            yield Finding("job-not-done", None, 0, words, amount=share)
        elif not job.is_alone and function:
            others = [
                f'"{each.name}"'
                for each in jobs
                if function.name in each.places and each is not job
            ]
            also = f", which is also done in {', '.join(job.places[1:])}" if job.places[1:] else ""
            beside = (
                f", as well as {' and '.join(others[:2])}"
                if others
                else ", and other jobs are done before it returns"
            )
            words = f'does "{job.name}"{also}{beside}. Give that job a function of its own.'
            node = function.node if function.node.name != "top" else function.node.body[-1]
            yield Finding.at(
                "job-without-function", function, node, words, share / (1 + bool(job.helpers))
            )
