"""Playing a table game that has a seat for us, and learning its questions as they come."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from random import Random

from twentyone_widget.checks.games.questions import (
    NONSENSE,
    Place,
    Question,
    QuestionKind,
    answers_to_try,
    place_of,
)
from twentyone_widget.checks.games.runner import MOST_QUESTIONS, STEPS, CannotFollow, Runner
from twentyone_widget.checks.games.table.log import NAME, YOU, Answer, Round, rounds_in
from twentyone_widget.student_code.running import Recording, Run, stop, waiting_frames
from twentyone_widget.table.rules import CARDS, COMPUTERS

ROUNDS = 30  # in one game
OUR_NAME = "Ada"
TAKES = 0.55  # how often we take a card, which makes us bust in about a third of the rounds
MOST_ANSWERS = 20 * ROUNDS
_ADDRESS = re.compile(r"(?<= at 0x)[0-9a-fA-F]+")  # of a printed object, which no seed fixes
HOW_MANY = QuestionKind.BET  # rounds, which is the one number that this game may ask for


# For lesson 08: a round that everyone loses, two that are tied, and one that a bust would win.
_RARE_ROUNDS = ["10 10 10 4 4 4 8 9 10", "10 10 10 9 9 8", "10 10 10 9 9 9", "10 10 10 4 9 8 10"]


def cards_for(seed: int) -> list[int]:
    """Return the cards that lesson 08's `play_round` gets. They are more than a round needs."""
    rare = _RARE_ROUNDS[seed - 2].split() if 0 <= seed - 2 < len(_RARE_ROUNDS) else []
    cards = [*map(int, rare), *Random(seed).choices(CARDS, k=12)][:12]
    return cards + [10] * 8


@dataclass
class TableRun:
    """One run. It stops at a question that is not known yet, unless it has an answer to try."""

    seed: int
    known: dict[Place, Question]
    wanted: int = ROUNDS  # rounds
    trying: str | None = None
    answers: list[Answer] = field(default_factory=list)
    typed: list[str] = field(default_factory=list)  # the same answers, as we typed them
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
        if question.kind is QuestionKind.CARD:
            is_yes = self._chance.random() < TAKES
        elif question.kind is QuestionKind.AGAIN:
            is_yes = sum(each.kind is QuestionKind.AGAIN for each in self.answers) + 1 < self.wanted
        self.answers.append(Answer(len(printed), question.kind, is_yes))
        if question.kind is HOW_MANY:
            self.typed.append(str(self.wanted))
        else:
            self.typed.append(question.yes[0] if is_yes else question.no[0])
        return self.typed[-1]

    def _has_had_enough(self, question: Question) -> bool:
        """A program may play on, whatever we say."""
        declined = any(
            each.kind is QuestionKind.AGAIN and not each.is_yes for each in self.answers[-20:]
        )
        return len(self.answers) > MOST_ANSWERS or (
            declined and question.kind is not QuestionKind.OTHER
        )

    def rounds(self) -> list[Round]:
        rounds = rounds_in(self.run.printed, self.answers)
        for played in rounds:
            played.seed = self.seed
        if rounds:
            last = rounds[-1]
            was_asked_again = any(
                e.answer and e.answer.kind is QuestionKind.AGAIN for e in last.lines
            )
            last.error = self.run.error
            last.is_whole = was_asked_again or not (self.run.error or self.waiting)
        return rounds

    @property
    def followed(self) -> str:
        """What the answer on trial led to."""
        return self.run.printed[self.tried_at :]


