"""Whole games to try a program on, because the sample run alone misses many wrong rules.

Start at `classic_games`. Each case is a seed, and all the answers that the player types.
"""

from collections.abc import Callable, Iterator
from functools import cache
from random import Random

from twentyone_widget.cards import Deck, Hand
from twentyone_widget.checks.functions import hands
from twentyone_widget.checks.functions.cases import Case
from twentyone_widget.classic import STANDARD, Game, HouseRules, rules
from twentyone_widget.classic.events import Settled

SAMPLE_ANSWERS = "10 y n 10 y n 10 n 10 n 10 n 10 n 10 y n 10 n 10 y y 0"
SAMPLE_RUN = Case((9,), tuple(SAMPLE_ANSWERS.split()))
GOES_BROKE = Case((9,), ("100", "n"))
LONG_GAME = 110  # hands
SEEDS_TO_SEARCH = 3000
STOPS = (0, 15, 17, 22)  # the totals at which our player stands
# What `search_for_seeds(STANDARD)` returns. The search would delay every check, so a test runs it.
# fmt: off
STANDARD_SEEDS = [
    0, 318, 312, 346, 1350, 622, 173, 905, 46, 490, 1862, 153, 1327, 1496, 176, 461, 480,
    2990, 29, 1918, 4, 10, 15, 16, 38, 51, 120, 139, 147, 178, 436, 518, 587, 720,
    899, 1384, 2200, 2416, 12, 14, 18, 23, 31, 33, 41, 64, 80, 84, 133, 152, 196,
    212, 252, 396, 454, 684, 697, 842, 868, 949, 1068, 1081, 1296, 1569, 2192,
]
# fmt: on
# Seeds whose first hand is too rare to search for, each with the total that the player stands on.
RARE_SEEDS = {
    "the player holds four aces, or three": {36957: 22, 125: 22},
    "the dealer's aces drop to 1": {3828: 0},
    "the player holds eight cards": {267805: 22},
    "the dealer draws seven cards": {404189: 0},
}

BetChooser = Callable[[int, str], int]  # returns a bet, given the bankroll and the hand's outcome


def classic_games(rng: Random, house: HouseRules = STANDARD) -> list[Case]:
    """Return games with short ones first, so that a student is shown a short game that fails."""
    # Each plan is a number of hands, and a way to bet on them.
    plans: list[tuple[int, BetChooser]] = [
        *[(2, lambda bankroll, result: rng.randint(1, min(bankroll, 40)))] * 12,
        (8, lambda bankroll, result: bankroll),  # until it is all gone
        (
            12,
            lambda bankroll, result: max(bankroll - 1, 1) if result == "lose" else 1,
        ),  # down to $1
        (LONG_GAME, lambda bankroll, result: 1),
        (30, lambda bankroll, result: 1 if result == "lose" else bankroll),  # up to many thousands
    ]
    quits = Case((9,), ("0",))
    low_on_money = [Case((9,), (bet, "n", "1", "y", "n", "0")) for bet in ("60", "99")]
    random_games = [_random_game(rng, count, choose_bet, house) for count, choose_bet in plans]
    return [
        quits,
        *_every_kind_of_hand(house),
        GOES_BROKE,
        *low_on_money,
        SAMPLE_RUN,
        *random_games,
    ]


def games_with_bad_answers(rng: Random) -> list[Case]:
    """Return the classic games, and some with bad answers for lesson 07's tangled program."""
    careless = ["101 10 n 0", "-1 10 n 0", "10 n 91 500 -5 -1 95 90 no 0"]
    return [*classic_games(rng), *(Case((9,), tuple(answers.split())) for answers in careless)]


@cache
def _every_kind_of_hand(house: HouseRules) -> list[Case]:
    """Return games of one hand each, which together show every kind of hand."""
    seeds = STANDARD_SEEDS if house == STANDARD else search_for_seeds(house)
    stop_for_seed = {seed: STOPS[seed % len(STOPS)] for seed in seeds}
    for rare_games in RARE_SEEDS.values():
        stop_for_seed |= rare_games
    games = [_one_hand(seed, stop_at, house) for seed, stop_at in stop_for_seed.items()]
    return sorted(games, key=lambda case: len(case.answers))


