"""The classic game as a state machine over the rules. It never prints or reads."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.cards.deck import put_back_on_error
from twentyone_widget.classic import events as ev
from twentyone_widget.classic import rules, transcript
from twentyone_widget.classic.house_rules import STANDARD, HouseRules
from twentyone_widget.support.moves import History, IllegalMove

MAX_BANKROLL = 10**15  # a browser's numbers are exact to about nine times this


@dataclass(frozen=True)
class RuleFunctions:
    """The rule functions that a game calls, so that a student's own can stand in for them."""

    card_value: Callable[[Card], int] = rules.card_value
    hand_value: Callable[[Hand], int] = rules.hand_value
    is_bust: Callable[[Hand], bool] = rules.is_bust
    dealer_should_hit: Callable[[Hand], bool] = rules.dealer_should_hit
    outcome: Callable[[Hand, Hand], str] = rules.outcome
    settle: Callable[[int, int, str], int] = rules.settle


class Game:
    """You against the dealer. A move either happens whole, or raises and changes nothing."""

    def __init__(
        self,
        seed: int | None = None,
        *,
        bankroll: int = rules.STARTING_BANKROLL,
        deck: Deck | None = None,
        rules: HouseRules = STANDARD,
        functions: Mapping[str, Callable[..., Any]] = {},
    ) -> None:
        if seed is not None and deck is not None:
            raise ValueError("Give a seed or a deck, not both: a deck has its own order.")
        if deck is not None and not isinstance(deck, Deck):
            raise TypeError(
                f'`deck` must be a `Deck`, such as `Deck.stacked("A 9 K 7")`, not {deck!r}.'
            )
        if not _is_whole(bankroll) or not 1 <= bankroll <= MAX_BANKROLL:
            raise ValueError(f"A bankroll is a whole number of dollars from 1 to {MAX_BANKROLL:,}.")
        if not isinstance(rules, HouseRules):
            raise TypeError(
                f'`rules` must be house rules, such as `HouseRules(ties="dealer")`, not {rules!r}.'
            )
        self._deck = Deck(seed) if deck is None else deck
        self.rules = rules
        house = RuleFunctions(dealer_should_hit=rules.dealer_should_hit, outcome=rules.outcome)
        self._functions = replace(house, **functions)
        self._events: list[ev.Event] = [ev.Started(int(bankroll))]
        self._bankrolls = [int(bankroll)]
        self.events = History(self._events)
        self._bet = 0
        self._values: dict[Card, int] = {}
        self._player = self._dealer = Hand()

    @property
    def seed(self) -> int | None:
        """The number that replays this game, or None on a stacked deck."""
        return self._deck.seed

    @property
    def bankroll(self) -> int:
        """Your money. A bet stays in it until the hand is settled."""
        return self._bankrolls[-1]

    def last_bankrolls(self, count: int) -> list[int]:
        """Return the last `count` bankrolls between hands, oldest first."""
        return self._bankrolls[-count:]

    @property
    def transcript(self) -> str:
        """All that the console would have printed so far."""
        return transcript.printed(self._events)

    @property
    def inputs(self) -> str:
        """All that a player would have typed so far."""
        return transcript.typed(self._events)

    @property
    def hand(self) -> Hand:
        """A copy of your cards."""
        return Hand(self._player)

    @property
    def can_bet(self) -> bool:
        """Whether `bet` and `quit` are legal now."""
        between_hands = isinstance(self._events[-1], ev.Started | ev.Settled)
        return between_hands and not rules.is_broke(self.bankroll)

    @property
    def can_hit(self) -> bool:
        """Whether `hit` and `stand` are legal now."""
        return isinstance(self._events[-1], ev.Dealt | ev.Hit)

    def bet(self, amount: int) -> None:
        """Place a bet and deal a hand."""
        with self._move(self.can_bet, "Finish this hand first."):
            if not _is_whole(amount):
                raise IllegalMove("A bet is a whole number of dollars.")
            if not rules.is_legal_bet(amount, self.bankroll):
                raise IllegalMove(f"You can bet from $1 to ${self.bankroll}.")
            self._bet = int(amount)
            self._values.clear()
            self._deck.shuffle()
            self._player, self._dealer = rules.deal(self._deck)
            player = self._see(self._player)
            shown = self._dealer[:1]
            upcard = ev.Seen(tuple(shown), self._card_values(shown), rules.hand_value(shown))
            self._record(ev.Dealt(self._bet, player, upcard, self._functions.is_bust(self._player)))

    def hit(self) -> None:
        """Take a card. Going bust ends the hand, and the dealer draws nothing."""
        with self._move(self.can_hit, "Place a bet first."):
            self._player = Hand([*self._player, self._deck.draw()])
            self._record(ev.Hit(self._see(self._player), self._functions.is_bust(self._player)))

    def stand(self) -> None:
        """Take no more cards. The dealer plays, and the bet is settled."""
        with self._move(self.can_hit, "Place a bet first."):
            self._events += [ev.Stood(), ev.Revealed(self._see(self._dealer))]
            while self._functions.dealer_should_hit(self._dealer):
                self._dealer = Hand([*self._dealer, self._deck.draw()])
                self._events.append(ev.DealerDrew(self._see(self._dealer)))
            self._settle()

    def quit(self) -> None:
        """Leave the table, between hands."""
        with self._move(self.can_bet, "Finish this hand first."):
            self._events.append(ev.Quit())

    def _record(self, event: ev.Dealt | ev.Hit) -> None:
        """Add an event that gave the player cards, and end the hand if they are bust."""
        self._events.append(event)
        if event.bust:
            self._events.append(ev.Revealed(self._see(self._dealer)))
            self._settle()

    def _see(self, hand: Hand) -> ev.Seen:
        return ev.Seen(tuple(hand), self._card_values(hand), self._functions.hand_value(hand))

    def _card_values(self, hand: Hand) -> tuple[int, ...]:
        """Return the cards' values. Ask about each card once, since the panel lists every call."""
        for card in hand:
            if card not in self._values:
                self._values[card] = self._functions.card_value(card)
        return tuple(self._values[card] for card in hand)

    def _settle(self) -> None:
        result = self._functions.outcome(self._player, self._dealer)
        self._bankrolls.append(self._functions.settle(self.bankroll, self._bet, result))
        self._events.append(ev.Settled(result, self.bankroll))

    @contextmanager
    def _move(self, legal: bool, advice: str) -> Iterator[None]:
        """Refuse an illegal move, and undo one that fails part of the way through."""
        if not legal:
            raise IllegalMove(advice if self.can_bet or self.can_hit else "The game is over.")
        before = len(self._events), self._bet, self._player, self._dealer
        try:
            with put_back_on_error(self._deck):
                yield
        except BaseException:
            count, self._bet, self._player, self._dealer = before
            del self._events[count:]
            raise
        finally:
            self.events.tell_watchers()


def _is_whole(number: object) -> bool:
    return isinstance(number, Integral) and not isinstance(number, bool)
