"""The table game's panel."""

from collections.abc import Callable, Mapping
from functools import partial

from twentyone_widget import guard
from twentyone_widget.panel import table_scene
from twentyone_widget.panel.base import LOG_LINES, Panel
from twentyone_widget.panel.felt import Scene
from twentyone_widget.table import Game, transcript
from twentyone_widget.table.rules import Strategy, take_below_17


def play_table(
    seed: int | None = None,
    *,
    name: str | None = "You",
    cards: str | None = None,
    strategies: Mapping[str, Strategy] | None = None,
) -> "TablePanel":
    """Play against Manny, Moe and Jack, or watch them with `name=None`."""
    new_game = partial(Game, name=name, strategies=strategies)
    return TablePanel(new_game(seed, cards=cards), new_game)


class TablePanel(Panel):
    def __init__(self, game: Game, new_game: Callable[[], Game]) -> None:
        super().__init__()
        self._sit_down(game)
        self.deal_button = self._button("Deal", self._deal, lambda: self.game.can_deal)
        self.take_button = self._button("Take", self._take, lambda: self.game.can_take)
        self.pass_button = self._button("Pass", self._pass, lambda: self.game.can_take)
        if game._person:
            # The others play unasked, so this is needed only after a student's strategy fails.
            retry = self._button("Try again", self._let_them_play, self._can_step)
            moves = [self.take_button, self.pass_button, retry.add_class("t21-if-needed")]
        else:
            step = self._button("Step", lambda: self.game.step(), self._can_step)
            moves = [step, self._button("Finish round", self._let_them_play, self._can_step)]
        restart = self._button(
            "New game", lambda: self._sit_down(new_game()), lambda: True, main=False
        )
        self._lay_out([self.deal_button, *moves], [restart])

    def _can_step(self) -> bool:
        return self.game.can_step

    def _sit_down(self, game: Game) -> None:
        self.game = game
        for player in game._players:
            if player.strategy and player.strategy is not take_below_17:
                player.strategy = partial(self._consult, player.name, player.strategy)

    def _consult(self, who: str, strategy: Strategy, total: int, showing: tuple[int, ...]) -> bool:
        """A student's strategy, asked under guard."""
        try:
            with guard.Guard(strategy) as guarded:
                return guarded.decide(total, showing)
        except guard.Problem as problem:
            if not self.game._person:
                raise problem.about(f"{who}'s strategy, given {total} and {showing},") from None
            # The details could give the hidden total away.
            detail = "To see the values, watch with name=None."
            discreet = guard.Problem(problem.kind, problem.summary, detail, problem.place)
            raise discreet.about(f"{who}'s strategy") from None

    def _deal(self) -> None:
        self.game.deal()
        self._on_table = [() for _ in self._on_table]
        if self.game._person:
            self._let_them_play()

    def _take(self) -> None:
        self.game.take()
        self._let_them_play()

    def _pass(self) -> None:
        self.game.pass_()
        self._let_them_play()

    def _let_them_play(self) -> None:
        while self.game.can_step:
            self.game.step()

    def _scene(self) -> Scene:
        return table_scene.scene(self.game)

    def _recent_text(self) -> str:
        return transcript.printed(self.game._events[-LOG_LINES - 1 :])