def search_for_seeds(house: HouseRules) -> list[int]:
    """Return a few seeds whose first hands show all that the first 3,000 seeds' hands show.

    We start with the seed 0, and then keep adding the seed that shows the most new situations.
    """
    unseen_by_seed = {}
    for seed in range(SEEDS_TO_SEARCH):
        player, dealer = _first_hands(seed, STOPS[seed % len(STOPS)], house)
        unseen_by_seed[seed] = set(_situations_in(player, dealer, house))
    chosen = []
    best = 0
    while unseen_by_seed:
        chosen.append(best)
        seen = unseen_by_seed[best]
        unseen_by_seed = {
            seed: new - seen for seed, new in unseen_by_seed.items() if not new <= seen
        }
        best = max(unseen_by_seed, key=lambda seed: len(unseen_by_seed[seed]), default=best)
    return chosen


def _first_hands(seed: int, stop_at: int, house: HouseRules) -> tuple[Hand, Hand]:
    deck = Deck(seed)
    deck.shuffle()
    player, dealer = rules.deal(deck)
    while rules.hand_value(player) < stop_at:
        player.add(deck.draw())
    while not rules.is_bust(player) and house.dealer_should_hit(dealer):
        dealer.add(deck.draw())
    return player, dealer


def _situations_in(player: Hand, dealer: Hand, house: HouseRules) -> Iterator[object]:
    """Yield a key for each situation in this hand that a program could get wrong."""
    player_total = rules.hand_value(player)
    dealer_total = rules.hand_value(dealer)
    for stage in hands.each_stage(player):
        yield "the player holds", rules.hand_value(stage), rules.is_soft(stage)
    if rules.is_bust(player):
        yield (
            "a bust against",
            _gap_if_close(dealer_total, house.dealer_stands_on),
            rules.is_soft(dealer),
        )
        return
    for stage in hands.each_stage(dealer):
        yield from _dealer_situations(stage, player_total, house)
    yield "the player stands on", player_total, rules.is_bust(dealer)
    yield "a close result", _gap_if_close(player_total, dealer_total), dealer_total
    if rules.LIMIT in (player_total, dealer_total):
        yield (
            "a 21",
            _gap_if_close(player_total, dealer_total) == 0,
            player_total > dealer_total,
            len(player) > 2,
            len(dealer) > 2,
        )


def _dealer_situations(hand: Hand, player_total: int, house: HouseRules) -> Iterator[object]:
    """Yield a key for each choice that the dealer makes. Near 17, the kind of hand matters too."""
    total = rules.hand_value(hand)
    yield "the dealer holds", total, rules.is_soft(hand)
    if _gap_if_close(total, house.dealer_stands_on) is not None:
        yield "made so", hands.kind_of(hand), hand[0].rank == "Ace", len(hand) > 3
        if house.dealer_hits_soft:
            yield "ending in an ace", total, rules.is_soft(hand), hand[-1].rank == "Ace"
        if house.dealer_hits_soft and rules.is_soft(hand):
            aces = [index for index, card in enumerate(hand) if card.rank == "Ace"]
            yield "with aces in these places", total, *aces[:2]
        yield "ahead or not", total, total > player_total


def _gap_if_close(total: int, other: int) -> int | None:
    return total - other if abs(total - other) <= 1 else None


def _one_hand(seed: int, stop_at: int, house: HouseRules) -> Case:
    played = Game(seed, rules=house)
    _play(played, 10, stop_at)
    return _as_case(played)


def _random_game(rng: Random, count: int, choose_bet: BetChooser, house: HouseRules) -> Case:
    """Return a random seed, and valid answers for at most `count` hands.

    A second game, the scout, plays each hand first, so that the bet can depend on the outcome.
    """
    seed = rng.randrange(1_000_000)
    scout = Game(seed, bankroll=count + 1, rules=house)
    played = Game(seed, rules=house)
    for _ in range(count):
        stop_at = rng.choice([12, 15, 17, 17, 18, 20, 22])
        result = _play(scout, 1, stop_at)
        if played.can_bet:
            _play(played, choose_bet(played.bankroll, result), stop_at)
    return _as_case(played)


def _play(game: Game, bet: int, stop_at: int) -> str:
    """Play one hand, and return its outcome."""
    game.bet(bet)
    while game.can_hit and rules.hand_value(game.hand) < stop_at:
        game.hit()
    if game.can_hit:
        game.stand()
    settled = game.events[-1]
    assert isinstance(settled, Settled)
    return settled.result


def _as_case(played: Game) -> Case:
    """Quit the game if it is still going, and return its seed and answers."""
    if played.can_bet:
        played.quit()
    return Case((played.seed,), tuple(played.inputs.split()))
