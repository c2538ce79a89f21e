"""Whole games to try a program on. The sample run alone lets many wrong rules through."""

from collections.abc import Callable, Iterable
from random import Random

from twentyone_widget.checks.cases import Case
from twentyone_widget.classic import STANDARD, Game, HouseRules, rules
from twentyone_widget.classic.events import Settled

SAMPLE_ANSWERS = "10 y n 10 y n 10 n 10 n 10 n 10 n 10 y n 10 n 10 y y 0"
SAMPLE = Case((9,), tuple(SAMPLE_ANSWERS.split()))
LONG_GAME = 110  # hands
# Seeds whose first hand is one that chance seldom deals, each with the cards that the player takes.
RARE_HANDS = {
    "the dealer starts on each hard total from 19 down to 14": {
        106: 0,
        104: 0,
        251: 0,
        60: 0,
        277: 0,
        8: 0,
    },
    "and on each soft total from 19 down to 15": {2071: 0, 1175: 0, 444: 0, 1522: 0, 649: 0},
    "ties on 17 and on 20": {142: 0, 260: 0},
    "each side goes bust with 22": {123: 1, 103: 0},
    "the player stands on 4": {429: 0},
    "21 against 21, from two cards and from more": {3: 0, 127: 2, 868: 0},
    "the player draws on 21": {2: 1},
    "aces drop to 1, all or some": {35: 2, 125: 4, 36957: 3, 3828: 0},
    "the player loses with five cards, and with eight": {42: 3, 267805: 6},
    "the dealer draws seven cards": {404189: 0},
}
# For each soft total, a seed that starts the dealer on it, and where one card busts the player.
BUST_AGAINST_SOFT = {15: 649, 16: 1522, 17: 444, 18: 1175, 19: 2071}

Stake = Callable[[int, str], int]  # a bet, from the bankroll and from how the hand will end


def classic_games(rng: Random, house: HouseRules = STANDARD) -> list[Case]:
    """Short games first, so that a failure is shown on a short one."""
    stakes: list[tuple[int, Stake]] = [
        (8, lambda money, result: rng.randint(1, min(money, 15))),
        (8, lambda money, result: money),  # until it is all gone
        (12, lambda money, result: max(money - 1, 1) if result == "lose" else 1),  # down to $1
        (30, lambda money, result: 1 if result == "lose" else money),  # up to many thousands
        (LONG_GAME, lambda money, result: 1),
    ]
    rare = [_one_hand(*hand, house) for hands in RARE_HANDS.values() for hand in hands.items()]
    if house.dealer_hits_soft:
        rare.append(_one_hand(BUST_AGAINST_SOFT[house.dealer_stands_on], 1, house))
    by_chance = [game(rng, hands, stake, house) for hands, stake in stakes]
    broke, all_but_broke = _one_hand(9, 0, house, 100), Case((9,), ("99", "n", "1", "y", "n", "0"))
    return [*rare, Case((rng.randrange(1000),), ("0",)), broke, all_but_broke, SAMPLE, *by_chance]


def careless_games(rng: Random) -> list[Case]:
    """Also answers that lesson 07's tangled program refuses or takes for no."""
    careless = ["101 10 n 0", "-1 10 n 0", "10 n 91 500 -5 -1 95 90 no 0"]
    return [*classic_games(rng), *(Case((9,), tuple(each.split())) for each in careless)]


def game(rng: Random, hands: int, stake: Stake, house: HouseRules) -> Case:
    """A seed, and valid answers for at most that many hands. A scout sees each hand first."""
    seed = rng.randrange(1_000_000)
    scout, played = Game(seed, bankroll=hands + 1, rules=house), Game(seed, rules=house)
    for _ in range(hands):
        stop_at = rng.choice([12, 15, 17, 17, 18, 20, 22])
        result = _play(scout, 1, stop_at)
        if played.can_bet:
            _play(played, stake(played.bankroll, result), stop_at)
    return _finished(played)


def _play(game: Game, bet: int, stop_at: int) -> str:
    game.bet(bet)
    while game.can_hit:
        (game.hit if rules.hand_value(game.hand) < stop_at else game.stand)()
    settled = game.events[-1]
    assert isinstance(settled, Settled)
    return settled.result


def _one_hand(seed: int, hits: int, house: HouseRules, bet: int = 10) -> Case:
    played = Game(seed, rules=house)
    played.bet(bet)
    moves: Iterable[Callable[[], None]] = [played.hit] * hits + [played.stand]
    for move in moves:
        if played.can_hit:
            move()
    return _finished(played)


def _finished(played: Game) -> Case:
    if played.can_bet:
        played.quit()
    return Case((played.seed,), tuple(played.inputs.split()))
