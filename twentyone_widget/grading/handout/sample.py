"""A short game for the sheet, in which each rule that the teacher changed makes a difference."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from itertools import count

from twentyone_widget import table
from twentyone_widget.classic import STANDARD, Game, HouseRules, rules
from twentyone_widget.classic.events import Event, Hit, Settled
from twentyone_widget.table import transcript
from twentyone_widget.table.events import Ended
from twentyone_widget.table.rules import COMPUTERS, LIMIT, PASSES_ON, winner

HANDS = 6
BET = 10
STOP_AT = 15

Story = list[Event | str]  # one hand's events and its result, but not the money


@dataclass(frozen=True)
class Sample:
    seed: int
    typed: str
    printed: str
    shows: dict[str, int]  # for each changed rule, the number of a hand that it changes


def sample_of(house: HouseRules) -> Sample:
    """From the first seed that will do, so that the same rules always give the same sample."""
    return next(filter(None, (_try_seed(seed, house) for seed in count(1))))


def table_sample() -> Sample:
    """Three rounds: a win of ours, one in which we are bust, and one that no one wins."""
    for seed in count(1):
        game, printed, typed = table.Game(seed, name="Ada"), "", ""
        for again in "yyn":
            for line, answer in _play_a_round(game):
                printed, typed = printed + line, typed + answer
            printed, typed = f"{printed}{transcript.ROUND_QUESTION}\n", f"{typed}{again}\n"
        ends = [each.totals for each in game.events if isinstance(each, Ended)]
        if winner(ends[0]) == len(COMPUTERS) and ends[1][-1] > LIMIT and winner(ends[2]) is None:
            break
    return Sample(seed, typed, printed, {})


def _play_a_round(game: table.Game) -> Iterator[tuple[str, str]]:
    """What is printed, and what is typed after it."""
    move = game.deal
    while True:
        shown = len(game.events)
        move()
        yield transcript.printed(game.events[shown:]), ""
        if game.can_deal:
            return
        move = game.step
        if game.can_take:
            move, answer = (game.take, "y") if game.own_total < PASSES_ON else (game.pass_, "n")
            yield transcript.CARD_QUESTION.format(game.own_total) + "\n", f"{answer}\n"


def _try_seed(seed: int, house: HouseRules) -> Sample | None:
    game = Game(seed, rules=house)
    stories = _play(game)
    has_bust = any(isinstance(event, Hit) and event.bust for event in game.events)
    results = {"win", "lose", "push"} if house.ties == "push" else {"win", "lose"}
    if not has_bust or {story[-1] for story in stories} != results:
        return None
    shows = {}
    for key, usual in asdict(STANDARD).items():
        without = replace(house, **{key: usual})
        if without != house:
            others = _play(Game(seed, rules=without))
            changed = [place for place in range(HANDS) if stories[place] != others[place]]
            if not changed:
                return None
            shows[key] = changed[0] + 1
    return Sample(seed, game.inputs, game.transcript, shows)


def _play(game: Game) -> list[Story]:
    stories: list[Story] = []
    for _ in range(HANDS):
        start = len(game.events)
        game.bet(BET)
        while game.can_hit:
            (game.hit if rules.hand_value(game.hand) < STOP_AT else game.stand)()
        events = game.events[start:]
        stories.append([each.result if isinstance(each, Settled) else each for each in events])
    game.quit()
    return stories
