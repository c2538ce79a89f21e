"""A review: the mark, the findings, the job map and the chart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from twentyone_widget.design import chart
from twentyone_widget.design.finding import Finding
from twentyone_widget.design.job import Job, findings_on, where_done
from twentyone_widget.design.promises import blanks
from twentyone_widget.design.readers import findings_in
from twentyone_widget.design.rubric import FULL_MARKS, marks_left, priced
from twentyone_widget.display import Feedback, Heading, Part, Shown, Table
from twentyone_widget.reading.program import Function, Program, defs_among

SMALLEST_SHOWN = 0.05  # of a mark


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
        parts += [self._describe(*each) for each in enumerate(self.findings, start=1)]
        if self.jobs:
            parts.append(self._job_table())
        if self.boxes:
            parts.append(chart.diagram(self.boxes))
        return Feedback(parts)

    def scaled(self, share: float, reason: str) -> "Review":
        """The same review with only a share of its mark, and a finding that says why."""
        if share >= 1:
            return replace(self)
        lost = Finding("helper-not-used", None, 0, reason, cost=self.score * (1 - share))
        return replace(self, score=round(self.score * share), findings=[*self.findings, lost])

    def _headline(self) -> str:
        headline = f"Suggested mark: {self.score} out of {FULL_MARKS}."
        if not self.findings:
            return f"{headline} No findings."
        is_rounded = abs(marks_left(self.findings) - self.score) >= SMALLEST_SHOWN
        return f"{headline} It is rounded." if is_rounded and self.score else headline

    def _describe(self, number: int, finding: Finding) -> str:
        cost = f"(-{finding.cost:.1f}) " if finding.cost >= SMALLEST_SHOWN else ""
        where = f"{finding.file}, line {finding.line}: " if self.has_line_numbers else ""
        quote = f"\n    {where}{finding.code}" if finding.code else ""
        return f"{number}. {cost}{finding.message}{quote}"

    def _job_table(self) -> Table:
        rows = []
        for job in self.jobs:
            tick = "✓" if job.is_alone else "✗"
            rows.append((f"{tick} {job.name}", where_done(job, self.jobs)))
        return Table("Jobs", ("Job", "Where it is done"), rows)


def assess(
    program: Program, functions: list[Function], jobs: Sequence[Job] = (), own_work: bool = False
) -> Review:
    """Review these functions of a program, and the jobs that they were seen to do, if any."""
    findings = [*findings_on(jobs, functions, own_work), *findings_in(program, functions)]
    if not jobs:
        findings += blanks(functions)
    if all(each.is_blank for each in defs_among(functions)):
        words = "No function has been written yet. Give each job a function of its own."
        findings.insert(0, Finding("no-function", None, 0, words))
    findings = priced(findings)
    score = int(marks_left(findings) + 0.5)  # a half rounds up
    boxes = chart.boxes(program, functions, findings)
    return Review(findings, score, jobs, boxes, has_line_numbers=not program.is_notebook)
