"""What a worker is asked to mark, and what it finds. Both travel between processes as JSON."""

from dataclasses import dataclass, field
from itertools import chain, groupby

from twentyone_widget.checks.design import Review
from twentyone_widget.checks.functions import Verdict
from twentyone_widget.checks.games import Behaviour, Rule
from twentyone_widget.classic import STANDARD, HouseRules


@dataclass(frozen=True)
class Job:
    lesson: str
    path: str  # absolute, as the worker has a folder of its own
    skipped: list[str]  # steps that hung or crashed in an earlier try


@dataclass
class Work:
    """One file, for one lesson. The marks are out of 10, and some lessons have none for design."""

    lesson: str
    file: str
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    games: dict[str, Behaviour] = field(default_factory=dict)  # each whole game, rule by rule
    reviews: dict[str, Review] = field(default_factory=dict)  # of each game, or else of the file
    behaviour: float = 0
    design: int | None = None
    code: dict[str, str] = field(default_factory=dict)  # each file or cell, as findings name it
    is_a_program: bool = False  # a whole game in a file, and not a lesson
    house: HouseRules = STANDARD  # that such a game was held to

    def __post_init__(self) -> None:
        if not (0 <= self.behaviour <= 10 and 0 <= (self.design or 0) <= 10):
            raise ValueError("A mark is from 0 to 10.")

    @property
    def distinct_verdicts(self) -> list[tuple[list[str], Verdict]]:
        """Each verdict once, with its exercises: a script gets one for both of its own."""
        groups = groupby(self.verdicts, key=self.verdicts.__getitem__)
        return [(list(names), verdict) for verdict, names in groups]

    @property
    def rules(self) -> list[Rule]:
        return list(chain.from_iterable(game.rules for game in self.games.values()))

    @property
    def attention(self) -> list[str]:
        """Why a person must mark it."""
        return [f"{self.file}: {game.attention}" for game in self.games.values() if game.attention]

    def mark(self, design_share: float) -> float:
        """Out of 100."""
        design = self.behaviour if self.design is None else self.design
        return 10 * ((1 - design_share) * self.behaviour + design_share * design)
