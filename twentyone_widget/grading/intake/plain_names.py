"""Reading a download that is from no system.

It has a file or a folder for each student (`each_a_student`), or else it is all the work of one
student (`one_student`).
"""

import re
from collections.abc import Iterator

from twentyone_widget.course import editions
from twentyone_widget.grading.intake.download import Entry
from twentyone_widget.grading.intake.names import (
    WORK_WORD,
    is_code,
    short_list,
    split_version,
    without_added_ending,
)
from twentyone_widget.grading.intake.students import Claim, Upload

_PAPERWORK = re.compile(
    r"index\.html?|(?:readme|manifest|receipt|requirements)(?:\.\w+)?|.*\.(?:csv|xlsx?|toml|ya?ml)",
    re.I,
)
_LESSON = re.compile(r"(?i:lesson)[ _-]?\d\d?[a-z]?")  # such as lesson_02


def wrapper_depth(entries: list[Entry]) -> int:
    """Return how many folders are wrapped around all the work, as when a folder is zipped.

    For example, week/ada.py and week/bo.py have one.
    """
    paths = [entry.parts for entry in entries if not entry.is_skipped]
    depth = 0
    while True:
        paths = [path for path in paths if len(path) > depth + 1 or _is_work(path[-1])]
        is_work_here = any(len(path) == depth + 1 for path in paths)
        if is_work_here or len({path[depth] for path in paths}) != 1:
            return depth
        depth += 1


def _is_work(name: str) -> bool:
    return is_code(name) or name.lower().endswith(".zip")


def each_a_student(entries: list[Entry], depth: int) -> Iterator[Claim]:
    """Take each file or folder inside the wrapping folders as one student. A README is no one's."""
    for entry in entries:
        top, *inside = entry.parts[depth:] or [entry.name]
        if inside:
            yield Claim(top, "", Upload("/".join(inside), entry))
        elif not entry.is_skipped and not _PAPERWORK.fullmatch(top):
            yield Claim(without_added_ending(top).stem, "", Upload(top, entry))


def one_student(entries: list[Entry], depth: int, download_name: str) -> list[Claim]:
    """Give all the work to one student, or return no claims if the files are named for people."""
    work = [entry.parts for entry in entries if _is_work(entry.name)]
    is_lone_file = len(work) == 1 and depth == 0
    if is_lone_file or not _are_named_for_the_work([parts[depth:] for parts in work]):
        return []
    wrappers = work[0][:depth]
    possible_names = [folder for folder in wrappers if not WORK_WORD.fullmatch(folder)]
    name = possible_names[-1] if possible_names else download_name
    warning = (
        f"The files are named for the work, so all were read as one student's: {name}. "
        "If each file is from a different student, add --system plain."
    )
    claims, outside = [], []
    for entry in entries:
        if entry.parts[:depth] == wrappers:
            upload = Upload("/".join(entry.parts[depth:]), entry)
            claims.append(Claim(name, "", upload, warning=warning))
        else:
            outside.append(entry)
    return [*claims, *each_a_student(outside, depth)]


def _are_named_for_the_work(paths: list[tuple[str, ...]]) -> bool:
    """Return whether the names are like game.py or 02_values.ipynb, and not like people's names.

    One other name is allowed for every four lessons. A second copy of a lesson is not allowed,
    because it may be a second student's.
    """
    stems = [without_added_ending(path[0]).stem for path in paths if len(path) == 1]
    folders = {path[0] for path in paths if len(path) > 1}
    names = {re.sub(r"-Copy\d+$|(?<=^Untitled)\d+$|^test_", "", stem) for stem in stems}
    course = {path.stem for path in editions.lesson_files()}
    lessons = {name for name in names if name in course or _LESSON.fullmatch(name)}
    others = [name for name in (names | folders) - lessons if not WORK_WORD.fullmatch(name)]
    has_second_copy = any(split_version(name)[0] in lessons for name in others)
    return bool(stems) and not has_second_copy and len(others) <= len(lessons) // 4


def doubt(claims: list[Claim]) -> str:
    """Say which names may be resubmissions, as "ada (1)" may be if there is also an "ada"."""
    names = {claim.name for claim in claims}
    resubmissions = []
    for name in sorted(names):
        original, version = split_version(f"{name}.py")
        if version and original.removesuffix(".py") in names:
            resubmissions.append(name)
    if not resubmissions:
        return ""
    return (
        f"These may be resubmissions, or other students' work: {short_list(resubmissions)}. "
        "Add --system plain if each is from a different student. "
        "If not, put each student's files in one folder."
    )
