import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import SAMPLE_IN, SAMPLE_OUT
from twentyone_widget.cards import Deck, Hand
from twentyone_widget.classic import Game, IllegalMove, rules


def played(cards, moves, bet=10):
    game = Game(deck=Deck.stacked(cards))
    game.bet(bet)
    for move in moves.split():
        getattr(game, move)()
    return game


@pytest.mark.parametrize(
    ("cards", "total"), [("K A A", 12), ("A A A", 13), ("A 4 7", 12), ("A K", 21), ("J Q 2", 22)]
)
def test_one_ace_is_eleven_when_there_is_room(cards, total):
    assert rules.hand_value(Hand(cards)) == total


@pytest.mark.parametrize(
    ("cards", "draws"), [("K A", False), ("A 6", False), ("2 3 A", True), ("A 5 10", True)]
)
def test_the_dealer_stands_on_every_17(cards, draws):
    assert rules.dealer_should_hit(Hand(cards)) is draws


@pytest.mark.parametrize(
    ("cards", "moves", "bankroll", "dealer_draws"),
    [
        pytest.param("K 10 9 8", "stand", 110, 0, id="higher hand wins"),
        pytest.param("K 10 7 8", "stand", 90, 0, id="lower hand loses"),
        pytest.param("K 10 8 8", "stand", 100, 0, id="a tie is a push"),
        pytest.param("K 10 5 6 K", "stand", 110, 1, id="dealer draws on 16 though ahead"),
        pytest.param("K 5 Q 7 9", "hit", 90, 0, id="dealer draws nothing after a bust"),
        pytest.param("A 7 K 7 7", "stand", 100, 1, id="ace and ten pushes with any 21"),
        pytest.param("A 10 K 9", "stand", 110, 0, id="ace and ten pays even money"),
        pytest.param("A 10 K 9 K", "hit stand", 110, 0, id="a player on 21 is still asked"),
        pytest.param("5 A 6 K K", "hit stand", 100, 0, id="the dealer does not peek"),
    ],
)
def test_a_hand_is_settled_by_the_rules(cards, moves, bankroll, dealer_draws):
    game = played(cards, moves)
    assert game.bankroll == bankroll
    assert game.transcript.count("Dealer takes another card.") == dealer_draws


def test_the_sample_run():
    game = Game(9)
    moves = {"10": lambda: game.bet(10), "y": game.hit, "n": game.stand, "0": game.quit}
    for answer in SAMPLE_IN.split():
        moves[answer]()
    assert (game.transcript, game.inputs, game.bankroll) == (SAMPLE_OUT, SAMPLE_IN, 110)


def test_losing_everything_ends_the_game():
    game = played("K 10 7 8", "stand", bet=100)
    assert game.bankroll == 0
    assert game.transcript.endswith("Better luck next time.\nYou are out of money.\n")
    with pytest.raises(IllegalMove, match="game is over"):
        game.bet(1)


@pytest.mark.parametrize("bet", [-1, 0, 101, 2.5, "10", True, None])
def test_an_illegal_bet_is_refused(bet):
    game = Game(9)
    with pytest.raises(IllegalMove, match="bet"):
        game.bet(bet)
    game.bet(10)
    assert SAMPLE_OUT.startswith(game.transcript)


def test_a_move_that_runs_out_of_cards_is_undone():
    game = played("K 2 5 3 4", "")
    before = game.transcript
    with pytest.raises(IllegalMove, match="empty"):
        game.stand()
    assert game.transcript == before
    game.hit()
    assert "Your hand is now: King:clubs  5:clubs  4:clubs" in game.transcript


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"seed": 0, "deck": Deck(1)}, "not both"),
        ({"bankroll": 0}, "bankroll"),
        ({"bankroll": 2.5}, "bankroll"),
        ({"deck": "A K"}, "must be a `Deck`"),
    ],
)
def test_bad_arguments_name_their_cause(arguments, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        Game(**arguments)


MOVES = st.lists(
    st.sampled_from(["hit", "stand"] * 8 + ["quit"]) | st.integers(-2, 120), max_size=80
)


@given(st.integers(-(2**63), 2**63 - 1), MOVES)
def test_any_moves_keep_the_money_and_the_cards_straight(seed, moves):
    game, legal_only = Game(seed), Game(seed)
    for move in moves:
        name, arguments = ("bet", [move]) if isinstance(move, int) else (move, [])
        try:
            getattr(game, name)(*arguments)
        except IllegalMove:
            pass
        else:
            getattr(legal_only, name)(*arguments)
    assert (game.transcript, game.inputs) == (legal_only.transcript, legal_only.inputs)

    bets = [int(answer) for answer in game.inputs.split() if answer.isdigit()]
    pay = {"You win.": 1, "Better luck next time.": -1, "That's a push.": 0}
    results = [pay[line] for line in game.transcript.splitlines() if line in pay]
    assert 0 <= game.bankroll == 100 + sum(b * r for b, r in zip(bets, results, strict=False))

    for hand in game.transcript.split("You have: ")[1:]:
        lines = [line.split(": ")[-1].split() for line in hand.splitlines() if ":" in line]
        by_first_card = {cards[0]: cards for cards in lines}
        cards = [card for held in by_first_card.values() for card in held]
        assert len(by_first_card) == 2
        assert len(cards) == len(set(cards))
