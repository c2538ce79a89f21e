"""The class at a glance: each exercise and rule, the spread of marks, and every student."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import median

from twentyone_widget.checks.functions import label_of
from twentyone_widget.grading.copies import Copy
from twentyone_widget.grading.record import Record, Status
from twentyone_widget.grading.settings import Settings
from twentyone_widget.support.display.assets import render

_STATUSES: dict[str, str] = {
    Status.TIMEOUT: "have code that ran out of time",
    Status.CRASHED: "have code that ended Python",
    Status.SYNTAX_ERROR: "have a syntax error",
    Status.CORRUPT: "hand in a corrupt file",
    Status.EMPTY: "hand in an empty file",
    Status.WRONG_FILE: "hand in the wrong file",
    Status.TOO_LARGE: "hand in a file that is too large",
    Status.NOT_MARKED: "have not been marked",
}

_FINDINGS = {
    "no-function": "have no function that runs",
    "job-not-done": "leave a job unwritten",
    "job-without-function": "do several jobs in one function",
    "long-function": "have a function that does too much",
    "top-level-code": "do much of the work outside any function",
    "global-state": "share global variables",
    "catch-all": "pass one object that holds everything",
    "few-parameters": "use few parameters and results",
    "chained-parts": "end each function by calling the next",
    "recursion-as-loop": "use recursion for a loop",
    "duplicate-code": "copy code",
    "poor-name": "use names that say nothing",
    "ignored-result": "ignore a function's result",
    "unused-parameter": "have a parameter that is not used",
    "changes-argument": "change a hand that they were only asked about",
    "helper-not-used": "do not call the helper that the lesson gave",
}

Groups = dict[str, list[Record]]  # by what the students in each have in common


@dataclass(frozen=True)
class Bar:
    label: str
    share: float  # of the full width
    figure: str


def class_page(records: list[Record], settings: Settings, copies: Sequence[Copy]) -> bytes:
    marks = [each.mark for each in records if each.mark is not None]
    page = render(
        "grading/reports/class_page.html",
        settings=settings,
        records=records,
        attention=[each for each in records if each.attention],
        doubts=[each for each in records if each.doubts],
        copies={each.record.number: each for each in copies},
        is_homework=any(each.is_a_program for each in records),
        findings=_findings(records),
        all_right=[each for each in records if each.points and all(each.points.values())],
        exercises=_successes([each.points for each in records]),
        rules=_successes([each.rules for each in records]),
        median=median(marks) if marks else None,
        spread=_spread(marks),
        mistakes={name: _mistakes_in(name, records) for name in settings.exercises},
        breakers=_breakers(records),
        troubles=_troubles(records),
        remarks_on=_remarks_on,
    )
    return page.encode("utf-8", "replace")


def _successes(students: Sequence[Mapping[str, int]]) -> list[Bar]:
    """For each exercise or rule, how many succeeded of those judged on it. The hardest first."""
    judged: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for outcomes in students:
        judged.update(outcomes.keys())
        right.update(name for name in outcomes if outcomes[name])
    bars = [Bar(name, right[name] / n, f"{right[name]} of {n}") for name, n in judged.items()]
    return sorted(bars, key=lambda bar: bar.share)


def _spread(marks: list[float]) -> list[Bar]:
    """The marks in tens, from the top."""
    if not marks:
        return []
    counts = Counter(min(int(mark) // 10 * 10, 90) for mark in marks)
    bars = []
    for low in range(90, -1, -10):
        label = "90 to 100" if low == 90 else f"{low} to below {low + 10}"
        bars.append(Bar(label, counts[low] / max(counts.values()), str(counts[low])))
    return bars


def _mistakes_in(exercise: str, records: list[Record]) -> Groups:
    groups: Groups = defaultdict(list)
    for record in records:
        if exercise in record.mistakes:
            label = label_of(record.mistakes[exercise])
            groups[label].append(record)
    return _largest_first(groups)


def _findings(records: list[Record]) -> Groups:
    groups: Groups = defaultdict(list)
    for record in records:
        for kind in record.findings:
            groups[_FINDINGS.get(kind, kind)].append(record)
    return _largest_first(groups)


def _troubles(records: list[Record]) -> Groups:
    groups: Groups = defaultdict(list)
    for record in records:
        if record.status != Status.MARKED:
            groups[_STATUSES[record.status]].append(record)
    return _largest_first(groups)


def _breakers(records: list[Record]) -> Groups:
    """The most broken first. A game that stops short is listed once, for all that it misses."""
    rules = dict.fromkeys(chain.from_iterable(each.rules for each in records))
    groups = {rule: [each for each in records if not each.rules.get(rule, True)] for rule in rules}
    groups["The game crashes or is unfinished."] = [each for each in records if each.stops_short]
    return dict(
        sorted((pair for pair in groups.items() if pair[1]), key=lambda pair: -len(pair[1]))
    )


def _largest_first(groups: Groups) -> Groups:
    labels = sorted(groups, key=lambda label: (-len(groups[label]), label))
    return {_counted(len(groups[label]), label): groups[label] for label in labels}


def _counted(count: int, label: str) -> str:
    """Such as "41 demote only one ace", or "1 demotes only one ace"."""
    verb, _, rest = label.partition(" ")
    if count == 1:
        ending = "es" if verb.endswith(("s", "x")) else "s"
        verb = {"have": "has", "do": "does", "are": "is"}.get(verb, verb + ending)
    return f"{count} {verb} {rest}"


def _remarks_on(record: Record) -> list[str]:
    remarks = []
    if record.late:
        remarks.append("late")
    if record.attention or record.doubts:
        remarks.append("needs attention")
    if record.override is not None:
        remarks.append("set by the marker")
    if record.status != Status.MARKED:
        remarks.append(record.status)
    return remarks
