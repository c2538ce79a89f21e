"""Learning what a program's question is for, by trying answers and seeing what follows.

We cannot rely on a question's words: "Hit?", "Another card? [y/n]" and "Otra? (s/n)" all mean the
same. So we know a question by its *place* in the code, and run the game again with each likely
answer. If "s" draws one card and "n" does not, then the question offers a card.

Start at `QuestionLearner.learn`, which is for the classic game. The table game has a learner of
its own in `table/driver.py`, and shares the rest of this module.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import chain
from types import FrameType

# Where a program is: for each running call, its file, the line of its def, and its instruction.
Place = tuple[tuple[str, int, int], ...]

NONSENSE = "zzz"  # shows what a program does with an answer that it does not expect
USUAL_ANSWERS = (
    "y",
    "n",
    "h",
    "s",
    "yes",
    "no",
    "hit",
    "stand",
    "stay",
    "1",
    "2",
    "0",
    "Y",
    "N",
    "",
)
# What we type before the game if any answer will do. It works as a name too.
STARTING_MONEY = "500"
MAX_TRIED = 30  # answers, for one question
SHORT_WORD = 6  # letters
MAX_SHORT_WORDS = 6
CARDS_IN_A_DEAL = 4
# We play with two bets, to see which printed numbers depend on the bet. There are several pairs,
# because a program may have a smallest or a largest bet.
BETS = ((38, 26), (40, 30), (70, 60), (7, 3))


class QuestionKind(Enum):
    BET = auto()
    CARD = auto()
    AGAIN = auto()  # such as "Play again?"
    OTHER = auto()  # such as a name, or a pause


@dataclass(frozen=True)
class Question:
    """What a question is for, and how to answer it. The best answers come first."""

    kind: QuestionKind
    yes: tuple[str, ...]  # the answers that take a card or go on. For a BET, the two bets
    no: tuple[str, ...] = ()  # the answers that stand, or that might end the game


@dataclass(frozen=True)
class WhatFollowed:
    """What a program did after some answers, up to its next question.

    Two of these are equal if the program did the same things, even if it printed other words.
    """

    cards: int  # how many more were drawn for the same hand
    deals: bool  # whether a new hand was dealt
    next_place: Place | None  # of the next question, or None if the program ended
    crash: str  # the error and its line, or ""
    printed: str = field(compare=False)


def place_of(frames: Iterable[FrameType]) -> Place:
    """Return where a program is, from its running frames, which come innermost first.

    The whole stack counts, because one helper such as `ask(prompt)` may ask several questions.
    But a function may call itself to ask again, and that is still the same question. So the stack
    main, ask_bet, ask_bet is the same place as main, ask_bet.
    """
    place: list[tuple[str, int, int]] = []
    for frame in reversed(list(frames)):
        function = frame.f_code.co_filename, frame.f_code.co_firstlineno
        # `<module>` may start on the same line as its first def, so it needs another number.
        if frame.f_code.co_name.startswith("<"):
            function = frame.f_code.co_filename, -len(place)
        callers = [call[:2] for call in place]
        if function in callers:
            del place[callers.index(function) :]
        place.append((*function, frame.f_lasti))
    return tuple(place)


def answers_to_try(prompt: str, frames: Iterable[FrameType]) -> list[str]:
    """Return the answers that a question might want, with the likeliest first.

    The likeliest is a word or a first letter that is both in the prompt and in the code. For
    "(H)it or (S)tand?" and the code `answer == "h"`, that is "h".
    """
    constants = [str(constant) for frame in frames for constant in _constants_in(frame)]
    in_code = [constant for constant in constants if re.fullmatch(r"\w{1,12}", constant)]
    without_brackets = re.sub(r"[][()]", "", prompt)
    words = re.findall(r"\w+", prompt) + re.findall(r"\w+", without_brackets)
    offered = [word.lower() for word in words]
    initials = [word[0] for word in offered]

    def as_in_the_code(wanted: Iterable[str]) -> list[str]:
        return [constant for word in wanted for constant in in_code if constant.lower() == word]

    answers = [
        *as_in_the_code(offered + initials),
        *(answer for answer in USUAL_ANSWERS if answer in offered),
        *as_in_the_code(USUAL_ANSWERS),
        *USUAL_ANSWERS,
        *[constant for constant in in_code if len(constant) <= SHORT_WORD][:MAX_SHORT_WORDS],
        *reversed(words),
        *in_code,
    ]
    return list(dict.fromkeys(answers))[:MAX_TRIED]


def _constants_in(frame: FrameType) -> Iterator[object]:
    """Yield the strings and ints in a function's code, also those in a tuple like ("y", "yes")."""
    for constant in frame.f_code.co_consts:
        if isinstance(constant, tuple | frozenset):
            yield from sorted(constant, key=str)
        elif type(constant) in (str, int):
            yield constant


