"""The six jobs of the classic game, and the hand that shows where a program does each."""

from itertools import accumulate

from twentyone_widget.checks.design import Job
from twentyone_widget.checks.games.classic.driver import ClassicDriver
from twentyone_widget.checks.games.classic.hand_follower import DEALER, PLAYER, PlayedHand
from twentyone_widget.checks.games.classic.played_game import Deal
from twentyone_widget.checks.games.job_map import JobMap, name_of, place_of, stack_of
from twentyone_widget.checks.games.questions import QuestionKind
from twentyone_widget.student_code.running import Asked, Called, Drew, Recording

BET, DEAL, PLAYERS_TURN, DEALERS_TURN = (
    "take the bet",
    "deal",
    "the player's turn",
    "the dealer's turn",
)
SCORE, RESULT = "score a hand", "settle the result"
# The cards are plain, so that few wrong rules can change how this hand goes.
EVERY_JOB = Deal("5 4 2 3 5", "3 2 4 2 9")


def classic_jobs(driver: ClassicDriver) -> list[Job]:
    """Watch one hand, and return where each job was done. This may raise `CannotFollow`."""
    driver.begin()
    game, recording = driver.watch(EVERY_JOB)
    hand = game.hands[0]
    questions = list(zip(game.asked, recording.every(Asked), strict=False))
    bets = [
        event for asked, event in questions if asked.kind is QuestionKind.BET and asked.hand == 0
    ]
    offers = [
        event for asked, event in questions if asked.kind is QuestionKind.CARD and asked.hand == 0
    ]
    draws = list(zip(hand.owners, recording.every(Drew), strict=False))
    dealt = min(hand.opening or len(draws), len(driver.order))
    jobs = JobMap(
        recording,
        {
            BET: bets[:1],
            DEAL: [event for _, event in draws[:dealt]],
            PLAYERS_TURN: [*offers, *(event for owner, event in draws[dealt:] if owner == PLAYER)],
            DEALERS_TURN: [event for owner, event in draws[dealt:] if owner == DEALER],
        },
    )
    result = jobs.deciding(RESULT, after=[*offers, *(event for _, event in draws)])
    acting = [jobs.acting(job, result) for job in jobs.moments]
    return [*acting, _scoring(jobs, recording, hand), result]


def _scoring(jobs: JobMap, recording: Recording, hand: PlayedHand) -> Job:
    """Find a function that returns a hand's total, or that asks our `Hand` for its value."""
    values = [int(card.rank) for card in hand.held_by(PLAYER) if card.rank.isdigit()]
    totals = {total for total in accumulate(values) if total > 10}  # no one card is worth these
    askers = []
    for call in recording.every(Called):
        if call.name.startswith("value_ace") and len(call.arguments.get("self", ())) > 1:
            askers.append(place_of(stack_of(call)))
        elif totals & jobs.numbers_from(call) and jobs.is_free(name_of(call)):
            return jobs.alone(SCORE, [name_of(call)])
    free = list(filter(jobs.is_free, askers))
    if free:
        return jobs.alone(SCORE, free[:1])
    return Job(SCORE, list(dict.fromkeys(askers)), is_alone=False)
