"""The jobs of the two games, and the short games that show where a program does each."""

from collections.abc import Callable
from itertools import accumulate
from typing import Any

from twentyone_widget.checks.design import Job
from twentyone_widget.checks.games.conversation import Conversation
from twentyone_widget.checks.games.job_map import JobMap, Seen
from twentyone_widget.checks.games.questions import Kind
from twentyone_widget.checks.games.results import BUST, DEALER_BUST, Results, is_plain
from twentyone_widget.checks.games.runner import CannotFollow
from twentyone_widget.checks.games.sitting import Deal, Sitting
from twentyone_widget.checks.games.table_rounds import DEALT, Round
from twentyone_widget.checks.games.table_rules import BUSTS, Referee
from twentyone_widget.checks.games.watching import Stack, Watch, name_of, stack_of
from twentyone_widget.student_code.reading import TOP_LEVEL
from twentyone_widget.student_code.running import Asked, Called, Drew, Raised

BET, DEAL, PLAYER, DEALER = "take the bet", "deal", "the player's turn", "the dealer's turn"
SCORE, RESULT = "score a hand", "settle the result"
TURNS, WINNER, REPORT = "take turns", "find the winner", "report"

EVERY_JOB = Deal("5 4 2 3 5", "3 2 4 2 9")  # the player ends on 19, and the dealer on 20
# A win, a loss and a tie from the same ranks, and then another win.
OUTCOMES = Deal("9 9", "9 8"), Deal("9 8", "9 9"), Deal("9 8", "9 8"), Deal("10 10", "10 9")
SOFT = Deal("A 7", "10 9")
# Manny wins, Moe wins, two tie, and Manny wins with the same cards against others.
TABLE_OUTCOMES = "10 10 10 10 8 9", "10 10 10 8 10 9", "10 10 10 10 10 9", "10 10 10 10 7 8"
TABLE_ROUND = "5 2 4 3 8 6 3 4 2 8 6 5"


def map_classic(talk: Conversation) -> Seen | None:
    """None for a program that cannot be followed."""
    try:
        talk.begin()
        played = {
            deal: talk.watch(deal) for deal in (EVERY_JOB, *OUTCOMES, SOFT, BUST, DEALER_BUST)
        }
        watches = {deal: Watch(recording) for deal, (_, recording) in played.items()}
        jobs = JobMap(_moments(played[EVERY_JOB][0], watches[EVERY_JOB]), list(watches.values()))
        # A dealer who draws when he should not would part the games before any result does.
        plain = [watches[deal] for deal in OUTCOMES[:3] if is_plain(played[deal][0])]
        result = jobs.deciding(RESULT, plain, watches[OUTCOMES[3]])
        score = _scoring(jobs, watches[EVERY_JOB], watches[SOFT], result, talk)
        if not result.places and not Results(talk).are_shown:
            result = Job(RESULT, [], is_alone=False)
            score = score if score.places or jobs.moments[DEALER] else Job(SCORE, [], False)
    except CannotFollow:
        return None
    decider = [] if result.is_alone else result.places
    acting = [jobs.acting(job, decider) for job in (BET, DEAL, PLAYER, DEALER)]
    return jobs.seen([*acting, score, result])


def map_table(function: Callable[..., Any]) -> Seen:
    played = Round(function, TABLE_ROUND)
    watch = Watch(played.watch())
    outcomes = [Watch(Round(function, text).watch()) for text in TABLE_OUTCOMES]
    starts = [0, *accumulate(map(len, played.run.printed.splitlines(keepends=True)))]
    takes = [watch.printer(starts[take.line]) for take in played.takes if take.is_shown]
    dealt = sum(take.is_shown for take in played.takes[:DEALT])
    ending = [watch.printer(starts[line]) for line in Referee(function).report_in(played)]
    moments = {DEAL: takes[:dealt], TURNS: takes[dealt:], REPORT: ending}
    return map_round(moments, [watch, Watch(Round(function, BUSTS[-1]).watch())], outcomes)


def map_round(moments: dict[str, list[Stack]], watches: list[Watch], outcomes: list[Watch]) -> Seen:
    """The outcomes are two wins and a tie, and then a win that is like the first."""
    jobs = JobMap(moments, [*watches, *outcomes], has_seats=True)
    winner = jobs.deciding(WINNER, outcomes[:3], outcomes[3]) if outcomes else Job.not_found(WINNER)
    if not winner.places and not moments[REPORT]:
        winner = Job(WINNER, [], is_alone=False)
    decider = [] if winner.is_alone else winner.places
    deal, turns, report = (jobs.acting(job, decider) for job in moments)
    return jobs.seen([deal, turns, winner, report])


def _moments(sitting: Sitting, watch: Watch) -> dict[str, list[Stack]]:
    asked = list(zip(sitting.asked, watch.at_each(Asked), strict=False))
    hand = sitting.hands[0]
    draws = list(zip(hand.owners, watch.at_each(Drew), strict=False))
    opening = min(hand.opening or len(draws), len(sitting.follower.order))
    bets = [stack for each, stack in asked if each.kind is Kind.BET and each.hand == 0]
    offers = [stack for each, stack in asked if each.kind is Kind.CARD and each.hand == 0]
    dealers = [stack for owner, stack in draws[opening:] if owner == "d"]
    failed_draw = watch.at_each(Raised)[:1] if sitting.run.error and hand.stood else []
    return {
        BET: bets[:1],
        DEAL: [stack for _, stack in draws[:opening]],
        PLAYER: offers + [stack for owner, stack in draws[opening:] if owner == "p"],
        DEALER: dealers or failed_draw,
    }


def _scoring(jobs: JobMap, watch: Watch, soft: Watch, result: Job, talk: Conversation) -> Job:
    """A function that gives a hand's total, or else wherever a hand is asked for its value."""
    scorers = [
        name
        for name in reversed(watch.results)
        if jobs.is_free(name) and name not in result.places and {14, 19} <= watch.numbers_from(name)
    ]
    # One that gives 8 for Ace, 7 does only a part, if the program goes on to make that 18.
    whole = [name for name in scorers if soft.numbers_from(name) & {8, 18} != {8}]
    if whole or (scorers and not _counts_an_ace_high(talk)):
        return Job(SCORE, (whole or scorers)[-1:], is_alone=True)
    calls = watch.recording.every(Called)
    askers = [stack_of(each) for each in calls if name_of(each) in scorers or _values_a_hand(each)]
    places = list(dict.fromkeys(name_of(each[-1]) if each else TOP_LEVEL for each in askers))
    places = [name for name in places if name not in scorers]
    busy = [
        name for name in places if not jobs.is_free(name) or name in (TOP_LEVEL, *result.places)
    ]
    if places and not busy:
        return Job(SCORE, places[:1], is_alone=True)
    if busy:
        return Job(SCORE, busy, False, [*scorers, *(name for name in places if name not in busy)])
    return Job.not_found(SCORE)


def _values_a_hand(call: Called) -> bool:
    is_ours = not call.is_theirs and call.name.startswith("value_ace")
    return is_ours and len(call.arguments["self"]) > 1


def _counts_an_ace_high(talk: Conversation) -> bool:
    return Results(talk).outcome(Deal("A 9", "10 9"), "win") == "win"
