"""A review: the mark, the findings, the jobs and the chart. Start at `review_functions`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from twentyone_widget.checks.design import chart
from twentyone_widget.checks.design.all_findings import findings_in
from twentyone_widget.checks.design.finding import Finding, listed_as_code
from twentyone_widget.checks.design.job import Job, job_findings, job_table_row
from twentyone_widget.checks.design.rubric import FULL_MARKS, split_in_tenths, with_costs
from twentyone_widget.student_code.reading.function import Function, defs_among
from twentyone_widget.student_code.reading.program import Program
from twentyone_widget.support.display import Feedback, Heading, Part, Shown, Table


@dataclass(frozen=True)
class Advice:
    """All the findings of one kind, as one message."""

    kind: str
    words: str
    cost: float  # in points out of 10


@dataclass(repr=False)
class Review(Shown):
    """What `review` found, the most costly first, and the mark out of 10 that it suggests."""

    findings: list[Finding]
    score: int
    jobs: Sequence[Job]
    boxes: list[chart.Box]
    has_line_numbers: bool  # false for a notebook, because its editor shows none
    is_attempted: bool = True

    def feedback(self) -> Feedback:
        if not self.is_attempted:
            return Feedback([self.findings[0].message], "plain", "○ Not attempted")
        heading = f"Design: {self.score} out of {FULL_MARKS}."
        if not self.findings:
            heading += " No problems found."
        parts: list[Part] = [Heading(heading)]
        for number, advice in enumerate(self.advice(), start=1):
            cost = f"(-{advice.cost:g})" if advice.cost else "(A tip, which costs nothing.)"
            parts.append(f"{number}. {cost} {advice.words}")
        return Feedback(parts + self.structure())

    def advice(self) -> list[Advice]:
        """Return advice for each kind of finding, the most costly first.

        The costs add up to the points that were lost.
        """
        by_kind: dict[str, list[Finding]] = defaultdict(list)
        for finding in self.findings:
            by_kind[finding.kind].append(finding)
        weights = [sum(finding.cost for finding in group) for group in by_kind.values()]
        costs = split_in_tenths(FULL_MARKS - self.score, weights)
        messages = map(self._combined_message, by_kind.values())
        return sorted(map(Advice, by_kind, messages, costs), key=lambda advice: -advice.cost)

    def structure(self) -> list[Part]:
        """Return the table of jobs and the chart, leaving out either one if it is empty."""
        parts: list[Part] = []
        if self.jobs:
            rows = [job_table_row(job, self.jobs) for job in self.jobs]
            parts.append(Table("Jobs", ("Job", "Where it is done"), rows))
        if self.boxes:
            parts.append(chart.diagram(self.boxes))
        return parts

    def scaled(self, share: float, reason: str) -> "Review":
        """Return this review with only a share of its mark, and a finding that says why."""
        if share >= 1:
            return self
        lost = Finding("helper-not-used", None, 0, reason, cost=self.score * (1 - share))
        return replace(self, score=round(self.score * share), findings=[*self.findings, lost])

    def _combined_message(self, same_kind: list[Finding]) -> str:
        """Return the first finding's whole message, and then say where the others are."""
        first, *others = same_kind
        lines = [first.message, *self._quoted_code(first)]
        if first.kind in ("job-without-function", "job-not-done"):
            # Each of these names different jobs, so its code alone would not explain it.
            for finding in others:
                lines += [_first_sentence(finding), *self._quoted_code(finding)]
        else:
            places = [line for finding in others for line in self._quoted_code(finding)]
            if places:
                lines += ["The same problem is also here:", *dict.fromkeys(places)]
        return "\n".join(lines)

    def _quoted_code(self, finding: Finding) -> list[str]:
        """Return the finding's line of code, indented. The list is empty if it has no line."""
        place = f"{finding.file}, line {finding.line}: " if self.has_line_numbers else ""
        return [f"    {place}{finding.code}"] if finding.code else []


def review_functions(
    program: Program,
    functions: list[Function],
    jobs: Sequence[Job] = (),
    own_work: bool = False,
    is_whole: bool = False,
) -> Review:
    """Review these functions of a program, and the jobs that they were seen to do, if any.

    With `own_work`, a job that a supplied function does costs points. With `is_whole`, the
    functions are known to be a whole program, however few they are.
    """
    findings = [
        *job_findings(jobs, functions, own_work),
        *findings_in(program, functions, is_whole),
    ]
    findings = [_pointing_to_jobs(finding, findings) for finding in findings]
    if all(function.is_blank for function in defs_among(functions)):
        findings.insert(0, Finding("no-function", None, 0, _why_no_function(program)))
    # A "does-most" that costs nothing would only repeat another finding.
    findings = [
        finding for finding in with_costs(findings) if finding.cost or finding.kind != "does-most"
    ]
    score = FULL_MARKS - round(sum(finding.cost for finding in findings))
    if jobs and score == FULL_MARKS:  # a finished game needs no tips
        findings = []
    # Findings are grouped into advice, so their own numbers would mean nothing on the chart.
    boxes = [
        replace(box, findings=(), is_flagged=bool(box.findings))
        for box in chart.chart_boxes(program, functions, findings)
    ]
    return Review(findings, score, jobs, boxes, has_line_numbers=not program.is_notebook)


def _pointing_to_jobs(finding: Finding, findings: list[Finding]) -> Finding:
    """Replace a suggested cut with the advice to move a job, if the function's jobs are known.

    The suggested cut is only the largest one, and may run across several jobs.
    """
    with_jobs = [other.function for other in findings if other.kind == "job-without-function"]
    if finding.kind not in ("long-function", "does-most") or finding.function not in with_jobs:
        return finding
    advice = "Choose a job that has a ✗ in the table below, and move it into a new function."
    return replace(finding, message=f"{_first_sentence(finding)} {advice}")


def _first_sentence(finding: Finding) -> str:
    return finding.message.partition(". ")[0] + "."


def _why_no_function(program: Program) -> str:
    uncalled = [name for name, function in program.functions.items() if not function.is_blank]
    if uncalled:
        names = listed_as_code(uncalled[:5])
        return f"When your program runs, nothing calls {names}. Let functions do the work."
    return "No function has been written yet. Give each job a function of its own."
