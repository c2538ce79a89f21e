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
from twentyone_widget.checks.games.runner import (
    MAX_QUESTIONS,
    STEPS_PER_HAND,
    TOO_MANY_QUESTIONS,
    CannotFollow,
    Runner,
)
from twentyone_widget.checks.games.table.log import NAME, YOU, Answer, Round, rounds_in
from twentyone_widget.student_code.running import Recording, Run, stop_guarded_call, waiting_frames
from twentyone_widget.table.rules import CARDS, COMPUTERS

ROUNDS_IN_A_GAME = 30
OUR_NAME = "Ada"
CHANCE_OF_TAKING = 0.55  # this makes us bust in about a third of the rounds
MAX_ANSWERS = 20 * ROUNDS_IN_A_GAME
_ADDRESS = re.compile(r"(?<= at 0x)[0-9a-fA-F]+")  # of a printed object, which no seed fixes
# "How many rounds?" It uses the kind BET, as the only number that this game may ask for.
HOW_MANY = QuestionKind.BET


# Lesson 08's first cards for some seeds: a round in which everyone is bust, two with equal totals,
# and one in which a bust player has the highest total.
_RARE_ROUNDS = {
    2: [10, 10, 10, 4, 4, 4, 8, 9, 10],
    3: [10, 10, 10, 9, 9, 8],
    4: [10, 10, 10, 9, 9, 9],
    5: [10, 10, 10, 4, 9, 8, 10],
}


def cards_for_round(seed: int) -> list[int]:
    """Return the cards that lesson 08's `play_round` gets. They are more than a round needs."""
    cards = _RARE_ROUNDS.get(seed, []) + Random(seed).choices(CARDS, k=12)
    return cards[:12] + [10] * 8


@dataclass
class TableRun:
    """One run of a table program, in which we answer at random, in a way that the seed fixes.

    The run stops at a question that is not known yet, unless it has an answer to try there.
    """

    seed: int
    known: dict[Place, Question]
    rounds_wanted: int = ROUNDS_IN_A_GAME
    trying: str | None = None  # the answer to try on the first unknown question
    answers: list[Answer] = field(default_factory=list)
    typed: list[str] = field(default_factory=list)  # the same answers, as we typed them
    waiting: Place | None = None  # the question at which we stopped the program
    to_try: list[str] = field(default_factory=list)  # likely answers for that question
    tried_at: int | None = None  # how much was printed when we typed `trying`
    run: Run = field(default_factory=Run)

    def __post_init__(self) -> None:
        self._random = Random(self.seed)

    def answer(self, printed: str) -> str:
        frames = waiting_frames()
        place = place_of(frames)
        question = self.known.get(place)
        if self.tried_at is None and question is None and self.trying is not None:
            self.tried_at = len(printed)
            return self.trying
        if self.tried_at is not None or question is None or self._has_had_enough(question):
            self.waiting = place
            self.to_try = answers_to_try(printed[-100:], frames)
            stop_guarded_call()
        is_yes = True
        if question.kind is QuestionKind.CARD:
            is_yes = self._random.random() < CHANCE_OF_TAKING
        elif question.kind is QuestionKind.AGAIN:
            rounds_played = 1 + sum(answer.kind is QuestionKind.AGAIN for answer in self.answers)
            is_yes = rounds_played < self.rounds_wanted
        self.answers.append(Answer(len(printed), question.kind, is_yes))
        if question.kind is HOW_MANY:
            self.typed.append(str(self.rounds_wanted))
        else:
            self.typed.append(question.yes[0] if is_yes else question.no[0])
        return self.typed[-1]

    def _has_had_enough(self, question: Question) -> bool:
        """Return whether to stop a program that plays on, whatever we answer."""
        declined = any(
            answer.kind is QuestionKind.AGAIN and not answer.is_yes for answer in self.answers[-20:]
        )
        return len(self.answers) > MAX_ANSWERS or (
            declined and question.kind is not QuestionKind.OTHER
        )

    def rounds(self) -> list[Round]:
        """Return the rounds in the log. The last may have been cut short by a crash, or by us."""
        rounds = rounds_in(self.run.printed, self.answers)
        for played in rounds:
            played.seed = self.seed
        if rounds:
            last = rounds[-1]
            was_asked_again = any(
                line.answer and line.answer.kind is QuestionKind.AGAIN for line in last.lines
            )
            last.error = self.run.error
            last.is_whole = was_asked_again or not (self.run.error or self.waiting)
        return rounds

    @property
    def followed(self) -> str:
        """Return what was printed after the answer that we tried."""
        return self.run.printed[self.tried_at :]


