"""class.html: who needs the teacher, how the marks are spread, and what to teach again."""

from collections import Counter, defaultdict
from statistics import median

from twentyone_widget.grading.copies import LikelyCopy
from twentyone_widget.grading.marks import Marks
from twentyone_widget.grading.settings import Settings
from twentyone_widget.support.display.assets import render


def class_page(students: list[Marks], settings: Settings, copies: list[LikelyCopy]) -> bytes:
    students = sorted(students, key=lambda marks: marks.name.casefold())
    final_marks = [marks.mark for marks in students if marks.mark is not None]
    has_lessons = any(result.is_lesson for marks in students for result in marks.results)
    times_right = Counter(
        name for marks in students for name, point in marks.points.items() if point
    )
    page = render(
        "grading/reports/class_page.html",
        settings=settings,
        students=students,
        held=[marks for marks in students if marks.mark is None],
        doubtful=[marks for marks in students if marks.doubts],
        copies={copy.student.number: copy for copy in copies},
        final_marks=final_marks,
        median=median(final_marks) if final_marks else None,
        per_ten=Counter(min(int(mark) // 10, 9) for mark in final_marks),  # 100 goes with the 90s
        topics=_topics(students),
        exercises={name: times_right[name] for name in settings.exercises} if has_lessons else {},
    )
    return page.encode("utf-8", "replace")


def _topics(students: list[Marks]) -> list[tuple[str, list[Marks]]]:
    """Return each topic with the students who got it wrong, the largest group first."""
    groups = defaultdict(list)
    for marks in students:
        topics = [deduction.topic for deduction in marks.deductions if deduction.topic]
        for topic in dict.fromkeys(topics):
            groups[topic].append(marks)
    return sorted(groups.items(), key=lambda group: -len(group[1]))
