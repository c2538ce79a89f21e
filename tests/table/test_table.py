from collections import Counter

import pytest

from tests.support import SAMPLE_CARDS, SAMPLE_ROUND, twentyone
from twentyone_widget.table import Dealer, Game, IllegalMove


def let_them_play(game):
    while game.can_step:
        game.step()


def watched(cards, **options):
    game = Game(name=None, cards=cards, **options)
    game.deal()
    let_them_play(game)
    return game.transcript


def test_the_sample_round():
    done = twentyone("table", "--rounds", 1, "--cards", SAMPLE_CARDS)
    assert (done.stdout, done.returncode) == (SAMPLE_ROUND, 0)


@pytest.mark.parametrize(
    ("cards", "result"),
    [
        ("10 10 10 9 9 8", "No one wins: Manny and Moe tie with 19."),
        ("10 10 10 9 9 9", "No one wins: Manny, Moe and Jack tie with 19."),
        ("10 10 10 6 6 6 6 7 8", "No one wins: everyone is over 21."),
        ("10 10 10 8 8 9", "Jack wins with 19!"),
        ("10 10 10 5 10 6 6 6", "Manny wins with 21!"),
        ("1 10 10 10 7 8 9", "Manny wins with 20!"),
    ],
)
def test_only_a_sole_best_total_wins(cards, result):
    *_, said, totals = watched(cards).splitlines()
    assert said == f"  {result}"
    assert totals.startswith("  Manny has ")


def test_a_strategy_sees_its_total_and_the_face_up_totals_and_is_not_asked_when_bust():
    asked = []

    def greedy(total, showing):
        asked.append((total, showing))
        return True

    transcript = watched("10 5 9 7 6 8 10 10", strategies={"Moe": greedy})
    assert asked == [(11, (7, 8)), (21, (7, 8))]
    assert transcript.count("Moe passes.") == 1


def test_a_bust_person_passes_unasked_on_their_next_turn():
    game = Game(cards="2 10 10 10 2 9 9 10 2 7 10 10")
    game.deal()
    let_them_play(game)
    game.take()
    let_them_play(game)
    assert "You take 7\nManny takes 10\nYou pass.\nManny takes 10\n" in game.transcript
    assert game.transcript.endswith("Jack has 19, You have 27.\n")


def test_moves_out_of_turn_are_refused():
    game = Game(1)
    with pytest.raises(IllegalMove, match="Deal"):
        game.step()
    game.deal()
    before = game.transcript
    for move in (game.deal, game.take, game.pass_):
        with pytest.raises(IllegalMove):
            move()
    assert game.transcript == before
    let_them_play(game)
    with pytest.raises(IllegalMove, match="your turn"):
        game.step()


def test_ten_is_four_times_as_likely_as_each_other_card():
    counts = Counter(Dealer(1).deal(130_000))
    assert counts == pytest.approx(dict.fromkeys(range(1, 10), 10_000) | {10: 40_000}, rel=0.04)


@pytest.mark.parametrize(
    ("limits", "shares"),
    [((17, 17, 17), (0.26141, 0.26141, 0.26141)), ((15, 17, 19), (0.26350, 0.28933, 0.27174))],
)
def test_seats_win_as_often_as_they_should(limits, shares):
    names, rounds = ("Manny", "Moe", "Jack"), 20_000
    below = [lambda total, _, limit=limit: total < limit for limit in limits]
    game = Game(3, name=None, strategies=dict(zip(names, below, strict=True)))
    for _ in range(rounds):
        game.deal()
        let_them_play(game)
    transcript = game.transcript
    wins = [transcript.count(f"{name} wins") / rounds for name in names]
    assert wins == pytest.approx(shares, abs=0.01)


def test_a_seed_deals_what_java_would():
    assert Dealer(9).deal(8) == [1, 1, 4, 10, 10, 10, 3, 10]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--join", " "], "empty"),
        (["--join", "moe"], "already seated"),
        (["--join", "x" * 31], "30 characters"),
        (["--join", "a\nb"], "line break"),
        (["--cards", "5 11"], "'11' is not a card"),
        (["--cards", "5 2 9 3 8 10"], "run out"),
        (["--rounds", "-1"], "negative"),
        (["1", "--cards", "5"], "not both"),
        (["1", "--join", "Ada"], "input ended"),
    ],
)
def test_bad_input_names_its_cause(flags, cause):
    done = twentyone("table", *flags)
    assert done.returncode != 0
    assert cause in done.stderr


def test_the_console_asks_to_play_again_and_ends_with_a_tally():
    typed = "what\r\nYes\r\nn".encode("utf-16")
    done = twentyone("table", "--cards", f"{SAMPLE_CARDS} {SAMPLE_CARDS}", typed=typed)
    again = "Play another round?[y/n]\n"
    assert done.stdout == (
        f"{SAMPLE_ROUND}{again}Please type y or n.\n{again}\n{SAMPLE_ROUND}{again}\n"
        "Wins after 2 rounds: Manny 0, Moe 2, Jack 0, no one 0.\n"
    )


@pytest.mark.parametrize(("name", "wins"), [("You", "You win"), ("李雷", "李雷 wins")])
def test_a_person_joins_in_the_console(name, wins):
    cards = "10 10 10 6 9 9 8 7 7"
    done = twentyone("table", "--join", name, "--rounds", 1, "--cards", cards, typed="y\nn\n")
    assert done.stdout.startswith("Manny takes a card (hidden)\n")
    assert "You have 13. Do you want another card?[y/n]\n" in done.stdout
    assert f"  {wins} with 20!\n" in done.stdout