@dataclass(eq=False)
class TableDriver:
    """`main` is the `play` of a `WholeProgram`."""

    main: Callable[[int], None]
    has_our_seat: bool = True
    questions: dict[Place, Question] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.runner = Runner(self.main)
        self.seats = (*COMPUTERS, YOU) if self.has_our_seat else COMPUTERS

    def play(self, seed: int, rounds: int = ROUNDS) -> TableRun:
        while True:
            game = self._run_once(seed, rounds)
            if game.waiting is None or game.waiting in self.questions:
                return game
            if len(self.questions) >= MOST_QUESTIONS:
                raise CannotFollow(f"It asked more than {MOST_QUESTIONS} different questions.")
            if game.run.printed != self._run_once(seed, rounds).run.printed:
                raise CannotFollow(
                    "It printed other cards on each run, with the same seed for random."
                )
            self.questions[game.waiting] = self._learn(game)

    def watch(self, seed: int) -> Recording:
        """A game of one round."""
        game = TableRun(seed, self.questions, wanted=1)
        with self.runner.on_the_clock():
            return self.runner.record(seed, game.answer)

    def _run_once(self, seed: int, rounds: int, trying: str | None = None) -> TableRun:
        game = TableRun(seed, self.questions, rounds, trying)
        game.run = self.runner.run(seed, game.answer, 5 * STEPS)
        game.run.printed = _ADDRESS.sub(lambda found: "x" * len(found[0]), game.run.printed)
        return game

    def _learn(self, game: TableRun) -> Question:
        after = cache(partial(self._run_once, game.seed, game.wanted))
        answers = list(dict.fromkeys(["y", "n", *game.to_try]))
        taken = [each for each in answers if not _is_refused(after, each, game)] or answers
        opening = _lines_with_a_name(game.run.printed)
        if not opening:
            return _before_the_game(after, game, taken)
        deals = [each for each in taken if _starts_a_round(after(each).followed, opening[0])]
        ends = [each for each in taken if after(each).waiting is None]
        draws = [each for each in taken if _shows_a_card_first(after(each).followed)]
        known = {each.kind for each in self.questions.values()}
        has_a_turn = QuestionKind.CARD in known
        if deals == taken and known & {QuestionKind.AGAIN, HOW_MANY}:  # a pause before the deal
            return Question(QuestionKind.OTHER, (*taken,))
        if deals or (has_a_turn and 0 < len(ends) < len(taken) and not {*draws} - {*ends}):
            going = deals or [each for each in taken if each not in ends]
            stopping = sorted((e for e in taken if e not in going), key=lambda e: e not in ends)
            offers_n = "n" in taken and re.search(r"\bn\b", game.run.printed[-30:])
            return Question(QuestionKind.AGAIN, (*going,), ("n",) if offers_n else (*stopping, "n"))
        # A question that offers y and n gets those, even if n gets us a card.
        offers_both = "y" in draws and re.search(r"\by */ *n\b", game.run.printed[-30:], re.I)
        if taken[:2] == ["y", "n"] and (offers_both or after("y").followed != after("n").followed):
            return Question(QuestionKind.CARD, ("y",), ("n",))
        if draws:
            passes = [each for each in taken if after(each).followed != after(draws[0]).followed]
            if passes or not has_a_turn:
                return Question(QuestionKind.CARD, (*draws,), (*passes, "n"))
        return Question(QuestionKind.OTHER, (*taken,))


def _before_the_game(
    after: Callable[[str], TableRun], game: TableRun, taken: Sequence[str]
) -> Question:
    """A name, how many rounds to play, or whether to start."""

    def goes_on(answer: str) -> bool:
        has_more = after(answer).waiting or NAME.search(after(answer).followed)
        return bool(has_more) and not _is_refused(after, answer, game)

    if not goes_on(OUR_NAME) and goes_on("2"):
        return Question(HOW_MANY, ())
    return Question(QuestionKind.OTHER, (next(filter(goes_on, [OUR_NAME, *taken]), OUR_NAME),))


def _is_refused(after: Callable[[str], TableRun], answer: str, game: TableRun) -> bool:
    """It shows no new move or card, and asks again: here, or wherever it does after nonsense."""
    tried, prompt = after(answer), game.run.printed[-100:]
    numbers = set(re.findall(r"\d+", tried.followed)) - set(re.findall(r"\d+", prompt))
    is_short = tried.followed.count("\n") < 4
    shows_nothing = is_short and not numbers and not NAME.search(tried.followed)
    nonsense = after(NONSENSE)
    is_like_nonsense = tried.waiting == nonsense.waiting and tried.followed == nonsense.followed
    asks_again = tried.waiting == game.waiting or (bool(tried.waiting) and is_like_nonsense)
    return shows_nothing and asks_again


def _lines_with_a_name(text: str) -> list[str]:
    return [line for line in text.splitlines() if len(NAME.findall(line)) == 1]


def _starts_a_round(text: str, opening: str) -> bool:
    """It opens as the first did, and gives the computers more than one card each."""
    lines = _lines_with_a_name(text)
    if len(lines) <= len(COMPUTERS) or NAME.findall(lines[0]) != NAME.findall(opening):
        return False
    return re.sub(r"\d+", "", lines[0]) == re.sub(r"\d+", "", opening)


def _shows_a_card_first(text: str) -> bool:
    ours = NAME.split(text)[0].strip().splitlines()[:2]
    return any(re.search(r"\b(10|\d)\b", line) for line in ours)
