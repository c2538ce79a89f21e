"""Finding which of a program's functions does each job, from a recording of one game.

There are two kinds of job. An *acting* job leaves events in the recording. For example, the deal
draws four cards, so we look at which functions were running at those four draws. If `deal` was
running at all four, and during no other job, then dealing has a function of its own.

A *deciding* job, such as finding the winner, leaves no event. So we look for the first line that
compares two values after the last move.

Neither search depends on whether the program decides rightly, so a broken rule does not change
the mark for design.
"""

import ast
import linecache
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain, pairwise

from twentyone_widget.checks.design import Job
from twentyone_widget.checks.functions import SUPPLIED_NAMES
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

MAX_FUNCTIONS_FOR_A_JOB = 2  # such as one that deals hidden cards, and one for face-up cards
_ORDER_OPERATORS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_SORTING_FUNCTIONS = ("max", "min", "sorted", "sort")

Stack = tuple[Called, ...]  # outermost first


def function_name(call: Called) -> str:
    """Return a name such as `Game.deal`, without the name of any function around it."""
    return call.code.co_qualname.rpartition("<locals>.")[2]


def stack_of(event: Event) -> Stack:
    """Return the calls of the student's and the supplied functions that were running then."""
    return tuple(filter(_is_a_function, event.stack))


def innermost_name(stack: Stack) -> str:
    return function_name(stack[-1]) if stack else TOP_LEVEL


def _is_a_function(call: Called) -> bool:
    """Return whether the student's or a supplied function was called. A lambda does not count."""
    return call.code in SUPPLIED_NAMES or (call.is_students and not call.name.startswith("<"))


class JobMap:
    """Which functions were running during each job of one recorded game.

    `moments` gives the events at which each acting job acted, such as the draws of the deal. With
    `has_seats`, a function may do a job for one player, and be called once for each player.
    """

    def __init__(
        self, recording: Recording, moments: Mapping[str, Sequence[Event]], has_seats: bool = False
    ) -> None:
        self._recording, self._has_seats = recording, has_seats
        self.moments = {job: list(map(stack_of, events)) for job, events in moments.items()}
        self._jobs_of_call: dict[Called, set[str]] = defaultdict(set)
        self._jobs_of_function: dict[str, set[str]] = defaultdict(set)
        for job, stacks in self.moments.items():
            for call in chain.from_iterable(stacks):
                self._jobs_of_call[call].add(job)
                self._jobs_of_function[function_name(call)].add(job)

    def is_free(self, name: str) -> bool:
        """Return whether this is a function that takes part in none of the acting jobs."""
        return name != TOP_LEVEL and not self._jobs_of_function[name]

    def alone(self, job: str, names: list[str]) -> Job:
        """Return a job that has a function of its own, which may be a supplied function."""
        calls = self._recording.every(Called)
        students_functions = {function_name(call) for call in calls if call.is_students}
        return Job(job, names, is_alone=True, is_supplied=names[0] not in students_functions)

    def numbers_from(self, call: Called) -> set[int]:
        """Return the numbers that a call returned, alone or in a tuple or a dict."""
        end = self._recording.ends.get(call)
        if not end or not _is_a_function(call) or not isinstance(end.value, int | tuple | dict):
            return set()
        return set(map(int, re.findall(r"\b\d+\b", short_repr(end.value))))

    def acting(self, job: str, deciding_job: Job) -> Job:
        """Return where an acting job is done.

        The job has a function of its own if, at each of its moments, a call that does only this
        job is running. Two such calls in a row may share the job. Calls from one line of a loop may
        not: if `main` calls `take_card` four times in a loop, then `main` is what deals.
        """
        stacks = self.moments[job]
        deciders = [] if deciding_job.is_alone else deciding_job.places  # these have a second job

        def is_for_this_job(call: Called) -> bool:
            return self._does_only(call, job) and function_name(call) not in deciders

        outermost = [next(filter(is_for_this_job, stack), None) for stack in stacks]
        calls = list(dict.fromkeys(filter(None, outermost)))
        names = list(dict.fromkeys(map(function_name, calls)))
        is_in_a_loop = len({call.line for call in calls}) < len(calls)
        has_few_calls = len(calls) <= MAX_FUNCTIONS_FOR_A_JOB and not is_in_a_loop
        has_few_functions = len(names) <= MAX_FUNCTIONS_FOR_A_JOB
        if stacks and all(outermost) and has_few_functions and (self._has_seats or has_few_calls):
            return self.alone(job, names)

        def has_another_job(call: Called) -> bool:
            return len(self._jobs_of_call[call]) > 1 or function_name(call) in deciders

        places = [
            innermost_name(tuple(filter(has_another_job, stack)) or stack[:1]) for stack in stacks
        ]
        return Job(job, list(dict.fromkeys(places)), is_alone=False)

    def deciding(self, job: str, after: Sequence[Event]) -> Job:
        """Return where a deciding job is done: at the first comparison after the given events.

        A line that also ran earlier does not count, since it belongs to the turns.
        """
        events = self._recording.events
        start = max(map(events.index, after), default=len(events))
        earlier_lines = {event.line for event in events[:start] if isinstance(event, Stepped)}
        lines_that_compare = cache(_lines_that_compare)
        for event in events[start + 1 :]:
            if isinstance(event, Called) and SUPPLIED_NAMES.get(event.code) == "outcome":
                return self.alone(job, ["outcome"])
            if isinstance(event, Asked) and event.answer.isdigit():  # the next hand's bet
                break
            if not isinstance(event, Stepped) or not event.line or event.line in earlier_lines:
                continue
            if event.line.number in lines_that_compare(event.line.filename):
                stack = stack_of(event)
                free = list(filter(self.is_free, map(function_name, stack)))
                if free:
                    return self.alone(job, free[-1:])
                return Job(job, [innermost_name(stack)], is_alone=False)
        return Job(job, [], is_alone=False)

    def _does_only(self, call: Called, job: str) -> bool:
        """Return whether this call does this job and no other.

        One function may serve two jobs in separate calls, such as `take_turn(you)` and then
        `take_turn(dealer)`. Each call must then last for several of the job's moments, so that a
        helper which draws one card does not count as a whole turn.
        """
        is_the_functions_only_job = self._jobs_of_function[function_name(call)] == {job}
        is_outermost = not any(map(_is_a_function, call.stack))
        if is_outermost:  # `main` stands for the whole game, even if only one job is written yet
            return is_the_functions_only_job and call.name != "main"
        lasts = sum(call in stack for stack in self.moments[job]) > 1
        return is_the_functions_only_job or (lasts and self._jobs_of_call[call] == {job})


def _lines_that_compare(file: str) -> set[int]:
    """Return the lines that ask which of two values is larger.

    `yours > dealers` and `max(totals)` count. `total > 21` does not, as it tests a fixed limit.
    """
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
            for operator, sides in zip(
                node.ops, pairwise([node.left, *node.comparators]), strict=True
            ):
                if isinstance(operator, _ORDER_OPERATORS) and all(map(is_a_value, sides)):
                    lines.add(node.lineno)
        elif (
            isinstance(node, ast.Call)
            and (called_name(node) or called_method(node)) in _SORTING_FUNCTIONS
        ):
            lines.add(node.lineno)
    return lines
