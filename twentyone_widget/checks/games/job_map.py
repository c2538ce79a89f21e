"""Which of a program's functions does each job, from a recording of one game.

A job that acts, such as dealing, is done by the calls that are waiting when it acts. A job that
only decides is done where two values are first compared after the last move. Neither depends on
whether the program decides rightly, so a wrong rule does not move a job.
"""

import ast
import linecache
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from twentyone_widget.checks.design import Job
from twentyone_widget.checks.functions import SUPPLIED
from twentyone_widget.student_code.reading import (
    TOP_LEVEL,
    called_method,
    called_name,
    notebook_cell,
)
from twentyone_widget.student_code.running import (
    Asked,
    Called,
    Event,
    Recording,
    Stepped,
    short_repr,
)

MOST_PARTS = 2  # functions that may share a job, such as a hidden deal and a face-up one
_ORDERS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_SORTERS = ("max", "min", "sorted", "sort")

Stack = tuple[Called, ...]  # outermost first


def name_of(call: Called) -> str:
    return call.code.co_qualname.rpartition("<locals>.")[2]


def stack_of(event: Event) -> Stack:
    """Return the student's functions, and our supplied ones, that were waiting at this event."""
    return tuple(filter(_is_a_function, event.stack))


def place_of(stack: Stack) -> str:
    return name_of(stack[-1]) if stack else TOP_LEVEL


def _is_a_function(call: Called) -> bool:
    return call.code in SUPPLIED or (call.is_students and not call.name.startswith("<"))


class JobMap:
    """`moments` gives the events at which each job acted, such as the draws of the deal.

    With `has_seats`, a function may do a job for one player, and be called for each.
    """

    def __init__(
        self, recording: Recording, moments: Mapping[str, Sequence[Event]], has_seats: bool = False
    ) -> None:
        self._recording, self._has_seats = recording, has_seats
        self.moments = {job: list(map(stack_of, events)) for job, events in moments.items()}
        self._jobs_of_call: dict[Called, set[str]] = defaultdict(set)
        self._jobs_of_function: dict[str, set[str]] = defaultdict(set)
        for job, stacks in self.moments.items():
            for call in (call for stack in stacks for call in stack):
                self._jobs_of_call[call].add(job)
                self._jobs_of_function[name_of(call)].add(job)

    def is_free(self, name: str) -> bool:
        """Whether this is a function that was at work in none of the jobs that act."""
        return name != TOP_LEVEL and not self._jobs_of_function[name]

    def alone(self, job: str, places: list[str]) -> Job:
        """Return a job that has a function of its own, which may be one of ours."""
        theirs = {name_of(call) for call in self._recording.every(Called) if call.is_students}
        return Job(job, places, is_alone=True, is_supplied=places[0] not in theirs)

    def numbers_from(self, call: Called) -> set[int]:
        """Return the numbers that a function gave, alone or in a tuple or a dict."""
        end = self._recording.ends.get(call)
        if not end or not _is_a_function(call) or not isinstance(end.value, int | tuple | dict):
            return set()
        return set(map(int, re.findall(r"\b\d+\b", short_repr(end.value))))

    def acting(self, job: str, decided: Job) -> Job:
        """Find a job that acts. A function in which `decided` is done has another job."""
        stacks, busy = self.moments[job], [] if decided.is_alone else decided.places
        own = [
            [call for call in stack if self._does_only(call, job) and name_of(call) not in busy]
            for stack in stacks
        ]
        parts = list(dict.fromkeys(calls[0] for calls in own if calls))
        names = list(dict.fromkeys(map(name_of, parts)))
        is_in_a_loop = len({call.line for call in parts}) < len(parts)
        are_whole = self._has_seats or (len(parts) <= MOST_PARTS and not is_in_a_loop)
        if stacks and all(own) and are_whole and len(names) <= MOST_PARTS:
            return self.alone(job, names)
        places = []
        for stack in stacks:  # the innermost call that does more than this job
            mixed = [c for c in stack if len(self._jobs_of_call[c]) > 1 or name_of(c) in busy]
            places.append(place_of(tuple(mixed) or stack[:1]))
        return Job(job, list(dict.fromkeys(places)), is_alone=False)

    def deciding(self, job: str, after: Sequence[Event]) -> Job:
        """Find the first new line that compares two values, between these moves and a question."""
        events = self._recording.events
        start = max(map(events.index, after), default=len(events))
        in_play = {event.line for event in events[:start] if isinstance(event, Stepped)}
        comparing: dict[str, set[int]] = {}
        for event in events[start + 1 :]:
            if isinstance(event, Called) and SUPPLIED.get(event.code) == "outcome":
                return self.alone(job, ["outcome"])
            if isinstance(event, Asked) and event.answer.isdigit():  # the next hand's bet
                break
            if isinstance(event, Stepped) and event.line and event.line not in in_play:
                file = event.line.filename
                if file not in comparing:
                    comparing[file] = _lines_that_compare(file)
                if event.line.number in comparing[file]:
                    stack = stack_of(event)
                    free = [name for name in map(name_of, stack) if self.is_free(name)]
                    return (
                        self.alone(job, free[-1:]) if free else Job(job, [place_of(stack)], False)
                    )
        return Job(job, [], is_alone=False)

    def _does_only(self, call: Called, job: str) -> bool:
        """One function may take both turns, if each of its calls spans several moments."""
        if not any(map(_is_a_function, call.stack)):  # the whole game, however little is written
            return self._jobs_of_function[name_of(call)] == {job} and call.name != "main"
        spans = sum(call in stack for stack in self.moments[job]) > 1
        is_its_job = self._jobs_of_function[name_of(call)] == {job}
        return is_its_job or (spans and self._jobs_of_call[call] == {job})


def _lines_that_compare(file: str) -> set[int]:
    """Return the lines that ask which of two values is larger. A limit such as 21 is no value."""
    tree = notebook_cell("".join(linecache.getlines(file))).tree
    limits = {
        ast.unparse(node.targets[0])
        for node in tree.body
        if isinstance(node, ast.Assign) and ast.unparse(node.value) in ("21", "17")
    }

    def is_a_value(node: ast.expr) -> bool:
        text = ast.unparse(node)
        is_a_constant = not re.search("[a-z]", text.rpartition(".")[2])  # such as 21 or self.LIMIT
        return not (is_a_constant or text in limits or "limit" in text)

    lines = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare):
            for sign, sides in zip(node.ops, pairwise([node.left, *node.comparators]), strict=True):
                if isinstance(sign, _ORDERS) and all(map(is_a_value, sides)):
                    lines.add(node.lineno)
        elif isinstance(node, ast.Call) and (called_name(node) or called_method(node)) in _SORTERS:
            lines.add(node.lineno)
    return lines
