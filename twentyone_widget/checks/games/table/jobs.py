"""The four jobs of the table game, and the round that shows where a program does each."""

from twentyone_widget.checks.design import Job
from twentyone_widget.checks.games.job_map import JobMap, stack_of
from twentyone_widget.checks.games.table.driver import TableDriver
from twentyone_widget.checks.games.table.log import YOU, LogLine, Round
from twentyone_widget.student_code.running import Printed

DEAL, TURNS, WINNER, REPORT = "deal", "take turns", "find the winner", "report"
SEEDS_TO_SEARCH = 12  # for the round that shows the most


def table_jobs(driver: TableDriver) -> list[Job]:
    """Watch one round, and return where each job was done. This may raise `CannotFollow`."""
    rounds = [
        played for seed in range(SEEDS_TO_SEARCH) for played in driver.play(seed, 1).rounds()[:1]
    ]
    played = max(rounds, key=_fullness, default=Round(1))
    recording = driver.watch(played.seed)
    prints = [event for event in recording.every(Printed) if event.text.strip()]

    def printing(lines: list[LogLine]) -> list[Printed]:
        """Return the call of `print` that finished each of these lines."""
        events = []
        for line in lines:
            end = line.position + len(line.text)
            events += [event for event in prints if event.start < end][-1:]
        return events

    hands = [played.takes_of(who) for who in driver.seats]
    moments = {
        DEAL: printing([move.line for hand in hands for move in hand[:2]]),
        TURNS: printing([move.line for hand in hands for move in hand[2:] if move.who != YOU]),
        REPORT: printing(played.total_lines[-1:]),
    }
    # A function that finds the winner may also print the winner's name. But if the function that
    # runs the whole round prints it, then that function is doing a part of the report.
    playing = {call for event in moments[DEAL] + moments[TURNS] for call in stack_of(event)}
    for event in printing(played.result_lines[:1]):
        if playing.issuperset(stack_of(event)):
            moments[REPORT].append(event)
    jobs = JobMap(recording, moments, has_seats=True)
    winner = jobs.deciding(WINNER, after=printing([move.line for move in played.moves[-1:]]))
    deal, turns, report = (jobs.acting(job, winner) for job in moments)
    return [deal, turns, winner, report]


def _fullness(played: Round) -> tuple[bool, int]:
    """Return a sort key: whether the round has a winner, and how many players took a third card."""
    takers = {move.who for move in played.moves if len(played.takes_of(move.who)) > 2}
    return bool(played.winners), len(takers)