@dataclass
class QuestionLearner:
    """Finds out what a new question of a classic program is for."""

    place: Place
    answers: list[str]  # to try, with the likeliest first
    # `after("y", "n")` plays the same game again, with those two answers from this question on.
    after: Callable[..., WhatFollowed]
    known: Mapping[Place, Question]
    has_cards: bool  # whether this hand has any yet
    is_past_the_bet: bool  # whether this hand has its bet, or the player's turn has started
    is_before_the_turn: bool  # whether cards are out, and the player was not offered one yet
    # Whether the dealer will stand, so that any single card that is drawn must be the player's.
    is_quiet: bool

    def learn(self) -> Question:
        return self._as_card_offer() or self._as_bet() or self._as_other_question()

    def _as_card_offer(self) -> Question | None:
        """Return the question as an offer of a card, or None if it is not one.

        One answer must draw exactly one card, and another must end the player's turn.
        """
        if not self.has_cards:
            return None
        # A program often offers a card in two places, and both want the same answers.
        for known in self.known.values():
            if known.kind is QuestionKind.CARD and self._accepts(known.yes[0], known.no[0]):
                return known
        if not self.is_quiet:
            return None
        hit = self._best(lambda answer: self.after(answer).cards == 1, self._draws_twice)
        if hit is None:
            return None
        stand = self._best(lambda answer: self._stands(answer, hit), self._plainly_stands)
        return None if stand is None else Question(QuestionKind.CARD, (hit,), (stand,))

    def _best(self, works: Callable[[str], bool], is_ideal: Callable[[str], bool]) -> str | None:
        """Return the first answer that works and is ideal, or else the first that works."""
        ideal = filter(is_ideal, filter(works, self.answers))
        return next(chain(ideal, filter(works, self.answers)), None)

    def _draws_twice(self, answer: str) -> bool:
        """Return whether the answer can be repeated. "Double" draws one card too, but only once."""
        return self.after(answer, answer).cards > 1

    def _plainly_stands(self, answer: str) -> bool:
        """Return whether the game goes on with no card. An answer that ends it may mean "quit"."""
        return self.after(answer).next_place is not None and not self.after(answer).cards

    def _accepts(self, hit: str, stand: str) -> bool:
        """Return whether these two answers, from another question, hit and stand here too."""
        on_hit, on_stand = self.after(hit), self.after(stand)
        asks_again = on_stand.next_place == self.place or self._leads_to(stand, QuestionKind.CARD)
        is_stand_refused = asks_again and not on_stand.deals
        differ = on_hit != on_stand or on_hit.printed != on_stand.printed
        is_a_deal = self.is_quiet and on_hit.cards >= CARDS_IN_A_DEAL
        return on_hit.cards > 0 and not is_a_deal and differ and not is_stand_refused

    def _stands(self, answer: str, hit: str) -> bool:
        """Return whether the answer ends the player's turn, and is not merely refused."""
        followed = self.after(answer)
        wants_a_number = hit.isdigit() and not answer.isdigit() and self.after(NONSENSE).crash
        if followed == self.after(hit) or (followed.crash and wants_a_number):
            return False
        if followed.deals or followed.cards or followed.next_place is None:
            return True
        # After "Please type y or n", a hit would still draw a card.
        return followed.next_place != self.place and self.after(answer, hit).cards != 1

    def _as_bet(self) -> Question | None:
        """Return the question as the bet, or None if it is not the bet.

        A bet takes only numbers, and opens a hand. We prefer a pair of bets that leads to cards.
        """
        pairs = [tuple(map(str, pair)) for pair in BETS]
        accepted = (pair for pair in pairs if self._accepts_bets(*pair))
        bets = next(accepted, None)
        if bets is None:
            return None
        if not self._draws(bets[0]):
            bets = next((pair for pair in accepted if self._draws(pair[0])), bets)
        followed = self.after(bets[0])
        if self.is_past_the_bet and not followed.deals and followed.cards < 2:
            return None
        return Question(QuestionKind.BET, bets, ("0", *self.answers))

    def _accepts_bets(self, high: str, low: str) -> bool:
        """Return whether both numbers do the same thing, and nonsense does something else."""
        followed = self.after(high)
        is_taken = self._goes_on(high) or self._draws(high) or bool(followed.crash)
        return is_taken and followed != self.after(NONSENSE) and followed == self.after(low)

    def _as_other_question(self) -> Question:
        """Return the question as "Play again?", or as one that we only need to get past.

        In a hand, we decline what is offered, such as insurance. Between hands, we go on.
        """
        no_first = sorted(self.answers, key=lambda answer: answer.lower() not in ("n", "no"))
        # Of the answers that do the same thing, keep only the first.
        by_effect = {self.after(answer): answer for answer in reversed(no_first)}
        choices = [answer for answer in no_first if answer in by_effect.values()]
        going_on = sorted(filter(self._goes_on, choices), key=self._preference)
        if not going_on:
            going_on = sorted(choices, key=lambda answer: bool(self.after(answer).crash))
        best = going_on[0]
        others = tuple(answer for answer in choices if answer != best)
        if not others and not self.has_cards:
            return Question(QuestionKind.OTHER, (STARTING_MONEY, *going_on))

        can_end = any(self.after(answer).next_place is None for answer in others)
        deals = self._starts_a_hand(best) or (can_end and self.after(best).cards > 1)
        is_play_again = self.has_cards and others and deals and self.is_quiet
        kind = QuestionKind.AGAIN if is_play_again else QuestionKind.OTHER
        return Question(kind, tuple(going_on), others)

    def _preference(self, answer: str) -> tuple[bool, int]:
        """Return a sort key, with the best answer lowest.

        Before the player's turn, the best answer stays in this hand and draws the fewest cards.
        At any other time, the best answer starts a hand.
        """
        if self.is_before_the_turn:
            return self._starts_a_hand(answer), self.after(answer).cards
        return not self._starts_a_hand(answer), 0

    def _draws(self, answer: str) -> bool:
        return self.after(answer).deals or self.after(answer).cards > 0

    def _goes_on(self, answer: str) -> bool:
        """Return whether the game moves on: the program does not end, or only ask again."""
        next_place = self.after(answer).next_place
        return next_place is not None and (next_place != self.place or self._draws(answer))

    def _starts_a_hand(self, answer: str) -> bool:
        deals = self.after(answer).deals or (not self.has_cards and self._draws(answer))
        return deals or self._leads_to(answer, QuestionKind.BET)

    def _leads_to(self, answer: str, kind: QuestionKind) -> bool:
        question = self.known.get(self.after(answer).next_place or ())
        return question is not None and question.kind is kind
