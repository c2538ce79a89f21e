"""The reader of a table game's log, on rounds that are worded in many ways."""

from hypothesis import given
from hypothesis import strategies as st

from twentyone_widget.checks.games.table.log import YOU, rounds_in

SEATS = ["Manny", "Moe", "Jack", "Ada"]
TAKES = ["{} takes {}", "{} draws a {}.", "{} gets  {}", "  {} is dealt {}!"]
PASSES = ["{} passes.", "{} passes", "{} stands.", "{} Passes ."]
WINS = ["  {} wins with {}!", "{} wins with {}", "The winner is {} with {}."]
CHATTER = ["", "--------", "Good luck!"]

hands = st.lists(st.lists(st.integers(1, 10), min_size=2, max_size=5), min_size=4, max_size=4)


def lines_of(cards, takes, passes, wins):
    yield from (f"{name} takes a card (hidden)" for name in SEATS)
    for turn in range(1, 6):
        for name, hand in zip(SEATS, cards, strict=True):
            if turn < len(hand):
                yield takes.format(name, hand[turn])
            elif turn == len(hand):
                yield passes.format(name)
    yield wins.format("Moe", sum(cards[1]))
    yield ", ".join(f"{name} has {sum(hand)}" for name, hand in zip(SEATS, cards, strict=True))


@given(
    st.lists(hands, min_size=1, max_size=3),
    *map(st.sampled_from, (TAKES, PASSES, WINS, CHATTER)),
)
def test_small_slips_of_wording_do_not_change_what_is_read(game, takes, passes, wins, chatter):
    lines = [line for cards in game for line in lines_of(cards, takes, passes, wins)]
    rounds = rounds_in(f"\n{chatter}\n".join(lines))
    assert len(rounds) == len(game)
    for played, cards in zip(rounds, game, strict=True):
        assert played.winners == ["Moe"]
        for who, hand in zip([*SEATS[:3], YOU], cards, strict=True):
            assert [move.card for move in played.takes_of(who)] == [None, *hand[1:]]
            assert played.has_passed(who)
            assert played.totals[who] == [sum(hand)]


WORDS = [*SEATS, "takes", "passes", "wins", "has", "(hidden)", "7", "²", "9" * 5000, "\n", ":", ","]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=5), max_size=40))
def test_any_text_is_read_into_lines_that_were_really_printed(words):
    printed = " ".join(words)
    for played in rounds_in(printed):
        assert all(printed.startswith(line.text, line.position) for line in played.lines)
        assert all(move.line in played.lines for move in played.moves)
