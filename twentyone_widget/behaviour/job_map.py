"""Which of a program's functions does each of the game's jobs, found by watching it play."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from twentyone_widget.behaviour import table_rules
from twentyone_widget.behaviour.classic_rules import Examiner
from twentyone_widget.behaviour.stacked_games import Deal, play, words_of
from twentyone_widget.behaviour.watching import Stack, Watch, name_of
from twentyone_widget.classic import HouseRules, rules
from twentyone_widget.design import Job
from twentyone_widget.reading import TOP_LEVEL

BET, DEAL, PLAYER, DEALER = "take the bet", "deal", "the player's turn", "the dealer's turn"
SCORE, RESULT, TURNS, WINNER, REPORT = (
    "score a hand",
    "settle the result",
    "take turns",
    "find the winner",
    "report",
)
# Two wins and then two losses, so that a result which follows the outcome gives itself away.
CLASSIC_GAMES = [
    Deal("5 4 6 5", "6 4 2 7"),
    Deal("6 4 2 9", "4 3 3 10"),
    Deal("2 3 4 3", "5 2 3 9"),
    Deal("4 2 2 6", "3 5 4 8"),
]
TABLE_GAMES = [
    "5 2 9 3 8 10 3 10 8",
    "6 2 8 3 8 10 2 10 7",
    "5 2 9 3 8 5 10 9 7",
    "6 2 8 3 8 6 9 8 7",
]


@dataclass
class Seen:
    """The jobs that a program did, and the names of all its functions that ran."""

    jobs: list[Job]
    ran: set[str]


def map_classic(main: Callable[..., Any], house: HouseRules) -> Seen:
    order, events = Examiner(main, house).order, defaultdict(list)
    watches, endings, totals = [], [], []
    for deal in CLASSIC_GAMES:
        played = play(main, deal.cards(order), [*deal.answers, "0"], watched=True)
        watch = Watch(played.recording)
        watches.append(watch)
        reads, draws, hits = watch.reads, watch.draws, len(deal.hands[0]) - 2
        events[BET].append(reads[:1])
        events[DEAL].append(draws[:4])
        events[PLAYER].append(reads[1 : hits + 2] + draws[4 : 4 + hits])
        events[DEALER].append(draws[4 + hits :])
        events[SCORE].append(watch.totals)
        endings.append(played)
        totals.append({rules.hand_value(hand) for hand in deal.hands})
    said = [words_of(each.ending) for each in endings]
    only_for_one_result = (said[0] & said[1]) ^ (said[2] & said[3])
    for played, watch in zip(endings, watches, strict=True):
        starts = _line_starts(
            played.run.printed, lambda line: bool(words_of(line) & only_for_one_result)
        )
        events[RESULT].append([watch.printer(start) for start in starts])
    scorers = [
        name
        for name in watches[0].results
        if all(t <= {*w.results[name]} for w, t in zip(watches[1:], totals[1:], strict=True))
    ]
    return _mapped(events, watches, {SCORE: scorers, RESULT: _following_the_outcome(watches)})


def map_table(function: Callable[..., Any]) -> Seen:
    events, watches = defaultdict(list), []
    for cards in TABLE_GAMES:
        played = table_rules.play_round(function, cards, watched=True)
        watch = Watch(played.recording)
        watches.append(watch)
        *moves, ending = (watch.printer(start) for start in played.starts)
        events[DEAL].append(moves[:6])
        events[TURNS].append(moves[6:])
        events[WINNER].append([])
        events[REPORT].append([ending] if played.ending and moves else [])
    seen = _mapped(events, watches, {WINNER: _following_the_outcome(watches)})
    deal, turns, winner, report = seen.jobs
    if not winner.places:  # then it is worked out where it is reported
        winner = Job(WINNER, report.places, is_alone=False)
    return Seen([deal, turns, winner, report], seen.ran)


def _mapped(
    events: dict[str, list[list[Stack]]], watches: Sequence[Watch], by_result: dict[str, list[str]]
) -> Seen:
    """`events` has each job's moments in each game. Any function may call on one that scores."""
    jobs_of: dict[object, set[str]] = defaultdict(set)  # for each function, and each single call
    for job in events.keys() - {SCORE}:
        for call in (call for game in events[job] for stack in game for call in stack):
            jobs_of[call].add(job)
            jobs_of[name_of(call)].add(job)
    supplied = {name_of(call) for watch in watches for call in watch.calls if not call.is_theirs}
    jobs = []
    for job, games in events.items():
        stacks = [stack for game in games for stack in game]
        alone = [name for name in by_result.get(job, []) if jobs_of[name] <= {job}][-1:]
        own = [
            name_of(call) for stack in stacks for call in stack if jobs_of[name_of(call)] <= {job}
        ]
        alone += [
            name for name in own if all(name in (name_of(c) for c in stack) for stack in stacks)
        ]
        if len(games[0]) > 1:  # one call that does the whole job, though other calls do another
            whole = (call for call in games[0][0] if all(call in stack for stack in games[0]))
            alone += [name_of(call) for call in whole if jobs_of[call] == {job}]
        alone += own if job == RESULT else []
        mixers = [
            [name_of(c) for c in stack if len(jobs_of[c]) > 1] or [TOP_LEVEL] for stack in stacks
        ]
        places = alone[:1] or list(dict.fromkeys(each[-1] for each in mixers))
        helpers = [] if alone else list(dict.fromkeys(own))
        jobs.append(Job(job, places, bool(alone), helpers, bool({*alone[:1]} & supplied)))
    if SCORE in events and not jobs[4].places:  # it adds up the cards itself, where it draws them
        jobs[4] = Job(SCORE, list(dict.fromkeys(jobs[2].places + jobs[3].places)), is_alone=False)
    return Seen(jobs, {name_of(call) for watch in watches for call in watch.calls})


def _following_the_outcome(watches: Sequence[Watch]) -> list[str]:
    """Functions whose last result is the same in the first two games, and another in the rest."""
    results = [watch.results for watch in watches]
    lasts = {name: [each[name][-1:] for each in results] for name in list(results[0])}
    return [name for name, (a, b, c, d) in lasts.items() if a and a == b != c == d and c]


def _line_starts(printed: str, is_wanted: Callable[[str], bool]) -> list[int]:
    lines = printed.splitlines(keepends=True)
    return [len("".join(lines[:n])) for n, line in enumerate(lines) if is_wanted(line)]
