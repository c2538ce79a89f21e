"""A review: the mark, the findings, the job map and the chart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from twentyone_widget.design import chart
from twentyone_widget.design.finding import Finding
from twentyone_widget.design.job import Job, findings_on
from twentyone_widget.design.readers import findings_in
from twentyone_widget.design.rubric import FULL_MARKS, priced
from twentyone_widget.design.single_functions import blanks
from twentyone_widget.display import Feedback, Heading, Part, Shown, Table
from twentyone_widget.reading.program import TOP_LEVEL, Function, Program


@dataclass(repr=False)
class Review(Shown):
    """What `review` found, most useful first, and the mark out of 10 that it suggests."""

    findings: list[Finding]
    score: int
    jobs: Sequence[Job]
    boxes: list[chart.Box]
    has_line_numbers: bool  # a notebook's editor shows none

    def feedback(self) -> Feedback:
        parts: list[Part] = [Heading(self._headline())]
        parts += map(self._describe, range(len(self.findings)))
        if self.jobs:
            parts.append(self._job_table())
        if self.boxes:
            parts.append(chart.diagram(self.boxes))
        return Feedback(parts)

    def scaled(self, share: float, reason: str) -> "Review":
        """The same review with only a share of its mark, and a finding that says why."""
        lost = [Finding("helper-not-used", None, 0, reason, cost=self.score * (1 - share))]
        return replace(
            self, score=round(self.score * share), findings=self.findings + lost * (share < 1)
        )

    def _headline(self) -> str:
        remark = "" if self.findings else " No findings."
        if abs(FULL_MARKS - sum(each.cost for each in self.findings) - self.score) >= 0.05:
            remark = " It is rounded." if self.score else ""
        return f"Suggested mark: {self.score} out of {FULL_MARKS}.{remark}"

    def _describe(self, place: int) -> str:
        finding = self.findings[place]
        cost = f"(-{finding.cost:.1f}) " if finding.cost >= 0.05 else ""
        where = f"{finding.file}, line {finding.line}: " if self.has_line_numbers else ""
        quote = f"\n    {where}{finding.code}" if finding.code else ""
        return f"{place + 1}. {cost}{finding.message}{quote}"

    def _job_table(self) -> Table:
        rows = [
            (f"{'✓' if job.is_alone else '✗'} {job.name}", _where(job, self.jobs))
            for job in self.jobs
        ]
        return Table("Jobs", ("Job", "Where it is done"), rows)


def assess(
    program: Program, functions: list[Function], jobs: Sequence[Job] = (), own_work: bool = False
) -> Review:
    """Review these functions of a program, and the jobs that they were seen to do, if any."""
    findings = [*findings_on(jobs, functions, own_work), *findings_in(program, functions)]
    findings += [] if jobs else blanks(functions)
    if all(each.is_blank or each.name == TOP_LEVEL for each in functions):
        words = "No function has been written yet. Give each job a function of its own."
        findings.insert(0, Finding("no-function", None, 0, words))
    findings = priced(findings)
    score = int(FULL_MARKS - sum(each.cost for each in findings) + 0.5)
    return Review(
        findings, score, jobs, chart.boxes(program, functions, findings), not program.is_notebook
    )


def _where(job: Job, jobs: Sequence[Job]) -> str:
    if not job.places:
        return "nowhere"
    if job.is_alone:
        return f"{job.places[0]}, which is {'supplied' if job.is_supplied else 'its own function'}"
    places = []
    for place in job.places:
        count = sum(place in each.places for each in jobs)
        places.append(f"{place} (one of its {count} jobs)" if count > 1 else place)
    helpers = f", with help from {', '.join(job.helpers)}" if job.helpers else ""
    return f"inside {' and '.join(places)}{helpers}"
