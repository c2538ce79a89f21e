"""The names that Moodle, Blackboard, Brightspace and Gradescope give, which are unmistakable."""

import re
from collections.abc import Iterator
from typing import Any

from twentyone_widget.grading.intake.download import Entry
from twentyone_widget.grading.intake.students import Claim, Upload
from twentyone_widget.support.files import decoded

_MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.S
)
_BLACKBOARD = re.compile(
    r"(?P<head>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))?", re.S
)
_RECEIPT = re.compile(r"\A[^:\n]+: *(?P<name>.+?) *\((?P<user>[^()\n]+)\)\s*$", re.M)
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ ?- (?P<name>.+?) ?- "
    r"(?P<date>(?:(?!- ).)*?\b20\d\d\b.*?)(?: ?- (?P<file>.+))?",
    re.S,
)
_DAY_AND_TIME = re.compile(r"\b(\d\d?)\b.*?\b(\d\d?)[:_h. ]*(\d\d) ?(?:([ap])\.? ?m\.?)?$")
# How each month starts in English, French, Spanish, Portuguese, German and Dutch.
_MONTHS = [
    *("jan|ene", "f[eé][bv]", "m[aä]r|mrt", "a[pvb]r", "ma[iy]|mei", "jun|juin"),
    *("jul|juil", "aug|ao[uû]|ago", "se[pt]", "o[cku]t", "nov", "d[eéi][cz]"),
]
_GRADESCOPE = re.compile(r"submission_(?P<id>\d+)")
GRADESCOPE_INDEX = "submission_metadata.yml"


def moodle(entries: list[Entry]) -> Iterator[Claim]:
    for entry, found, name in _matching(_MOODLE, entries):
        warning = f"{found['name']} has no Moodle id, and may hold several students' work."
        yield Claim(
            found["name"],
            found["id"] or "",
            Upload(name, entry),
            warning="" if found["id"] else warning,
        )


def blackboard(entries: list[Entry]) -> Iterator[Claim]:
    """Both the title and a user name may hold underscores. A receipt tells where they part."""
    matches = list(_matching(_BLACKBOARD, entries))
    receipts = {entry for entry, found, _ in matches if _is_receipt(entry, found)}
    people = {}
    for entry, found, _ in matches:
        person = _RECEIPT.match(_text(entry)) if entry in receipts else None
        if person and found["head"].endswith(f"_{person['user']}"):
            people[found["head"]] = person.group("name", "user")
    titles = [head.removesuffix(user) for head, (_, user) in people.items()]
    title = _shared_start(titles or [found["head"] for _, found, _ in matches])
    for entry, found, name in matches:
        user = found["head"].removeprefix(title)
        upload = Upload(name, entry, int(found["time"].replace("-", "")))
        student, user = people.get(found["head"], (user, user))
        yield Claim(student, user, upload, entry in receipts)


def _shared_start(names: list[str]) -> str:
    """The longest start of them all that ends in an underscore."""
    first = min(names, default="")
    starts = (first[: found.end()] for found in re.finditer("_", first))
    return max((s for s in starts if all(name.startswith(s) for name in names)), default="")


def _is_receipt(entry: Entry, found: re.Match[str]) -> bool:
    return found.string == entry.parts[-1] and not found["file"]


def brightspace(entries: list[Entry]) -> Iterator[Claim]:
    names: dict[str, str] = {}
    for entry, found, name in _matching(_BRIGHTSPACE, entries):
        time = _sortable(found["date"].strip().lower())
        warning = (
            "Some dates in the names cannot be read, so the files' own dates give their order."
        )
        student = names.setdefault(found["id"], found["name"])
        yield Claim(
            student, found["id"], Upload(name, entry, time), warning="" if time else warning
        )


def _sortable(date: str) -> int:
    """202510102222 for "oct 10, 2025 1022 pm", or 0 if it is not certain."""
    year = re.findall(r"\b20\d\d\b", date)[0]
    rest = date.replace(year, "", 1)
    months = [n for n, start in enumerate(_MONTHS, start=1) if re.search(rf"\b(?:{start})", rest)]
    iso = re.match(r"20\d\d-(\d\d)-(.*)", date)
    if iso:
        months, rest = [int(iso[1])], iso[2]
    found = _DAY_AND_TIME.search(rest)
    if not months or not found:
        return 0
    day, hour, minute = map(int, found.groups()[:3])
    if found[4]:
        hour = hour % 12 + (12 if found[4] == "p" else 0)
    return int(f"{year}{months[0]:02}{day:02}{hour:02}{minute:02}")


def gradescope(entries: list[Entry]) -> Iterator[Claim]:
    """Each member of a group gets a row."""
    matches = list(_matching(_GRADESCOPE, entries))
    index = next((entry for entry in entries if entry.parts[-1] == GRADESCOPE_INDEX), None)
    parents = {entry.parts[: entry.parts.index(found.string)] for entry, found, _ in matches}
    if not index and (len(parents) > 1 or len(matches) < len(entries) / 2):
        return  # students' own folders for their attempts
    submissions = _submissions(index) if index else {}
    for entry, found, name in matches:
        upload, is_receipt = Upload(name, entry, int(found["id"])), name == "metadata.yml"
        match submissions.get(found.string):
            case {":submitters": [dict(), *_] as people}:
                for person in people:
                    student = str(person.get(":name") or found.string)
                    yield Claim(student, str(person.get(":sid") or found["id"]), upload, is_receipt)
            case _:
                warning = f"Some rows have no student's name, as no {GRADESCOPE_INDEX} gives it."
                yield Claim(found.string, found["id"], upload, is_receipt, warning)


def _submissions(index: Entry) -> dict[str, Any]:
    import yaml  # type: ignore[import-untyped, unused-ignore]  # slow, and only needed here

    try:
        # This loader makes only strings, lists and dicts, so an id keeps its leading zeros.
        found = yaml.load(_text(index), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise ValueError(f"{GRADESCOPE_INDEX} is damaged. Export it again.\n{error}") from None
    return found if isinstance(found, dict) else {}


def _text(entry: Entry) -> str:
    return decoded(entry.content(), "/".join(entry.parts))


def _matching(
    pattern: re.Pattern[str], entries: list[Entry]
) -> Iterator[tuple[Entry, re.Match[str], str]]:
    """The pattern may be a folder or a prefix. What follows it is the student's own name."""
    for entry in entries:
        for depth, part in enumerate(entry.parts):
            found = pattern.fullmatch(part)
            if found:
                own = filter(None, [found.groupdict().get("file"), *entry.parts[depth + 1 :]])
                yield entry, found, "/".join(own) or part
                break
