import pytest

from tests.strategy.test_exact import sutton_and_barto
from twentyone_widget import bankroll_chart, convergence_chart, expected_value, strategy_chart
from twentyone_widget.strategy.exact import best_chart, value_of


def test_the_best_chart_lies_between_the_published_one_and_perfect_play():
    assert expected_value(sutton_and_barto) <= value_of(best_chart()) < expected_value()
    assert strategy_chart()._repr_png_().startswith(b"\x89PNG")


def test_a_difference_is_boxed_with_its_cost():
    def hits_20_against_a_ten(total, soft, upcard):
        return (total, soft, upcard) == (20, False, 10) or best_chart()[
            upcard - 1, int(soft), total
        ]

    hard, soft = strategy_chart(hits_20_against_a_ten).axes
    cost = 10_000 * (value_of(best_chart()) - expected_value(hits_20_against_a_ten))
    assert ([box.get_xy() for box in hard.patches], len(soft.patches)) == ([(9, 16)], 0)
    assert f"H\n{cost:.1f}" in [text.get_text() for text in hard.texts]


def test_the_mean_closes_in_on_the_exact_value():
    run, exact = convergence_chart(sutton_and_barto, seed=1).axes[0].lines
    assert run.get_ydata()[-1] == pytest.approx(exact.get_ydata()[0], abs=0.003)


def test_a_player_who_always_busts_is_ruined_on_the_tenth_hand():
    _, ruin = bankroll_chart(lambda t, s, u: True, 12, seed=1).axes
    assert list(ruin.lines[0].get_ydata()) == [0] * 10 + [100] * 3


@pytest.mark.parametrize("chart", [convergence_chart, bankroll_chart])
def test_too_many_hands_to_draw_are_refused(chart):
    with pytest.raises(ValueError, match="at most"):
        chart(sutton_and_barto, 1e9)
