import copy
from xml.etree import ElementTree

import pytest

from twentyone_widget.cards import Card, Deck, Hand

# From OpenJDK 17. Seed 21237 takes the rejection step of nextInt.
JAVA = {
    0: ("3:diamonds A:clubs A:diamonds 6:clubs", "Q:diamonds K:spades Q:hearts 4:diamonds"),
    123: ("5:hearts 3:diamonds K:clubs 7:spades", "5:spades 8:diamonds 9:diamonds K:spades"),
    -1: ("4:hearts 9:diamonds A:hearts 6:hearts", "5:spades 4:diamonds Q:hearts K:spades"),
    21237: ("8:diamonds 4:diamonds 7:spades 5:diamonds", "J:clubs 7:hearts 5:diamonds A:diamonds"),
}


def first_four(deck):
    deck.shuffle()
    return Hand(deck.draw() for _ in range(4))


@pytest.mark.parametrize("seed", JAVA)
def test_a_seed_deals_what_it_deals_in_java(seed):
    deck = Deck(seed)
    assert [first_four(deck), first_four(deck)] == [Hand(cards) for cards in JAVA[seed]]


def test_a_picked_seed_replays():
    deck = Deck()
    assert first_four(deck) == first_four(Deck(deck.seed))


@pytest.mark.parametrize("seed", ["9", 2.5, True, 2**63, -(2**63) - 1])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises((TypeError, ValueError), match="seed"):
        Deck(seed)


def test_a_deck_holds_52_different_cards_and_then_says_it_is_empty():
    deck = Deck(2**63 - 1)
    deck.shuffle()
    assert len({deck.draw() for _ in range(52)}) == 52
    with pytest.raises(ValueError, match="empty"):
        deck.draw()


def test_a_stacked_deck_never_rewinds():
    deck = Deck.stacked("A 9")
    assert deck.seed is None
    assert deck.draw().rank == "Ace"
    deck.shuffle()
    assert deck.draw().rank == "9"
    with pytest.raises(ValueError, match="stacked deck is empty"):
        deck.draw()


def test_short_forms_take_any_case_and_the_next_unused_suit():
    assert Card("q") == Card("QUEEN:Clubs") != Card("Q:hearts")
    assert [card.suit for card in Hand("a A:clubs ace")] == ["diamonds", "clubs", "hearts"]


@pytest.mark.parametrize("name", ["", "1", "11", "Z", "A:stars", "A:", "A K"])
def test_a_card_that_does_not_exist_is_named(name):
    with pytest.raises(ValueError, match=f"'{name}' is not a card"):
        Card(name)


def test_cards_cannot_be_changed():
    with pytest.raises(AttributeError):
        Card("A").rank = "2"


def test_a_hand_prints_and_counts_as_in_the_assignment():
    hand = Hand("A A K")
    assert str(hand) == "Ace:clubs  Ace:diamonds  King:clubs  "
    assert hand.show_one() == "Ace:clubs "
    assert (hand.value_ace1(), hand.value_ace11()) == (12, 22)
    assert Hand("9 K").value_ace11() == 19


def test_a_hand_is_a_sequence_whose_copies_are_its_own():
    hand = Hand("A K 5")
    assert (len(hand), hand[-1], hand[1:]) == (3, Card("5"), Hand("K 5"))
    copy.copy(hand).add(Card("2"))
    assert hand == copy.deepcopy(hand) == eval(repr(hand)) == Hand("A K 5")


def test_a_hand_refuses_what_is_not_a_card():
    with pytest.raises(TypeError, match="holds cards"):
        Hand().add(Deck(1).draw)


def test_a_hand_draws_itself_with_a_name_on_each_card():
    picture = ElementTree.fromstring(Hand("A 10:hearts")._repr_svg_())
    names = [each.get("aria-label") for each in picture.iter() if each.get("role")]
    assert names == ["cards", "Ace of clubs", "10 of hearts"]
    assert 'alt="Queen:clubs"' in Card("Q")._repr_html_()
