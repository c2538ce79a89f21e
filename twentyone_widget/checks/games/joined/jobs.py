"""The rounds that show where a program does each job. Its cards are chance, so they are sought."""

from collections import defaultdict

from twentyone_widget.checks.games.job_map import Seen
from twentyone_widget.checks.games.jobs import DEAL, REPORT, TURNS, map_round
from twentyone_widget.checks.games.joined.log import SEATS, YOU, Played, rounds_of
from twentyone_widget.checks.games.joined.reader import Reader
from twentyone_widget.checks.games.joined.talk import TableTalk
from twentyone_widget.checks.games.runner import CannotFollow
from twentyone_widget.checks.games.watching import Watch
from twentyone_widget.student_code.running import Printed, Recording, Stepped
from twentyone_widget.table.rules import LIMIT, is_bust, leaders

SEARCHED = 150  # games of one round


def map_joined(talk: TableTalk) -> Seen | None:
    """None for a program that cannot be followed."""
    try:
        return _mapped(_first_rounds(talk), talk)
    except CannotFollow:
        return None


def _first_rounds(talk: TableTalk) -> list[Played]:
    rounds: list[Played] = []
    for seed in range(SEARCHED):
        game = talk.play(seed, rounds=1)
        rounds += rounds_of(game)[:1]
        if not rounds or (game.run.error and game.run.error.ran_away):
            break
    Reader(rounds)
    return rounds


def _mapped(rounds: list[Played], talk: TableTalk) -> Seen:
    if not rounds:
        return map_round({DEAL: [], TURNS: [], REPORT: []}, [Watch(talk.watch(0))], [])
    played = max(
        rounds, key=lambda each: (each.is_whole, sum(len(each.takes_of(who)) > 2 for who in SEATS))
    )
    lines = {
        DEAL: [e.line for who in SEATS for e in played.takes_of(who)[:2] if e.line.who == who],
        TURNS: [e.line for who in SEATS for e in played.takes_of(who)[2:]],
        REPORT: [line for line in played.ending if line.who != YOU and line.numbers][-1:],
    }
    watches = [Watch(talk.watch(each.game.seed)) for each in [played, *_of_each_kind(rounds)]]
    moments = {job: [watches[0].printer(e.position) for e in own] for job, own in lines.items()}
    return map_round(moments, watches, _endings(_wins_and_a_tie(rounds), talk))


def _of_each_kind(rounds: list[Played]) -> list[Played]:
    """So that a function which only some rounds need is seen to run."""
    kinds = {(len(leaders(each.totals)), is_bust(each.shown(YOU))): each for each in rounds}
    return list(kinds.values())


def _wins_and_a_tie(rounds: list[Played]) -> list[Played]:
    """Among the computers, and below 21. The last has the first's winner and total."""
    alike = defaultdict(list)
    for played in rounds:
        seats = tuple(leaders(played.totals))
        if seats and SEATS.index(YOU) not in seats and max(played.totals) < LIMIT:
            alike[seats, max(played.totals)].append(played)
    groups = sorted(alike.items(), key=lambda pair: -len(pair[1]))
    wins = [(seats, own) for (seats, _), own in groups if len(seats) == 1]
    ties = [own[0] for (seats, _), own in groups if len(seats) > 1]
    others = [own[0] for seats, own in wins if seats != wins[0][0]]
    return [wins[0][1][0], others[0], ties[0], wins[0][1][-1]] if others and ties else []


def _endings(rounds: list[Played], talk: TableTalk) -> list[Watch]:
    """Without the lines of code that play the cards, as chance makes those differ too."""
    recordings = [talk.watch(played.game.seed) for played in rounds]
    starts = list(map(_last_move, rounds, recordings))
    pairs = list(zip(recordings, starts, strict=True))
    in_play = {event.line for whole, start in pairs for event in whole.events[:start]}
    watches = []
    for whole, start in pairs:
        later = whole.events[start:]
        events = [
            each for each in later if not isinstance(each, Stepped) or each.line not in in_play
        ]
        watches.append(Watch(Recording(events, whole.run)))
    return watches


def _last_move(played: Played, whole: Recording) -> int:
    """Its place among the events."""
    end = played.ending[0].position
    prints = [each for each in whole.every(Printed) if each.start < end and each.text.strip()]
    return whole.events.index(prints[-1])
