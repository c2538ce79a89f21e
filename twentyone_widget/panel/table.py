"""The table game's panel."""

from collections.abc import Callable, Mapping
from functools import partial

from twentyone_widget.panel import table_scene
from twentyone_widget.panel.card_table import Scene
from twentyone_widget.panel.game_panel import LOG_LINES, Panel
from twentyone_widget.panel.redefinition import follow
from twentyone_widget.student_code import running
from twentyone_widget.table import Game, transcript
from twentyone_widget.table.rules import Strategy


def play_table(
    seed: int | None = None,
    *,
    name: str | None = "You",
    cards: str | None = None,
    strategies: Mapping[str, Strategy] | None = None,
) -> "TablePanel":
    """Play against Manny, Moe and Jack, or watch them with `name=None`."""
    if isinstance(strategies, Mapping):
        strategies = {
            who: partial(_consult, who, follow(each), name is None) if callable(each) else each
            for who, each in strategies.items()
        }
    new_game = partial(Game, name=name, strategies=strategies)
    return TablePanel(new_game(seed, cards=cards), new_game)


def _consult(
    who: str, latest: Callable[[], Strategy], watched: bool, total: int, showing: tuple[int, ...]
) -> bool:
    """A student's strategy, asked under guard."""
    try:
        with running.Guard(latest()) as guarded:
            return guarded.decide(total, showing)
    except running.RunError as error:
        if watched:
            raise error.about(f"{who}'s strategy, given {total} and {showing},") from None
        # The details could give the hidden total away.
        detail = "To see the values, watch with name=None."
        discreet = running.RunError(error.kind, error.summary, detail, error.line)
        raise discreet.about(f"{who}'s strategy") from None


class TablePanel(Panel):
    def __init__(self, game: Game, new_game: Callable[[], Game]) -> None:
        super().__init__()
        self._sit_down(game)
        self.deal_button = self._button("Deal", self._deal, lambda: self.game.can_deal)
        for_person = "main" if game.person else "absent"
        self.take_button = self._button("Take", self._take, self._can_take, for_person)
        self.pass_button = self._button("Pass", self._pass, self._can_take, for_person)
        self._keys = {"y": self.take_button, "n": self.pass_button}
        if game.person:
            # The others play unasked, so this is needed only after a student's strategy fails.
            self._button("Try again", self._let_them_play, self._can_step, "if-needed")
        else:
            self._button("Step", lambda: self.game.step(), self._can_step)
            self._button("Finish round", self._let_them_play, self._can_step)
        moves = list(self._buttons)
        restart = self._ending_button(
            "New game",
            lambda: self._sit_down(new_game()),
            legal=lambda: True,
            at_stake=lambda: bool(self.game.events),
            style="restart",
        )
        self._lay_out(moves, [restart])

    def _can_take(self) -> bool:
        return self.game.can_take

    def _can_step(self) -> bool:
        return self.game.can_step

    def _sit_down(self, game: Game) -> None:
        self.game = game
        game.events.watch(self._on_move)

    def _deal(self) -> None:
        self.game.deal()
        self._on_table = [() for _ in self._on_table]
        if self.game.person:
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
        return transcript.printed(self.game.events[-LOG_LINES - 1 :])
