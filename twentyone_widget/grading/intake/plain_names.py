"""Names that no system gave: a file or a folder for each student, or one student's work."""

import re
from collections.abc import Iterator

from twentyone_widget.course import editions
from twentyone_widget.grading.intake.download import Entry
from twentyone_widget.grading.intake.names import WORK_WORD, is_code, restored, some_of, version
from twentyone_widget.grading.intake.students import Claim, Upload

_PAPERWORK = re.compile(
    r"index\.html?|(?:readme|manifest|receipt|requirements)(?:\.\w+)?|.*\.(?:csv|xlsx?|toml|ya?ml)",
    re.I,
)


def wrapping_folders(entries: list[Entry]) -> int:
    """How many folders hold all the work, as when a whole folder is zipped."""
    files = [entry.parts for entry in entries if not entry.is_skipped]
    depth = 0
    while True:
        files = [path for path in files if len(path) > depth + 1 or _is_work(path[-1])]
        is_work_here = any(len(path) == depth + 1 for path in files)
        if is_work_here or len({path[depth] for path in files}) != 1:
            return depth
        depth += 1


def _is_work(name: str) -> bool:
    return is_code(name) or name.lower().endswith(".zip")


def each_a_student(entries: list[Entry], wrappers: int) -> Iterator[Claim]:
    """A folder for each student, or else a file. Paperwork beside them is no one's."""
    for entry in entries:
        top, *inside = entry.parts[wrappers:] or entry.parts[-1:]
        if inside:
            yield Claim(top, "", Upload("/".join(inside), entry))
        elif not entry.is_skipped and not _PAPERWORK.fullmatch(top):
            yield Claim(restored(top).stem, "", Upload(top, entry))


def one_student(entries: list[Entry], wrappers: int, download: str) -> list[Claim]:
    """Everything, if the files are named for the work and not for people, and otherwise nothing."""
    code = [entry.parts for entry in entries if _is_work(entry.parts[-1])]
    is_lone_file = len(code) == 1 and not wrappers
    if is_lone_file or not _are_named_for_the_work([parts[wrappers:] for parts in code]):
        return []
    outer = [part for part in code[0][:wrappers] if not WORK_WORD.fullmatch(part)]
    name = outer[-1] if outer else download
    warning = (
        f"The files are named for the work, so all were read as one student's: {name}. "
        "If each is another student's, add --system plain."
    )
    inside = [entry for entry in entries if entry.parts[:wrappers] == code[0][:wrappers]]
    beside = [entry for entry in entries if entry.parts[:wrappers] != code[0][:wrappers]]
    own = [
        Claim(name, "", Upload("/".join(e.parts[wrappers:]), e), warning=warning) for e in inside
    ]
    return [*own, *each_a_student(beside, wrappers)]


def _are_named_for_the_work(paths: list[tuple[str, ...]]) -> bool:
    """Among many lessons a few other names may pass, but not a second copy of a lesson."""
    top = [restored(path[0]).stem for path in paths if len(path) == 1]
    folders = {path[0] for path in paths if len(path) > 1}
    names = [re.sub(r"-Copy\d+$|(?<=^Untitled)\d+$|^test_", "", stem) for stem in top]
    lessons = _lessons_among(names)
    others = [name for name in {*names, *folders} - lessons if not WORK_WORD.fullmatch(name)]
    is_copied = any(version(name)[0] in lessons for name in others)
    return bool(top) and not is_copied and len(others) <= len(lessons) // 4


def _lessons_among(names: list[str]) -> set[str]:
    """The course's own names, and ones such as lesson_02."""
    course = {path.stem for path in editions.lesson_files()}
    return {n for n in names if n in course or re.fullmatch(r"(?i:lesson)[ _-]?\d\d?[a-z]?", n)}


def doubt(claims: list[Claim]) -> str:
    """Say which names may be resubmissions, as "ada (1)" beside "ada" may."""
    names = {claim.name for claim in claims}
    versions = {name: version(f"{name}.py") for name in sorted(names)}
    copies = [name for name, (first, copy) in versions.items() if copy and first[:-3] in names]
    if not copies:
        return ""
    return (
        f"These may be resubmissions, or other students' work: {some_of(copies)}. Add --system "
        "plain if each is another student's. If not, put each student's files in one folder."
    )
