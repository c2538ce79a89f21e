"""`play_table`: the panel in which a person plays the table game, or watches it."""

from collections.abc import Callable, Mapping
from functools import partial

from twentyone_widget.panel import table_scene
from twentyone_widget.panel.card_table import Scene
from twentyone_widget.panel.game_panel import LOG_LINES, GamePanel
from twentyone_widget.panel.redefinition import track_latest
from twentyone_widget.student_code.running import Guard, RunError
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
    if isinstance(strategies, Mapping):  # `Game` refuses anything else, and says why
        strategies = {
            player: _guarded(strategy, player, show_values=name is None)
            for player, strategy in strategies.items()
        }
    new_game = partial(Game, name=name, strategies=strategies)
    return TablePanel(new_game(seed, cards=cards), new_game)


def _guarded(strategy: Strategy, player: str, show_values: bool) -> Strategy:
    """Return a strategy that calls the newest version of the student's one, under guard.

    Without `show_values`, an error leaves out all values, which could reveal a hidden total.
    """
    if not callable(strategy):
        return strategy  # for `Game` to refuse
    get_latest = track_latest(strategy)

    def decide(total: int, showing: tuple[int, ...]) -> bool:
        try:
            with Guard(get_latest()) as guard:
                return guard.decide(total, showing)
        except RunError as error:
            if show_values:
                raise error.about(f"{player}'s strategy, given {total} and {showing},") from None
            advice = "To see the values, watch the game with `name=None`."
            without_values = RunError(error.kind, error.summary, advice, error.line)
            raise without_values.about(f"{player}'s strategy") from None

    return decide


class TablePanel(GamePanel):
    """The table game. If a person has a seat, the other players move without a press."""

    def __init__(self, game: Game, new_game: Callable[[], Game]) -> None:
        super().__init__()
        self._start_game(game)
        self.deal_button = self._add_button("Deal", self._deal, lambda: self.game.can_deal)
        style = "main" if game.person else "absent"
        self.take_button = self._add_button("Take", self._take, self._can_take, style)
        self.pass_button = self._add_button("Pass", self._pass, self._can_take, style)
        self._button_for_key = {"y": self.take_button, "n": self.pass_button}
        if game.person:
            # This button appears only after a student's strategy has failed.
            self._add_button("Try again", self._play_computer_turns, self._can_step, "if-needed")
        else:
            self._add_button("Step", lambda: self.game.step(), self._can_step)
            self._add_button("Finish round", self._play_computer_turns, self._can_step)
        move_buttons = list(self._buttons)
        restart_button = self._add_ending_button("New game", lambda: self._start_game(new_game()))
        self._lay_out(move_buttons, [restart_button])

    def _can_take(self) -> bool:
        return self.game.can_take

    def _can_step(self) -> bool:
        return self.game.can_step

    def _is_under_way(self) -> bool:
        return bool(self.game.events)

    def _start_game(self, game: Game) -> None:
        self.game = game
        game.events.watch(self._on_move)

    def _deal(self) -> None:
        self.game.deal()
        self._cards_shown = [() for _ in self._cards_shown]
        if self.game.person:
            self._play_computer_turns()

    def _take(self) -> None:
        self.game.take()
        self._play_computer_turns()

    def _pass(self) -> None:
        self.game.pass_()
        self._play_computer_turns()

    def _play_computer_turns(self) -> None:
        while self.game.can_step:
            self.game.step()

    def _scene(self) -> Scene:
        return table_scene.scene(self.game)

    def _recent_transcript(self) -> str:
        return transcript.printed(self.game.events[-LOG_LINES - 1 :])
