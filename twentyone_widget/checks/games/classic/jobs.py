"""The six jobs of the classic game, and the hand that shows where a program does each."""

from collections import defaultdict
from itertools import accumulate

from twentyone_widget.checks.design import Job
from twentyone_widget.checks.games.classic.driver import ClassicDriver
from twentyone_widget.checks.games.classic.hand_follower import DEALER, PLAYER, PlayedHand
from twentyone_widget.checks.games.classic.played_game import Deal
from twentyone_widget.checks.games.job_map import JobMap, function_name, innermost_name, stack_of
from twentyone_widget.checks.games.questions import QuestionKind
from twentyone_widget.student_code.running import Asked, Called, Drew, Recording

BET = "take the bet"
DEAL = "deal"
PLAYERS_TURN = "the player's turn"
DEALERS_TURN = "the dealer's turn"
SCORE = "score a hand"
RESULT = "settle the result"
# The cards are plain, so that few wrong rules can change how this hand goes.
EVERY_JOB = Deal("5 4 2 3 5", "3 2 4 2 9")


def classic_jobs(driver: ClassicDriver) -> list[Job]:
    """Watch one hand, and return where each job was done. This may raise `CannotFollow`."""
    driver.begin()
    game, recording = driver.watch(EVERY_JOB)
    hand = game.hands[0]
    events_by_kind = defaultdict(list)
    for prompt, event in zip(game.prompts, recording.every(Asked), strict=False):
        if prompt.hand == 0:
            events_by_kind[prompt.kind].append(event)
    offers = events_by_kind[QuestionKind.CARD]
    draws = list(zip(hand.owners, recording.every(Drew), strict=False))
    dealt = min(hand.opening or len(draws), len(driver.order))
    jobs = JobMap(
        recording,
        {
            BET: events_by_kind[QuestionKind.BET][:1],
            DEAL: [event for _, event in draws[:dealt]],
            PLAYERS_TURN: [*offers, *(event for owner, event in draws[dealt:] if owner == PLAYER)],
            DEALERS_TURN: [event for owner, event in draws[dealt:] if owner == DEALER],
        },
    )
    result = jobs.deciding(RESULT, after=[*offers, *(event for _, event in draws)])
    acting = [jobs.acting(job, result) for job in jobs.moments]
    return [*acting, _scoring(jobs, recording, hand), result]


def _scoring(jobs: JobMap, recording: Recording, hand: PlayedHand) -> Job:
    """Return where a hand is scored.

    That is a function that returns one of the player's totals, or else one that calls `value_ace1`
    or `value_ace11` on a hand of several cards.
    """
    values = [int(card.rank) for card in hand.held_by(PLAYER) if card.rank.isdigit()]
    totals = {total for total in accumulate(values) if total > 10}  # too high for a single card
    callers = []
    for call in recording.every(Called):
        if call.name.startswith("value_ace") and len(call.arguments.get("self", ())) > 1:
            callers.append(innermost_name(stack_of(call)))
        elif totals & jobs.numbers_from(call) and jobs.is_free(function_name(call)):
            return jobs.alone(SCORE, [function_name(call)])
    free = list(filter(jobs.is_free, callers))
    if free:
        return jobs.alone(SCORE, free[:1])
    return Job(SCORE, list(dict.fromkeys(callers)), is_alone=False)
