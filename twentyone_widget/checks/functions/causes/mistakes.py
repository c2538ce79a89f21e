"""The known mistakes, each of which is one faulty function in the supplied game.

A student's function has a mistake if, on every case, it does what the supplied game does with that
faulty function in it. So we can recognise a wrongly scored ace even from printed lines.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from twentyone_widget.checks.functions.causes import faulty
from twentyone_widget.checks.functions.variants import variant
from twentyone_widget.classic import STANDARD, HouseRules, rules

# House rules change these functions. A known "mistake" in one of them may then be right.
HOUSE_PARTS = ("dealer_should_hit", "dealer_turn", "outcome", "play_hand")


@dataclass(frozen=True)
class Mistake:
    """A mistake's id in mistakes.toml, and a faulty function to replace a supplied one."""

    id: str
    replaces: str
    function: Callable[..., Any]

    def game(self, house: HouseRules = STANDARD) -> dict[str, Callable[..., Any]]:
        """Return the game's functions, by name, with this mistake in them."""
        return variant(house, **{self.replaces: self.function})


def suspects(name: str, house: HouseRules) -> list[Mistake]:
    """Return the mistakes to try, starting with those in the function of this name."""
    possible = MISTAKES
    if house != STANDARD:
        still_wrong = [mistake for mistake in MISTAKES if mistake.replaces not in HOUSE_PARTS]
        possible = OLD_RULES + still_wrong
    return sorted(possible, key=lambda mistake: mistake.replaces != name)


def _dealer_who(plays: Callable[..., None]) -> Callable[..., Any]:
    return partial(faulty.play_hand, dealer_plays=plays)


# Under house rules, it is a mistake to keep a standard rule.
OLD_RULES = [
    Mistake("old-dealer-rule", "dealer_should_hit", rules.dealer_should_hit),
    Mistake("old-tie-rule", "outcome", rules.outcome),
]
MISTAKES = [
    Mistake("face-cards-11-to-13", "card_value", faulty.value_by_position),
    Mistake("ace-always-11", "card_value", faulty.ace_is_11),
    Mistake("ace-always-11", "hand_value", partial(faulty.demoting_aces, most=0)),
    Mistake("ace-always-11", "hand_value", lambda hand: hand.value_ace11()),
    Mistake("ace-always-1", "hand_value", rules.hard_total),
    Mistake("first-ace-only", "hand_value", partial(faulty.seeing_aces_in, slice(1))),
    Mistake("last-ace-only", "hand_value", partial(faulty.seeing_aces_in, slice(-1, None))),
    Mistake("one-ace-demoted", "hand_value", partial(faulty.demoting_aces, most=1)),
    Mistake("all-aces-demoted", "hand_value", faulty.demoting_all_aces),
    Mistake("ace-counts-12", "hand_value", partial(faulty.adding_11, up_to=10)),
    Mistake("ace-counts-12", "hand_value", partial(faulty.adding_11, up_to=11)),
    Mistake("ace-decided-early", "hand_value", faulty.deciding_aces_in_turn),
    Mistake("soft-21-missed", "hand_value", faulty.upgrading_below_21),
    Mistake("bust-at-21", "is_bust", lambda hand: rules.hand_value(hand) >= 21),
    Mistake("bust-at-21", "is_bust", lambda hand: hand.value_ace1() >= 21),
    Mistake("dealer-hits-17", "dealer_should_hit", lambda hand: rules.hand_value(hand) <= 17),
    Mistake("dealer-stands-on-16", "dealer_should_hit", lambda hand: rules.hand_value(hand) < 16),
    Mistake("dealer-hits-soft-17", "dealer_should_hit", faulty.hits_soft_17),
    Mistake("ace-always-1", "dealer_should_hit", lambda hand: hand.value_ace1() < 17),
    Mistake("tie-wins", "outcome", partial(faulty.tie_is, "win")),
    Mistake("tie-loses", "outcome", partial(faulty.tie_is, "lose")),
    Mistake("tie-before-bust", "outcome", faulty.tie_first),
    Mistake("dealer-bust-first", "outcome", faulty.dealer_bust_first),
    Mistake("bust-ignored", "outcome", partial(faulty.ignoring_busts, True, True)),
    Mistake("bust-ignored", "outcome", partial(faulty.ignoring_busts, True, False)),
    Mistake("bust-ignored", "outcome", partial(faulty.ignoring_busts, False, True)),
    Mistake("blackjack-special", "outcome", faulty.blackjack_wins),
    Mistake("blackjack-special", "outcome", partial(faulty.any_21_wins, 2)),
    Mistake("any-21-wins", "outcome", partial(faulty.any_21_wins, 21)),
    Mistake("tie-loses", "settle", faulty.push_loses),
    Mistake("tie-empties-bankroll", "settle", faulty.push_empties),
    Mistake("bankroll-not-kept", "settle", lambda bankroll, bet, result: bankroll),
    Mistake("bankroll-always-100", "settle", lambda _, bet, result: rules.settle(100, bet, result)),
    Mistake("deal-order", "deal", partial(faulty.deal_in_order, "ppdd")),
    Mistake("deal-order", "deal", partial(faulty.deal_in_order, "dpdp")),
    Mistake("draws-limited", "dealer_turn", partial(faulty.dealer_draws_at_most, 1)),
    Mistake("draws-limited", "dealer_turn", partial(faulty.dealer_draws_at_most, 2)),
    Mistake("draws-limited", "dealer_turn", partial(faulty.dealer_draws_at_most, 3)),
    Mistake("negative-bet", "ask_bet", partial(faulty.ask_until, lambda bet, most: bet <= most)),
    Mistake("bet-unchecked", "ask_bet", partial(faulty.ask_until, lambda bet, most: True)),
    Mistake(
        "all-in-refused", "ask_bet", partial(faulty.ask_until, lambda bet, most: 0 <= bet < most)
    ),
    Mistake("zero-refused", "ask_bet", partial(faulty.ask_until, rules.is_legal_bet)),
    Mistake("asks-twice-only", "ask_bet", faulty.ask_twice),
    Mistake("retry-result-lost", "ask_bet", partial(faulty.retry_and_forget, keep_first=True)),
    Mistake("retry-result-lost", "ask_bet", partial(faulty.retry_and_forget, keep_first=False)),
    Mistake("n-is-true", "wants_card", faulty.any_answer_is_yes),
    Mistake("n-is-true", "wants_card", faulty.answer_as_typed),
    Mistake("asks-after-bust", "player_turn", partial(faulty.player_draws_below, 99)),
    Mistake("stops-at-21", "player_turn", partial(faulty.player_draws_below, 21)),
    Mistake("draws-limited", "player_turn", partial(faulty.player_draws_below, 22, most=1)),
    Mistake("dealer-draws-after-bust", "play_hand", _dealer_who(faulty.dealer_always_plays)),
    Mistake("dealer-chases", "play_hand", _dealer_who(faulty.dealer_chases_player)),
    Mistake("shuffle-count", "play_hand", partial(faulty.play_hand, shuffles=0)),
    Mistake("shuffle-count", "play_hand", partial(faulty.play_hand, shuffles=2)),
    Mistake("plays-when-broke", "is_broke", lambda bankroll: False),
    Mistake("stops-with-money", "is_broke", lambda bankroll: bankroll <= 1),
]
