"""Finding the sample run for the sheet: a short game that shows each rule that was changed."""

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
STANDS_ON = 15  # the total at which the sample's player stops drawing

HandEvents = list[Event | str]  # one hand's events and then its result, without the money


@dataclass(frozen=True)
class Sample:
    """A game with the answers that were typed and the lines that were printed."""

    seed: int
    typed: str
    printed: str
    shows: dict[str, int]  # for each changed rule, the number of a hand that it changes


def classic_sample(house: HouseRules) -> Sample:
    """Return the sample of the first seed that is good, so the same rules give the same sample."""
    return next(filter(None, (_try_seed(seed, house) for seed in count(1))))


def _try_seed(seed: int, house: HouseRules) -> Sample | None:
    """Return this seed's game, if it shows a bust, every result and each changed rule."""
    game = Game(seed, rules=house)
    hands = _play_classic(game)
    has_bust = any(isinstance(event, Hit) and event.bust for event in game.events)
    results = {"win", "lose", "push"} if house.ties == "push" else {"win", "lose"}
    if not has_bust or {hand[-1] for hand in hands} != results:
        return None
    shows = {}
    for rule, usual in asdict(STANDARD).items():
        without_change = replace(house, **{rule: usual})
        if without_change != house:
            usual_hands = _play_classic(Game(seed, rules=without_change))
            changed = [index for index in range(HANDS) if hands[index] != usual_hands[index]]
            if not changed:
                return None
            shows[rule] = changed[0] + 1
    return Sample(seed, game.inputs, game.transcript, shows)


def _play_classic(game: Game) -> list[HandEvents]:
    hands: list[HandEvents] = []
    for _ in range(HANDS):
        start = len(game.events)
        game.bet(BET)
        while game.can_hit:
            if rules.hand_value(game.hand) < STANDS_ON:
                game.hit()
            else:
                game.stand()
        events = game.events[start:]
        hands.append([event.result if isinstance(event, Settled) else event for event in events])
    game.quit()
    return hands


def table_sample() -> Sample:
    """Return three rounds: the person wins, then the person is bust, and then no one wins."""
    for seed in count(1):
        game = table.Game(seed, name="Ada")
        sample = _play_table(game, seed)
        first, second, third = (event.totals for event in game.events if isinstance(event, Ended))
        seat = len(COMPUTERS)
        if winner(first) == seat and second[seat] > LIMIT and winner(third) is None:
            break
    return sample


def _play_table(game: table.Game, seed: int) -> Sample:
    printed = typed = ""
    events_printed = 0
    for play_again in "yyn":
        game.deal()
        while not game.can_deal:
            if not game.can_take:
                game.step()
                continue
            printed += transcript.printed(game.events[events_printed:])
            printed += transcript.CARD_QUESTION.format(game.own_total) + "\n"
            events_printed = len(game.events)
            if game.own_total < PASSES_ON:
                typed += "y\n"
                game.take()
            else:
                typed += "n\n"
                game.pass_()
        printed += transcript.printed(game.events[events_printed:])
        printed += transcript.ROUND_QUESTION + "\n"
        events_printed = len(game.events)
        typed += play_again + "\n"
    return Sample(seed, typed, printed, {})