@dataclass(eq=False)
class TableDriver:
    """Plays one table program, and remembers what its questions are for.

    `main` is the `play` of a `WholeProgram`.
    """

    main: Callable[[int], None]
    has_our_seat: bool = True
    questions: dict[Place, Question] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.runner = Runner(self.main)
        self.seats = (*COMPUTERS, YOU) if self.has_our_seat else COMPUTERS

    def play(self, seed: int, rounds: int = ROUNDS_IN_A_GAME) -> TableRun:
        """Return a game. At each new question, we learn it and then start the game again."""
        while True:
            game = self._run_once(seed, rounds)
            if game.waiting is None or game.waiting in self.questions:
                return game
            if len(self.questions) >= MAX_QUESTIONS:
                raise CannotFollow(TOO_MANY_QUESTIONS)
            if game.run.printed != self._run_once(seed, rounds).run.printed:
                raise CannotFollow(
                    "Your program printed different cards on each run, "
                    "with the same seed for `random`."
                )
            self.questions[game.waiting] = self._learn(game)

    def watch(self, seed: int) -> Recording:
        """Return the recording of a game of one round."""
        game = TableRun(seed, self.questions, rounds_wanted=1)
        with self.runner.on_the_clock():
            return self.runner.record(seed, game.answer)

    def _run_once(self, seed: int, rounds: int, trying: str | None = None) -> TableRun:
        game = TableRun(seed, self.questions, rounds, trying)
        game.run = self.runner.run(seed, game.answer, 5 * STEPS_PER_HAND)
        game.run.printed = _ADDRESS.sub(lambda match: "x" * len(match[0]), game.run.printed)
        return game

    def _learn(self, game: TableRun) -> Question:
        """Return what the question at which the game stopped is for, by trying answers on it."""
        after = cache(partial(self._run_once, game.seed, game.rounds_wanted))
        answers = list(dict.fromkeys(["y", "n", *game.to_try]))
        accepted = [answer for answer in answers if not _is_refused(after, answer, game)] or answers
        lines_so_far = _lines_with_a_name(game.run.printed)
        if not lines_so_far:
            return _question_before_the_game(after, game, accepted)

        followed = {answer: after(answer).followed for answer in accepted}
        deals = [
            answer for answer in accepted if _starts_a_round(followed[answer], lines_so_far[0])
        ]
        ends = [answer for answer in accepted if after(answer).waiting is None]
        draws = [answer for answer in accepted if _shows_a_card_first(followed[answer])]
        known = {question.kind for question in self.questions.values()}
        knows_our_turn = QuestionKind.CARD in known
        prompt = game.run.printed[-30:]

        # If every answer deals, and another question already asks for rounds, this is a pause.
        if deals == accepted and known & {QuestionKind.AGAIN, HOW_MANY}:
            return Question(QuestionKind.OTHER, tuple(accepted))

        # It is "Play again?" if an answer deals, or if only some answers end the program.
        is_a_way_to_quit = 0 < len(ends) < len(accepted) and set(draws) <= set(ends)
        if deals or (knows_our_turn and is_a_way_to_quit):
            yes = deals or [answer for answer in accepted if answer not in ends]
            if "n" in accepted and re.search(r"\bn\b", prompt):
                return Question(QuestionKind.AGAIN, tuple(yes), ("n",))
            no = [answer for answer in accepted if answer not in yes]
            no.sort(key=lambda answer: answer not in ends)
            return Question(QuestionKind.AGAIN, tuple(yes), (*no, "n"))

        # A question that offers y and n gets those, even if it is n that gets us a card.
        offers_y_or_n = "y" in draws and re.search(r"\by */ *n\b", prompt, re.I)
        if accepted[:2] == ["y", "n"] and (offers_y_or_n or followed["y"] != followed["n"]):
            return Question(QuestionKind.CARD, ("y",), ("n",))
        if draws:
            passes = [answer for answer in accepted if followed[answer] != followed[draws[0]]]
            if passes or not knows_our_turn:
                return Question(QuestionKind.CARD, tuple(draws), (*passes, "n"))
        return Question(QuestionKind.OTHER, tuple(accepted))


def _question_before_the_game(
    after: Callable[[str], TableRun], game: TableRun, accepted: Sequence[str]
) -> Question:
    """Return a question that comes before any card, such as a name or how many rounds."""

    def goes_on(answer: str) -> bool:
        has_more = after(answer).waiting or NAME.search(after(answer).followed)
        return bool(has_more) and not _is_refused(after, answer, game)

    if not goes_on(OUR_NAME) and goes_on("2"):
        return Question(HOW_MANY, ())
    return Question(QuestionKind.OTHER, (next(filter(goes_on, [OUR_NAME, *accepted]), OUR_NAME),))


def _is_refused(after: Callable[[str], TableRun], answer: str, game: TableRun) -> bool:
    """Return whether the program refuses this answer, as with "Please type y or n".

    It then shows no new move or card, and asks again: in the same place, or wherever it asks after
    nonsense.
    """
    tried = after(answer)
    prompt = game.run.printed[-100:]
    numbers = set(re.findall(r"\d+", tried.followed)) - set(re.findall(r"\d+", prompt))
    is_short = tried.followed.count("\n") < 4
    shows_nothing = is_short and not numbers and not NAME.search(tried.followed)
    nonsense = after(NONSENSE)
    is_like_nonsense = tried.waiting == nonsense.waiting and tried.followed == nonsense.followed
    asks_again = tried.waiting == game.waiting or (bool(tried.waiting) and is_like_nonsense)
    return shows_nothing and asks_again


def _lines_with_a_name(text: str) -> list[str]:
    return [line for line in text.splitlines() if len(NAME.findall(line)) == 1]


def _starts_a_round(text: str, first_line: str) -> bool:
    """Return whether the text starts like the first round, and has more moves than one lap."""
    lines = _lines_with_a_name(text)
    if len(lines) <= len(COMPUTERS) or NAME.findall(lines[0]) != NAME.findall(first_line):
        return False
    return re.sub(r"\d+", "", lines[0]) == re.sub(r"\d+", "", first_line)


def _shows_a_card_first(text: str) -> bool:
    """Return whether a card's number comes before any computer's name, so the card is ours."""
    first_lines = NAME.split(text)[0].strip().splitlines()[:2]
    return any(re.search(r"\b(10|\d)\b", line) for line in first_lines)
