"""What a program's question is for, learnt by trying answers and seeing what follows."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import chain
from types import FrameType

Place = tuple[tuple[str, int, int], ...]  # each waiting call's file, def and instruction

NONSENSE = "zzz"
USUAL = ("y", "n", "h", "s", "yes", "no", "hit", "stand", "stay", "1", "2", "0", "Y", "N", "")
NO = ("n", "no")
CHIPS = "500"  # where any answer will do. It may be a name, or the money to start with
MOST_TRIED = 30  # answers, for one question
SHORT_WORD = 6
DEALT = 4  # cards
# Two bets, so that what moves with the bet shows. A program may have a least or a largest bet.
BETS = ((38, 26), (40, 30), (70, 60), (7, 3))


class QuestionKind(Enum):
    BET = auto()
    CARD = auto()
    AGAIN = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Question:
    kind: QuestionKind
    yes: tuple[str, ...]  # what takes a card or goes on, best first, or else the two bets
    no: tuple[str, ...] = ()  # what stands, or might end the game


@dataclass(frozen=True)
class WhatFollowed:
    """What came between some answers and the next question."""

    cards: int  # for the same hand
    deals: bool  # whether it dealt a new one
    next: Place | None  # None if the program ended
    crash: str  # the error and its line, or ""
    printed: str = field(compare=False)


def place_of(frames: Iterable[FrameType]) -> Place:
    """Given innermost first. A function that calls itself to go round again is in one place."""
    place: list[tuple[str, int, int]] = []
    for frame in reversed(list(frames)):
        function = frame.f_code.co_filename, frame.f_code.co_firstlineno
        if frame.f_code.co_name.startswith("<"):  # a script may start on the line of its first def
            function = frame.f_code.co_filename, -len(place)
        earlier = [each[:2] for each in place]
        if function in earlier:
            del place[earlier.index(function) :]
        place.append((*function, frame.f_lasti))
    return tuple(place)


def answers_to_try(prompt: str, frames: Iterable[FrameType]) -> list[str]:
    """Likeliest first: a word that the question offers, and that its code also holds."""
    constants = [each for frame in frames for each in _flat(frame.f_code.co_consts)]
    held = [each for each in map(str, constants) if re.fullmatch(r"\w{1,12}", each)]
    words = re.findall(r"\w+", prompt) + re.findall(r"\w+", re.sub(r"[][()]", "", prompt))
    offered = [word.lower() for word in words]
    named = [each for each in USUAL if each in offered]
    offered += [word[0] for word in offered]
    both = [each for word in offered for each in held if each.lower() == word]
    likely = [*both, *named, *(each for word in USUAL for each in held if each.lower() == word)]
    short = [each for each in held if len(each) <= SHORT_WORD][:SHORT_WORD]
    return list(dict.fromkeys([*likely, *USUAL, *short, *words[::-1], *held]))[:MOST_TRIED]


def _flat(constants: Collection[object]) -> list[object]:
    found: list[object] = []
    for each in constants:
        if isinstance(each, tuple | frozenset):
            found += sorted(each, key=str)
        elif type(each) in (str, int):
            found.append(each)
    return found


@dataclass
class Trial:
    """A question that has just been met, and a way to try answers on it."""

    place: Place
    answers: list[str]
    after: Callable[..., WhatFollowed]
    known: Mapping[Place, Question]
    has_cards: bool
    has_bet: bool  # for this hand, or else the time for one is past
    is_players_turn: bool
    is_quiet: bool  # whether the hand is one in which a card for the player stands out

    def question(self) -> Question:
        return self._as_a_card() or self._as_a_bet() or self._as_another()

    def _as_a_card(self) -> Question | None:
        """One answer draws one card. Another does something else, and is not merely refused."""
        if not self.has_cards:
            return None
        for known in self.known.values():
            if known.kind is QuestionKind.CARD and self._takes(known.yes[0], known.no[0]):
                return known
        if not self.is_quiet:
            return None
        hit = self._best(lambda each: self.after(each).cards == 1, self._can_be_repeated)
        if hit is None:
            return None
        stand = self._best(lambda each: self._stands(each, hit), self._plainly_stands)
        return None if stand is None else Question(QuestionKind.CARD, (hit,), (stand,))

    def _best(self, will_do: Callable[[str], bool], is_ideal: Callable[[str], bool]) -> str | None:
        ideal = (each for each in self.answers if will_do(each) and is_ideal(each))
        return next(chain(ideal, filter(will_do, self.answers)), None)

    def _can_be_repeated(self, answer: str) -> bool:
        return self.after(answer, answer).cards > 1

    def _plainly_stands(self, answer: str) -> bool:
        """An answer that ends the program may be the way to quit."""
        return self.after(answer).next is not None and not self.after(answer).cards

    def _takes(self, hit: str, stand: str) -> bool:
        one, other = self.after(hit), self.after(stand)
        is_asked_again = other.next == self.place or self._leads_to(stand, QuestionKind.CARD)
        differ = one != other or one.printed != other.printed
        is_a_deal = self.is_quiet and one.cards >= DEALT
        draws = one.cards > 0 and not is_a_deal
        return draws and differ and not (is_asked_again and not other.deals)

    def _stands(self, answer: str, hit: str) -> bool:
        followed = self.after(answer)
        wants_a_number = hit.isdigit() and not answer.isdigit() and self.after(NONSENSE).crash
        if followed == self.after(hit) or (followed.crash and wants_a_number):
            return False
        if followed.deals or followed.cards or followed.next is None:
            return True
        return followed.next != self.place and self.after(answer, hit).cards != 1

    def _as_a_bet(self) -> Question | None:
        """It takes numbers only, and opens a hand."""
        bets = [tuple(map(str, pair)) for pair in BETS]
        taken = (pair for pair in bets if self._takes_both(*pair))
        pair = next(taken, None)
        if pair is None:
            return None
        if not self._draws(pair[0]):
            pair = next((each for each in taken if self._draws(each[0])), pair)
        followed = self.after(pair[0])
        if self.has_bet and not followed.deals and followed.cards < 2:
            return None
        return Question(QuestionKind.BET, pair, ("0", *self.answers))

    def _takes_both(self, one: str, other: str) -> bool:
        followed = self.after(one)
        goes_on = self._goes_on(one) or self._draws(one) or bool(followed.crash)
        return goes_on and followed != self.after(NONSENSE) and followed == self.after(other)

    def _as_another(self) -> Question:
        """In a hand, decline what is offered. Between hands, go on to the next."""
        declining_first = sorted(self.answers, key=lambda each: each.lower() not in NO)
        one_of_each = {self.after(each): each for each in reversed(declining_first)}
        choices = [each for each in declining_first if each in one_of_each.values()]
        going = sorted(filter(self._goes_on, choices), key=self._rank)
        going = going or sorted(choices, key=lambda each: bool(self.after(each).crash))
        others = tuple(each for each in choices if each != going[0])
        if not others and not self.has_cards:
            return Question(QuestionKind.OTHER, (CHIPS, *going))
        ends = any(self.after(each).next is None for each in others)
        deals = self._starts_a_hand(going[0]) or (ends and self.after(going[0]).cards > 1)
        is_again = self.has_cards and bool(others) and deals and self.is_quiet
        return Question(
            QuestionKind.AGAIN if is_again else QuestionKind.OTHER, tuple(going), others
        )

    def _rank(self, answer: str) -> tuple[bool, int]:
        if self.is_players_turn:
            return self._starts_a_hand(answer), self.after(answer).cards
        return not self._starts_a_hand(answer), 0

    def _draws(self, answer: str) -> bool:
        return self.after(answer).deals or self.after(answer).cards > 0

    def _goes_on(self, answer: str) -> bool:
        followed = self.after(answer)
        return followed.next is not None and (followed.next != self.place or self._draws(answer))

    def _starts_a_hand(self, answer: str) -> bool:
        deals = self.after(answer).deals or (not self.has_cards and self._draws(answer))
        return deals or self._leads_to(answer, QuestionKind.BET)

    def _leads_to(self, answer: str, kind: QuestionKind) -> bool:
        question = self.known.get(self.after(answer).next or ())
        return question is not None and question.kind is kind
