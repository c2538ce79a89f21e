"""The table game as a state machine over the rules. It never prints or reads."""

from collections.abc import Mapping

from twentyone_widget.support.moves import History, IllegalMove
from twentyone_widget.table import events as ev
from twentyone_widget.table import rules, transcript
from twentyone_widget.table.dealer import Dealer
from twentyone_widget.table.player import Player, seat_players


class Game:
    """Rounds at the table. With `name=None`, no person is seated and nothing is kept secret."""

    def __init__(
        self,
        seed: int | None = None,
        *,
        name: str | None = "You",
        cards: str | None = None,
        strategies: Mapping[str, rules.Strategy] | None = None,
    ) -> None:
        self._dealer = Dealer(seed, cards=cards)
        self._players = seat_players(name, strategies or {})
        self._person = None if name is None else self._players[-1]
        self._turn: Player | None = None
        self._events: list[ev.Event] = []
        self._rounds = 0
        self._wins = {player.name: 0 for player in self._players}
        self.events = History(self._events)

    @property
    def seed(self) -> int | None:
        """The number that replays this game, or None on scripted cards."""
        return self._dealer.seed

    @property
    def transcript(self) -> str:
        """All the rounds so far, in words."""
        return transcript.printed(self._events)

    @property
    def rounds(self) -> int:
        """How many rounds are finished."""
        return self._rounds

    @property
    def wins(self) -> dict[str, int]:
        """How many rounds each player has won, in the order of their seats."""
        return dict(self._wins)

    @property
    def person(self) -> str | None:
        """The name of the person at the table, if there is one."""
        return self._person.name if self._person else None

    @property
    def turn(self) -> str | None:
        """Whose turn it is, or None between rounds."""
        return self._turn.name if self._turn else None

    @property
    def own_total(self) -> int:
        """The total of the person's cards."""
        return self._person.total if self._person else 0

    @property
    def can_deal(self) -> bool:
        """Whether `deal` is legal now."""
        return self._turn is None

    @property
    def can_step(self) -> bool:
        """Whether `step` is legal now."""
        return not self.can_deal and self._turn is not self._person

    @property
    def can_take(self) -> bool:
        """Whether `take` and `pass_` are legal now."""
        return not self.can_deal and self._turn is self._person

    def deal(self) -> None:
        """Start a round: a hidden card for everyone, then a face-up card for everyone."""
        if not self.can_deal:
            raise IllegalMove("Finish this round first.")
        cards = iter(self._dealer.deal(2 * len(self._players)))
        self._events.append(ev.Began(self._rounds + 1))
        for player in self._players:
            player.cards, player.passed = [], False
            self._give(player, next(cards))
        for player in self._players:
            self._give(player, next(cards))
        self._turn = self._players[0]
        self.events.tell_watchers()

    def step(self) -> None:
        """Play one computer player's turn. If its strategy raises, nothing has changed."""
        player = self._whose_turn(self.can_step)
        assert player.strategy is not None
        showing = tuple(other.showing for other in self._players if other is not player)
        takes = not rules.is_bust(player.total) and player.strategy(player.total, showing)
        self._play(player, bool(takes))

    def take(self) -> None:
        """The person takes a card."""
        self._play(self._whose_turn(self.can_take), takes=True)

    def pass_(self) -> None:
        """The person takes no more cards this round."""
        self._play(self._whose_turn(self.can_take), takes=False)

    def _whose_turn(self, legal: bool) -> Player:
        """Return the player whose turn it is, or raise IllegalMove if the move is not legal."""
        if self._turn is None:
            raise IllegalMove("Deal a round first.")
        if not legal:
            whose = "your" if self.can_take else f"{self._turn.name}'s"
            raise IllegalMove(f"It is {whose} turn.")
        return self._turn

    def _play(self, player: Player, takes: bool) -> None:
        if takes:
            self._give(player, *self._dealer.deal(1))
        else:
            player.passed = True
            self._events.append(ev.Passed(player.name))
        self._turn = self._next_after(player)
        if self._turn is None:
            self._end_round()
        elif self.can_take and rules.is_bust(self._turn.total):
            self.pass_()
        self.events.tell_watchers()

    def _give(self, player: Player, card: int) -> None:
        hidden = not player.cards
        secret = hidden and self._person is not None and player is not self._person
        player.cards.append(card)
        self._events.append(ev.Took(player.name, None if secret else card, hidden))

    def _next_after(self, player: Player) -> Player | None:
        seat = self._players.index(player) + 1
        waiting = self._players[seat:] + self._players[:seat]
        return next((other for other in waiting if not other.passed), None)

    def _end_round(self) -> None:
        end = ev.Ended(tuple(self._wins), tuple(tuple(player.cards) for player in self._players))
        self._events.append(end)
        self._rounds += 1
        seat = rules.winner(end.totals)
        if seat is not None:
            self._wins[end.names[seat]] += 1
