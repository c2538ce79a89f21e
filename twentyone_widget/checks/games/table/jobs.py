"""The four jobs of the table game, and the round that shows where a program does each."""

from twentyone_widget.checks.design import Job
from twentyone_widget.checks.games.job_map import JobMap, stack_of
from twentyone_widget.checks.games.table.driver import TableDriver
from twentyone_widget.checks.games.table.log import YOU, LogLine, Round
from twentyone_widget.student_code.running import Printed

DEAL, TURNS, WINNER, REPORT = "deal", "take turns", "find the winner", "report"
SEARCHED = 12  # rounds, of which the fullest is watched


def table_jobs(driver: TableDriver) -> list[Job]:
    """Watch one round, and return where each job was done. This may raise `CannotFollow`."""
    rounds = [played for seed in range(SEARCHED) for played in driver.play(seed, 1).rounds()[:1]]
    played = max(rounds, key=_fullness, default=Round(1))
    recording = driver.watch(played.seed)
    prints = [event for event in recording.every(Printed) if event.text.strip()]

    def printing(lines: list[LogLine]) -> list[Printed]:
        ends = [line.position + len(line.text) for line in lines]
        return [
            event for end in ends for event in [each for each in prints if each.start < end][-1:]
        ]

    hands = [played.takes_of(who) for who in driver.seats]
    moments = {
        DEAL: printing([move.line for hand in hands for move in hand[:2]]),
        TURNS: printing([move.line for hand in hands for move in hand[2:] if move.who != YOU]),
        REPORT: printing(played.total_lines[-1:]),
    }
    # A function that finds the winner may also name them. One that runs the round may not.
    playing = {call for event in moments[DEAL] + moments[TURNS] for call in stack_of(event)}
    for event in printing(played.result_lines[:1]):
        moments[REPORT] += [event] if playing.issuperset(stack_of(event)) else []
    jobs = JobMap(recording, moments, has_seats=True)
    winner = jobs.deciding(WINNER, after=printing([move.line for move in played.moves[-1:]]))
    deal, turns, report = (jobs.acting(job, winner) for job in moments)
    return [deal, turns, winner, report]


def _fullness(played: Round) -> tuple[bool, int]:
    takers = {move.who for move in played.moves if played.takes_of(move.who)[2:]}
    return bool(played.winners), len(takers)
