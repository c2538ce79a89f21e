"""Which of a program's functions does each job, from the moments at which it was seen done."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from twentyone_widget.checks.design import Job
from twentyone_widget.checks.games.watching import Stack, Watch, name_of, shared_start, stack_of
from twentyone_widget.student_code.reading import TOP_LEVEL
from twentyone_widget.student_code.running import Called

MOST_PARTS = 2  # calls in a row that may share a job, such as a hidden deal and a face-up one
WORDS_OF_A_RESULT = 30  # characters, which leaves out where a long one was cut short


@dataclass
class Seen:
    """The jobs that a program did, and the names of all its functions that ran."""

    jobs: list[Job]
    ran: set[str]


@dataclass
class JobMap:
    """For each job that acts, the calls that were waiting each time that it did, in one game."""

    moments: Mapping[str, list[Stack]]
    watches: Sequence[Watch]  # of that game and any others
    has_seats: bool = False  # then a function may do a job for one player, and be called for each

    def seen(self, jobs: Sequence[Job]) -> Seen:
        calls = [call for watch in self.watches for call in watch.calls]
        supplied = {name_of(call) for call in calls if not call.is_theirs}
        jobs = [
            replace(job, is_supplied=job.is_alone and job.places[0] in supplied) for job in jobs
        ]
        return Seen(jobs, set(map(name_of, calls)))

    def acting(self, job: str, also: Sequence[str] = ()) -> Job:
        """`also` names functions that are known to do another job."""
        stacks = self.moments[job]
        own = [
            [call for call in stack if self._does_only(call, job) and name_of(call) not in also]
            for stack in stacks
        ]
        parts = list(dict.fromkeys(each[0] for each in own if each))
        helpers = list(dict.fromkeys(map(name_of, parts)))
        is_in_a_loop = len({each.line for each in parts}) < len(parts)
        are_whole = len(parts) <= MOST_PARTS and not is_in_a_loop
        if stacks and all(own) and (are_whole or (self.has_seats and len(helpers) <= MOST_PARTS)):
            return Job(job, helpers, is_alone=True)
        mixers = [each[: len(each) - len(mine)] for each, mine in zip(stacks, own, strict=True)]
        places = [self._mixer(each, also) for each in mixers]
        return Job(job, list(dict.fromkeys(places)), False, helpers)

    def deciding(self, job: str, games: Sequence[Watch], like_the_first: Watch) -> Job:
        """A job that only decides, given a game for each outcome, with the tie last.

        It is where their paths part, or a function whose result tells all the outcomes apart.
        """
        if len(games) < 2:
            return Job.not_found(job)
        if len(games) > 2 and not all(_parting(games[-1], other) for other in games[:-1]):
            games = games[:-1]  # the program has no way of its own for a tie
        partings = list(filter(None, (_parting(*pair) for pair in combinations(games, 2))))
        place = (shared_start([stack for stack, _ in partings]) or [TOP_LEVEL])[-1]
        tellers = _telling_apart(games, like_the_first)
        free = [name for name in tellers if self.is_free(name)]
        begun = [ended.union(map(name_of, stack)) for stack, ended in partings]
        earlier = [name for name in free if all(name in each for each in begun)]
        if earlier:
            return Job(job, earlier[:1], is_alone=True)
        if not partings:
            return Job(job, free[:1], is_alone=True) if free else Job.not_found(job)
        if place != TOP_LEVEL and self.is_free(place):
            return Job(job, [place], is_alone=True)
        parts = [name_of(stack[-1]) for stack, _ in partings if stack]
        parts += _telling_apart(games[:2], like_the_first)
        helpers = [name for name in dict.fromkeys(parts) if self.is_free(name)]
        return Job(job, [place], False, helpers)

    def is_free(self, name: str) -> bool:
        """Whether a function was at work in none of the jobs that act."""
        return not self._jobs_by_name[name]

    def _does_only(self, call: Called, job: str) -> bool:
        """One function may take both turns, a call for each, if a call spans several moments."""
        if call.within is None:  # the whole game, however little of it is written
            return False
        spans = sum(call in stack for stack in self.moments[job]) > 1
        return self._jobs_by_name[name_of(call)] == {job} or (spans and self._jobs[call] == {job})

    def _mixer(self, stack: Stack, also: Sequence[str]) -> str:
        """The innermost call that does more than one job, and is no mere tool of theirs."""
        mixed = [each for each in stack if len(self._jobs[each]) > 1 or name_of(each) in also]
        mixed = mixed or [each for each in stack if each.within is None]
        return name_of(mixed[-1]) if mixed else TOP_LEVEL

    @cached_property
    def _jobs(self) -> dict[Called, set[str]]:
        jobs = defaultdict(set)
        for job, stacks in self.moments.items():
            for call in (call for stack in stacks for call in stack):
                jobs[call].add(job)
        return jobs

    @cached_property
    def _jobs_by_name(self) -> dict[str, set[str]]:
        by_name: dict[str, set[str]] = defaultdict(set)
        for call, jobs in list(self._jobs.items()):
            by_name[name_of(call)] |= jobs
        return by_name


def _parting(one: Watch, other: Watch) -> tuple[Stack, set[str]] | None:
    """The calls that were waiting where two games part, and the functions that had ended."""
    found = []
    for watch, step in ((one, one.parting_from(other)), (other, other.parting_from(one))):
        if step:
            moment = watch.recording.events.index(step)
            ends = {id(each) for each in watch.recording.events[:moment]}
            ended = {name_of(c) for c in watch.ended if id(watch.recording.ends[c]) in ends}
            stack = stack_of(step)
            # The first line of a function is only run because its caller chose to call it.
            is_a_start = isinstance(watch.recording.events[moment - 1], Called)
            found.append((moment, stack[:-1] if is_a_start else stack, ended))
    return min(found, key=lambda each: each[0])[1:] if found else None


def _telling_apart(games: Sequence[Watch], like_the_first: Watch) -> list[str]:
    """Functions whose last result follows the outcome, and nothing else that differs.

    A result may be a player with their cards, so it is also tried without its numbers.
    """
    names = []
    for name in games[0].results:
        whole = [each.results.get(name, [""])[-1] for each in (like_the_first, *games)]
        in_words = [re.sub(r"[\d, ]", "", each)[:WORDS_OF_A_RESULT] for each in whole]
        for twin, *lasts in (whole, in_words):
            if twin == lasts[0] and all(lasts) and len(set(lasts)) == len(games):
                names.append(name)
    return list(dict.fromkeys(names))
