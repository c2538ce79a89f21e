"""Reading the names that Moodle, Blackboard, Brightspace and Gradescope give to files.

Each system has one function, which yields a `Claim` for every file whose name fits. Unlike
Canvas's names, these are too unusual to fit by chance.
"""

import re
from collections.abc import Iterator
from typing import Any

from twentyone_widget.grading.intake.download import Entry
from twentyone_widget.grading.intake.students import Claim, Upload
from twentyone_widget.support.files import decode_text

_MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.S
)
_BLACKBOARD = re.compile(
    r"(?P<title_and_user>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))?",
    re.S,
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
_UNREADABLE_DATES = (
    "Some dates in the file names cannot be read, so the files' own dates give their order."
)
_GRADESCOPE = re.compile(r"submission_(?P<id>\d+)")
GRADESCOPE_INDEX = "submission_metadata.yml"


def moodle(entries: list[Entry]) -> Iterator[Claim]:
    """Read names such as "Ada Li_41_assignsubmission_file_/game.py"."""
    for entry, match, file_name in _matching(_MOODLE, entries):
        upload = Upload(file_name, entry)
        if match["id"]:
            yield Claim(match["name"], match["id"], upload)
        else:
            warning = f"{match['name']} has no Moodle id, and may hold several students' work."
            yield Claim(match["name"], "", upload, warning=warning)


def blackboard(entries: list[Entry]) -> Iterator[Claim]:
    """Read names such as "Week_6_ada_attempt_2025-10-11-09-00-00_game.py".

    Both the assignment's title and the user name may hold underscores. Blackboard adds a receipt
    to each attempt, which gives the user name, and so shows where the title ends.
    """
    matches = list(_matching(_BLACKBOARD, entries))
    receipts = set()
    people = {}  # each student's name and user name, by the start of their files' names
    for entry, match, _ in matches:
        if match.string == entry.name and not match["file"]:
            receipts.add(entry)
            person = _RECEIPT.match(decode_text(entry.content(), entry.path))
            if person and match["title_and_user"].endswith(f"_{person['user']}"):
                people[match["title_and_user"]] = person.group("name", "user")
    titles = [start.removesuffix(user) for start, (_, user) in people.items()]
    title = _common_prefix(titles or [match["title_and_user"] for _, match, _ in matches])
    for entry, match, file_name in matches:
        user = match["title_and_user"].removeprefix(title)
        student, user = people.get(match["title_and_user"], (user, user))
        upload = Upload(file_name, entry, int(match["time"].replace("-", "")))
        yield Claim(student, user, upload, is_receipt=entry in receipts)


def _common_prefix(names: list[str]) -> str:
    """Return the longest start that all the names share, and that ends in an underscore."""
    first = min(names, default="")
    prefixes = [first[: match.end()] for match in re.finditer("_", first)]
    shared = [prefix for prefix in prefixes if all(name.startswith(prefix) for name in names)]
    return max(shared, key=len, default="")


def brightspace(entries: list[Entry]) -> Iterator[Claim]:
    """Read names such as "41-9 - Ada Li - Oct 10, 2025 105 PM - game.py"."""
    names_by_id: dict[str, str] = {}
    for entry, match, file_name in _matching(_BRIGHTSPACE, entries):
        student = names_by_id.setdefault(match["id"], match["name"])
        time = _date_as_number(match["date"].strip().lower())
        warning = "" if time else _UNREADABLE_DATES
        yield Claim(student, match["id"], Upload(file_name, entry, time), warning=warning)


def _date_as_number(date: str) -> int:
    """Return 202510102222 for "oct 10, 2025 1022 pm", or 0 if the date cannot be read."""
    year = re.findall(r"\b20\d\d\b", date)[0]
    iso_date = re.match(r"20\d\d-(\d\d)-(.*)", date)
    if iso_date:
        months = [int(iso_date[1])]
        rest = iso_date[2]
    else:
        rest = date.replace(year, "", 1)
        months = [
            number
            for number, pattern in enumerate(_MONTHS, start=1)
            if re.search(rf"\b(?:{pattern})", rest)
        ]
    match = _DAY_AND_TIME.search(rest)
    if not months or not match:
        return 0
    day, hour, minute = map(int, match.group(1, 2, 3))
    am_or_pm = match[4]
    if am_or_pm:
        hour = hour % 12 + (12 if am_or_pm == "p" else 0)
    return int(f"{year}{months[0]:02}{day:02}{hour:02}{minute:02}")


def gradescope(entries: list[Entry]) -> Iterator[Claim]:
    """Read names such as "submission_7/game.py". Each member of a group gets a claim."""
    matches = list(_matching(_GRADESCOPE, entries))
    index = next((entry for entry in entries if entry.name == GRADESCOPE_INDEX), None)
    parents = {entry.parts[: entry.parts.index(match.string)] for entry, match, _ in matches}
    if not index and (len(parents) > 1 or len(matches) < len(entries) / 2):
        return  # students made these folders themselves, for their attempts
    submissions = _read_index(index) if index else {}
    for entry, match, file_name in matches:
        folder, number = match.string, match["id"]
        upload = Upload(file_name, entry, int(number))
        is_receipt = file_name == "metadata.yml"
        match submissions.get(folder):
            case {":submitters": [dict(), *_] as people}:
                for person in people:
                    student = str(person.get(":name") or folder)
                    yield Claim(student, str(person.get(":sid") or number), upload, is_receipt)
            case _:
                warning = f"Some rows have no student's name, as no {GRADESCOPE_INDEX} gives it."
                yield Claim(folder, number, upload, is_receipt, warning)


def _read_index(index: Entry) -> dict[str, Any]:
    """Return what Gradescope's index says about each submission, by the name of its folder."""
    import yaml  # type: ignore[import-untyped, unused-ignore]  # slow, and only needed here

    # This loader makes only strings, lists and dicts, so an id keeps its leading zeros.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        submissions = yaml.load(decode_text(index.content(), index.path), loader)
    except yaml.YAMLError as error:
        raise ValueError(f"{GRADESCOPE_INDEX} is damaged. Export it again.\n{error}") from None
    return submissions if isinstance(submissions, dict) else {}


def _matching(
    pattern: re.Pattern[str], entries: list[Entry]
) -> Iterator[tuple[Entry, re.Match[str], str]]:
    """Yield each entry that fits, with its match and the name that the student gave the file.

    The pattern may fit one of the entry's folders, or the start of its name.
    """
    for entry in entries:
        for depth, part in enumerate(entry.parts):
            match = pattern.fullmatch(part)
            if match:
                own_parts = filter(None, [match.groupdict().get("file"), *entry.parts[depth + 1 :]])
                yield entry, match, "/".join(own_parts) or part
                break
