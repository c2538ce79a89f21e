"""When a function is told to work on a copy. All model-written."""

from textwrap import indent

import pytest

from tests.students import last_function
from twentyone_widget import review


def reviewed(head, body):
    """Each bar in the body starts a new line."""
    lines = indent(body.replace("|", "\n"), "    ")
    return review(last_function(f"import random\ndef {head}:\n{lines}"))


@pytest.mark.parametrize(
    ("head", "body"),
    [
        ("draw_value(deck)", "card = deck.draw()|return card_value(card)"),
        ("get_card_value(deck)", "return card_value(deck.draw())"),
        ("card_value(cards)", "return min(cards.pop(0), 10)"),
        ("get_total(cards)", "return cards.pop() + cards.pop()"),
        ("get_value(pile)", "card = random.choice(pile)|pile.remove(card)|return card"),
        ("get_value(pile)", "card = pile[0]|del pile[0]|return card"),
        ("get_value(deck)", "if not deck:|  deck.shuffle()|return deck.draw().rank"),
        ("get_value(cards)", "card = cards.pop()|print(len(cards))|return card, cards"),
        ("dealer_total(cards)", "total = 0|while total < 17:|  total += cards.pop()|return total"),
        ("is_ace_on_draw(deck)", "return deck.draw().rank == 'Ace'"),
        ("add_score(scores)", "scores.append(0)|return len(scores)"),
        ("bump_score(player)", "player['score'] += 1|return player['score']"),
        ("update_total(player)", "player.total = sum(player.cards)|return player.total"),
        ("count_and_reset_score(wins)", "count = len(wins)|wins.clear()|return count"),
        ("hand_total(hand)", "hand = list(hand)|hand.sort()|return hand[0]"),
    ],
)
def test_a_function_may_take_from_or_change_its_argument_if_that_is_its_job(head, body):
    result = reviewed(head, body)
    assert (result.score, result.findings) == (10, [])


@pytest.mark.parametrize(
    ("head", "body"),
    [
        ("hand_value(hand)", "total = 0|while hand:|  total += hand.pop()|return total"),
        ("hand_value(hand)", "return hand.pop() + hand_value(hand) if hand else 0"),
        ("hand_value(hand)", "first = hand.pop(0)|return first + max(hand)"),
        ("calculate_score(cards)", "if 11 in cards:|  cards.remove(11)|return sum(cards)"),
        ("get_total(cards)", "total = sum(cards)|cards.pop()|return total"),
        ("best_score(scores)", "scores.sort()|return scores.pop()"),
        ("total(cards)", "cards[0] = 1|return sum(cards)"),
        ("basket_total(basket)", "basket.append(5)|return sum(basket)"),
        ("is_bust(hand)", "hand.append(1)|return sum(hand) > 21"),
        ("is_ace_next(deck)", "return deck.draw().rank == 'Ace'"),
    ],
)
def test_a_question_may_not_change_what_it_is_asked_about(head, body):
    assert [finding.kind for finding in reviewed(head, body).findings] == ["changes-argument"]
