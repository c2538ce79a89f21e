"""The classic rules against OpenSpiel's blackjack, on the same cards and the same choices."""

import random

import pyspiel

from twentyone_widget.cards import Deck
from twentyone_widget.cards.deck import NEW_DECK
from twentyone_widget.classic import Game

DEALS = 100_000
HIT, STAND = 0, 1


def ours(order, hits):
    game = Game(deck=Deck.stacked(NEW_DECK[card] for card in order))
    game.bet(1)
    while game.can_hit and hits:
        game.hit()
        hits -= 1
    if game.can_hit:
        game.stand()
    return game.bankroll - 100


def theirs(blackjack, order, hits):
    """The result, and how many of the hits OpenSpiel allowed: it stands on 21 unasked."""
    # It numbers cards as NEW_DECK does, but deals both of the player's cards first.
    cards = iter([order[0], order[2], order[1], *order[3:]])
    state, taken = blackjack.new_initial_state(), 0
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(next(cards))
        elif state.current_player() == 0 and taken < hits:
            state.apply_action(HIT)
            taken += 1
        else:
            state.apply_action(STAND)
    return state.returns()[0], taken


def measure():
    blackjack, rng, mismatches = pyspiel.load_game("blackjack"), random.Random(21), 0
    for _ in range(DEALS):
        order = rng.sample(range(52), 24)
        result, hits = theirs(blackjack, order, rng.choice([0, 0, 1, 1, 2, 3]))
        mismatches += ours(order, hits) != result
    yield f"mismatches with OpenSpiel in {DEALS:,} deals", mismatches, "none", mismatches == 0
