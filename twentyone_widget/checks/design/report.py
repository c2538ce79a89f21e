"""A review: the mark, the findings, the job map and the chart."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from twentyone_widget.checks.design import chart
from twentyone_widget.checks.design.all_findings import findings_in
from twentyone_widget.checks.design.finding import Finding
from twentyone_widget.checks.design.job import Job, findings_on, row_of
from twentyone_widget.checks.design.rubric import FULL_MARKS, priced, shared_out
from twentyone_widget.student_code.reading.function import Function, defs_among
from twentyone_widget.student_code.reading.program import Program
from twentyone_widget.support.display import Feedback, Heading, Part, Shown, Table


@dataclass(frozen=True)
class Advice:
    """Like findings, told once."""

    kind: str
    words: str
    cost: float  # in marks out of 10


@dataclass(repr=False)
class Review(Shown):
    """What `review` found, most useful first, and the mark out of 10 that it suggests."""

    findings: list[Finding]
    score: int
    jobs: Sequence[Job]
    boxes: list[chart.Box]
    has_line_numbers: bool  # a notebook's editor shows none
    is_attempted: bool = True

    def feedback(self) -> Feedback:
        if not self.is_attempted:
            return Feedback([self.findings[0].message], "plain", "○ Not attempted")
        nothing = "" if self.findings else " No findings."
        parts: list[Part] = [Heading(f"Design: {self.score} out of {FULL_MARKS}.{nothing}")]
        for number, each in enumerate(self.advice(), start=1):
            cost = f"(-{each.cost:g})" if each.cost else "(A tip, which costs nothing.)"
            parts.append(f"{number}. {cost} {each.words}")
        return Feedback([*parts, *self.structure()])

    def advice(self) -> list[Advice]:
        """One for each kind of finding, the most costly first. They add up to the marks lost."""
        kinds: dict[str, list[Finding]] = defaultdict(list)
        for finding in self.findings:
            kinds[finding.kind].append(finding)
        weights = [sum(each.cost for each in like) for like in kinds.values()]
        costs = shared_out(FULL_MARKS - self.score, weights)
        advice = map(Advice, kinds, map(self._told_once, kinds.values()), costs)
        return sorted(advice, key=lambda each: -each.cost)

    def structure(self) -> list[Part]:
        """The job map and the chart."""
        rows = [row_of(job, self.jobs) for job in self.jobs]
        table = [Table("Jobs", ("Job", "Where it is done"), rows)] if rows else []
        return [*table, *([chart.diagram(self.boxes)] if self.boxes else [])]

    def scaled(self, share: float, reason: str) -> "Review":
        """The same review with only a share of its mark, and a finding that says why."""
        if share >= 1:
            return replace(self)
        lost = Finding("helper-not-used", None, 0, reason, cost=self.score * (1 - share))
        return replace(self, score=round(self.score * share), findings=[*self.findings, lost])

    def _told_once(self, like: list[Finding]) -> str:
        """Return the most costly one in full, and then say where the others are."""
        first, *others = like
        lines = [first.message, *self._quoted(first)]
        if first.kind in ("job-without-function", "job-not-done"):
            for other in others:
                lines += [other.message.partition(". ")[0] + ".", *self._quoted(other)]
        elif places := list(dict.fromkeys(line for each in others for line in self._quoted(each))):
            lines += ["The same goes for:", *places]
        return "\n".join(lines)

    def _quoted(self, finding: Finding) -> list[str]:
        where = f"{finding.file}, line {finding.line}: " if self.has_line_numbers else ""
        return [f"    {where}{finding.code}"] if finding.code else []


def assess(
    program: Program,
    functions: list[Function],
    jobs: Sequence[Job] = (),
    own_work: bool = False,
    is_whole: bool = False,
) -> Review:
    """Review these functions of a program, and the jobs that they were seen to do, if any.

    With `is_whole`, they are known to be a whole program, however few they are.
    """
    findings = [*findings_on(jobs, functions, own_work), *findings_in(program, functions, is_whole)]
    findings = [_by_its_jobs(each, findings) for each in findings]
    if all(each.is_blank for each in defs_among(functions)):
        findings.insert(0, Finding("no-function", None, 0, _why_no_function(program)))
    findings = [each for each in priced(findings) if each.cost or each.kind != "does-most"]
    score = FULL_MARKS - round(sum(finding.cost for finding in findings))
    if jobs and score == FULL_MARKS:  # a game that is finished needs no more advice
        findings = []
    boxes = [
        replace(box, findings=(), is_flagged=bool(box.findings))
        for box in chart.boxes(program, functions, findings)
    ]
    return Review(findings, score, jobs, boxes, has_line_numbers=not program.is_notebook)


def _by_its_jobs(finding: Finding, findings: list[Finding]) -> Finding:
    """The largest cut may span several jobs. Where those are known, they say where to cut."""
    crowded = [each.function for each in findings if each.kind == "job-without-function"]
    if finding.kind not in ("long-function", "does-most") or finding.function not in crowded:
        return finding
    size, *_ = finding.message.partition(". ")
    return replace(finding, message=f"{size}. Cut out one job that has a ✗ in the map below.")


def _why_no_function(program: Program) -> str:
    idle = [name for name, each in program.functions.items() if not each.is_blank]
    if idle:
        return f"Nothing that runs calls {', '.join(idle[:5])}. Let functions do the work."
    return "No function has been written yet. Give each job a function of its own."
