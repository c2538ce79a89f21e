"""The class at a glance: each exercise and rule, the spread of marks, and every student."""

from collections import Counter, defaultdict
from html import escape
from statistics import median
from urllib.parse import quote

from twentyone_widget.checks import label_of
from twentyone_widget.grading.record import Record, Status
from twentyone_widget.grading.reports.student_page import page
from twentyone_widget.grading.settings import Settings

_STATUSES: dict[str, str] = {
    Status.TIMEOUT: "have code that ran out of time",
    Status.CRASHED: "have code that ended Python",
    Status.CORRUPT: "hand in a corrupt file",
    Status.EMPTY: "hand in an empty file",
    Status.WRONG_FILE: "hand in the wrong file",
    Status.TOO_LARGE: "hand in a file that is too large",
    Status.NOT_MARKED: "have not been marked",
}


def class_page(rows: list[Record], settings: Settings) -> bytes:
    exercises = list(dict.fromkeys(name for row in rows for name in row.points))
    rules = list(dict.fromkeys(words for row in rows for words in row.rules))
    right = sum(bool(row.points) and all(row.points.values()) for row in rows)
    body = f"<p>{escape(settings.assignment.rules_and_weights)}</p>"
    body += f"<p>{right} of {len(rows)} students have every exercise right.</p>"
    body += _bars(
        "Exercises that are right", {x: [r.points[x] for r in rows if r.points] for x in exercises}
    )
    body += _bars(
        "Rules that are kept", {x: [r.rules[x] for r in rows if x in r.rules] for x in rules}
    )
    body += _spread([row.mark for row in rows if row.mark is not None])
    for name in exercises:
        body += _groups(f"Mistakes in {name}", [(row.mistakes.get(name, ""), row) for row in rows])
    playing = [row for row in rows if any(row.rules.values())]
    broken = {x: [row for row in playing if not row.rules.get(x, True)] for x in rules}
    broken["All: the game does not start."] = [r for r in rows if r.rules and r not in playing]
    if lines := [f"<li><b>{escape(x)}</b> {_links(who)}" for x, who in broken.items() if who]:
        body += f"<h2>Who breaks each rule</h2><ul>{''.join(lines)}</ul>"
    troubles = [(row.status, row) for row in rows if row.status != Status.MARKED]
    body += _groups("Work that could not be marked in full", troubles) + _students(rows)
    body += f"<hr><p>To repeat this run, add <code>--seed {settings.seed}</code>.</p>"
    return page(f"The class, on lesson {', '.join(settings.lessons)}", body)


def _bars(title: str, outcomes: dict[str, list[int]]) -> str:
    lines = "".join(
        _bar(label, sum(each) / len(each), f"{sum(each)} of {len(each)}")
        for label, each in outcomes.items()
    )
    return f'<h2>{title}</h2><table class="bars">{lines}</table>' if lines else ""


def _spread(marks: list[float]) -> str:
    if not marks:
        return ""
    tens = Counter(min(int(mark) // 10, 9) for mark in marks)
    lines = "".join(
        _bar(
            f"{10 * ten} to {'100' if ten == 9 else f'below {10 * ten + 10}'}",
            tens[ten] / max(tens.values()),
            str(tens[ten]),
        )
        for ten in range(9, -1, -1)
    )
    return f'<h2>Marks: the median is {median(marks):g}</h2><table class="bars">{lines}</table>'


def _bar(label: str, share: float, figure: str) -> str:
    bar = f'<div class="bar"><div style="width:{share:.0%}"></div></div>'
    return f"<tr><td>{escape(label)}</td><td>{bar}</td><td>{figure}</td></tr>"


def _groups(title: str, pairs: list[tuple[str, Record]]) -> str:
    groups: dict[str, list[Record]] = defaultdict(list)
    for mistake, row in pairs:
        if mistake:
            groups[_STATUSES.get(mistake) or label_of(mistake)].append(row)
    items = "".join(
        f"<li><b>{escape(_counted(len(group), label))}</b>: {_links(group)}"
        for label, group in sorted(groups.items(), key=lambda item: (-len(item[1]), item[0]))
    )
    return f"<h2>{title}</h2><ul>{items}</ul>" if items else ""


def _counted(count: int, label: str) -> str:
    """Such as "41 demote only one ace", or "1 demotes only one ace"."""
    verb, _, rest = label.partition(" ")
    if count == 1:
        ending = "es" if verb.endswith(("s", "x")) else "s"
        verb = {"have": "has", "do": "does", "are": "is"}.get(verb, verb + ending)
    return f"{count} {verb} {rest}"


def _students(rows: list[Record]) -> str:
    lines = ""
    for row in rows:
        marks = (
            "" if each is None else f"{each:g}" for each in (row.mark, row.behaviour, row.design)
        )
        remarks = ["late" * row.late, "set by the marker" * (row.override is not None)]
        remarks.append(row.status * (row.status != Status.MARKED))
        cells = [_links([row]), *marks, ", ".join(filter(None, remarks))]
        lines += f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
    heads = "".join(f"<th>{head}</th>" for head in ("Student", "Mark", "Behaviour", "Design", ""))
    return (
        f'<h2>Students</h2><table class="students"><thead><tr>{heads}</tr></thead>{lines}</table>'
    )


def _links(rows: list[Record]) -> str:
    return ", ".join(
        f'<a href="{quote(row.page)}"><bdi>{escape(row.student)}</bdi></a>' for row in rows
    )
