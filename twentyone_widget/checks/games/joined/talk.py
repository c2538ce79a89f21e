"""Playing a table game that has a seat for us, and learning its questions as they come."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from random import Random
from typing import Any

from twentyone_widget.checks.games.conversation import MOST_QUESTIONS
from twentyone_widget.checks.games.questions import (
    NONSENSE,
    Kind,
    Place,
    Question,
    answers_to_try,
    place_of,
)
from twentyone_widget.checks.games.runner import STEPS, CannotFollow, Runner
from twentyone_widget.checks.games.table_rounds import NAME, form_of
from twentyone_widget.student_code.running import Recording, Run, stop, waiting_frames
from twentyone_widget.table.rules import COMPUTERS

ROUNDS = 30  # in one game
OUR_NAME = "Ada"
TAKES = 0.55  # how often we take a card, which makes us bust in about a third of the rounds
MOST_ANSWERS = 20 * ROUNDS
_ADDRESS = re.compile(r"(?<= at 0x)[0-9a-fA-F]+")  # of a printed object, which no seed fixes
HOW_MANY = Kind.BET  # rounds, which is the one number that this game may ask for


@dataclass(frozen=True)
class Answer:
    position: int  # how much had been printed
    kind: Kind
    is_yes: bool


@dataclass
class Game:
    """One run. It stops at a question that is not known yet, unless it has an answer to try."""

    seed: int
    known: dict[Place, Question]
    rounds: int = ROUNDS
    trying: str | None = None
    answers: list[Answer] = field(default_factory=list)
    waiting: Place | None = None
    to_try: list[str] = field(default_factory=list)
    tried_at: int | None = None
    run: Run = field(default_factory=Run)

    def __post_init__(self) -> None:
        self._chance = Random(self.seed)

    def answer(self, printed: str) -> str:
        frames = waiting_frames()
        place = place_of(frames)
        question = self.known.get(place)
        if self.tried_at is None and question is None and self.trying is not None:
            self.tried_at = len(printed)
            return self.trying
        if self.tried_at is not None or question is None or self._has_had_enough(question):
            self.waiting, self.to_try = place, answers_to_try(printed[-100:], frames)
            stop()
        is_yes = True
        if question.kind is Kind.CARD:
            is_yes = self._chance.random() < TAKES
        elif question.kind is Kind.AGAIN:
            is_yes = sum(each.kind is Kind.AGAIN for each in self.answers) + 1 < self.rounds
        self.answers.append(Answer(len(printed), question.kind, is_yes))
        if question.kind is HOW_MANY:
            return str(self.rounds)
        return question.yes[0] if is_yes else question.no[0]

    def _has_had_enough(self, question: Question) -> bool:
        """A program may play on, whatever we say."""
        declined = any(each.kind is Kind.AGAIN and not each.is_yes for each in self.answers[-20:])
        return len(self.answers) > MOST_ANSWERS or (declined and question.kind is not Kind.OTHER)

    @property
    def sequel(self) -> str:
        """What the answer on trial led to."""
        return self.run.printed[self.tried_at :]


@dataclass(eq=False)
class TableTalk:
    main: Callable[..., Any]
    questions: dict[Place, Question] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.runner = Runner(self.main)

    def play(self, seed: int, rounds: int = ROUNDS) -> Game:
        while True:
            game = self._sit(seed, rounds)
            if game.waiting is None or game.waiting in self.questions:
                return game
            if len(self.questions) >= MOST_QUESTIONS:
                raise CannotFollow(f"asks more than {MOST_QUESTIONS} different questions")
            if game.run.printed != self._sit(seed, rounds).run.printed:
                raise CannotFollow("deals other cards on each run. Make them with random alone")
            self.questions[game.waiting] = self._learn(game)

    def watch(self, seed: int) -> Recording:
        """A game of one round."""
        game = Game(seed, self.questions, rounds=1)
        with self.runner.on_the_clock():
            return self.runner.record(seed, game.answer)

    def _sit(self, seed: int, rounds: int, trying: str | None = None) -> Game:
        game = Game(seed, self.questions, rounds, trying)
        with self.runner.on_the_clock():
            game.run = self.runner.run(seed, game.answer, 5 * STEPS)
        game.run.printed = _ADDRESS.sub(lambda found: "x" * len(found[0]), game.run.printed)
        return game

    def _learn(self, game: Game) -> Question:
        after = cache(partial(self._sit, game.seed, game.rounds))
        answers = list(dict.fromkeys(["y", "n", *game.to_try]))
        taken = [each for each in answers if not _is_refused(after, each, game)] or answers
        opening = _lines_with_a_name(game.run.printed)
        if not opening:
            return _before_the_game(after, game, taken)
        deals = [each for each in taken if _starts_a_round(after(each).sequel, opening[0])]
        ends = [each for each in taken if after(each).waiting is None]
        draws = [each for each in taken if _shows_a_card_first(after(each).sequel)]
        known = {each.kind for each in self.questions.values()}
        has_a_turn = Kind.CARD in known
        if deals == taken and known & {Kind.AGAIN, HOW_MANY}:  # a pause before the deal
            return Question(Kind.OTHER, (*taken,))
        if deals or (has_a_turn and 0 < len(ends) < len(taken) and not {*draws} - {*ends}):
            going = deals or [each for each in taken if each not in ends]
            stopping = sorted((e for e in taken if e not in going), key=lambda e: e not in ends)
            offers_n = "n" in taken and re.search(r"\bn\b", game.run.printed[-30:])
            return Question(Kind.AGAIN, (*going,), ("n",) if offers_n else (*stopping, "n"))
        if taken[:2] == ["y", "n"] and after("y").sequel != after("n").sequel:
            return Question(Kind.CARD, ("y",), ("n",))
        if draws:
            passes = [each for each in taken if after(each).sequel != after(draws[0]).sequel]
            if passes or not has_a_turn:
                return Question(Kind.CARD, (*draws,), (*passes, "n"))
        return Question(Kind.OTHER, (*taken,))


def _before_the_game(after: Callable[[str], Game], game: Game, taken: Sequence[str]) -> Question:
    """A name, how many rounds to play, or whether to start."""

    def goes_on(answer: str) -> bool:
        tried = after(answer)
        return not _is_refused(after, answer, game) and bool(
            tried.waiting or NAME.search(tried.sequel)
        )

    if not goes_on(OUR_NAME) and goes_on("2"):
        return Question(HOW_MANY, ())
    return Question(Kind.OTHER, (next(filter(goes_on, [OUR_NAME, *taken]), OUR_NAME),))


def _is_refused(after: Callable[[str], Game], answer: str, game: Game) -> bool:
    """It shows no new move or card, and asks again: here, or wherever it does after nonsense."""
    tried, prompt = after(answer), game.run.printed[-100:]
    numbers = set(re.findall(r"\d+", tried.sequel)) - set(re.findall(r"\d+", prompt))
    shows_nothing = not numbers and not NAME.search(tried.sequel) and tried.sequel.count("\n") < 4
    is_like_nonsense = (tried.waiting, tried.sequel) == (
        after(NONSENSE).waiting,
        after(NONSENSE).sequel,
    )
    asks_again = tried.waiting == game.waiting or (bool(tried.waiting) and is_like_nonsense)
    return shows_nothing and asks_again


def _lines_with_a_name(text: str) -> list[str]:
    return [line for line in text.splitlines() if len(NAME.findall(line)) == 1]


def _starts_a_round(text: str, opening: str) -> bool:
    """It opens as the first did, and gives the computers more than one card each."""
    lines = _lines_with_a_name(text)
    if len(lines) <= len(COMPUTERS) or NAME.findall(lines[0]) != NAME.findall(opening):
        return False
    return form_of(lines[0]) == form_of(opening)


def _shows_a_card_first(text: str) -> bool:
    ours = NAME.split(text)[0].strip().splitlines()[:2]
    return any(re.search(r"\b(10|\d)\b", line) for line in ours)
