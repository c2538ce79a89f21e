"""Reading a round of the table game, in any words, by seeing what each card changes."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Any

from twentyone_widget.checks.functions import SUPPLIED
from twentyone_widget.checks.games.conversation import SEED
from twentyone_widget.checks.games.runner import STEPS
from twentyone_widget.student_code.reading import variables_of
from twentyone_widget.student_code.running import Guard, Recording, Run, afresh, record
from twentyone_widget.table.rules import COMPUTERS

SPARE_TENS = 6  # after each round's own cards, for a program that takes too many
DEALT = 2 * len(COMPUTERS)
NAME = re.compile(rf"\b(?:{'|'.join(COMPUTERS)})\b", re.I)


def form_of(text: str) -> str:
    """With @ for each name, and # for each number."""
    return re.sub(r"\d+", "#", NAME.sub("@", text))


@dataclass(frozen=True)
class Take:
    name: str
    card: int
    place: int  # in the list of cards
    line: int  # of the printed lines, from 0
    is_shown: bool = True


@dataclass(frozen=True)
class Sentence:
    """A part of a line that names a player."""

    name: str  # the first that it names
    form: str
    line: int


@dataclass(eq=False)
class Round:
    function: Callable[..., Any]
    text: str  # its cards, such as "10 10 10 8 9 10"

    @cached_property
    def cards(self) -> list[int]:
        """The same from both ends, so that taking from the wrong one spoils nothing else."""
        cards = list(map(int, self.text.split()))
        return [*cards, *[10] * SPARE_TENS, *reversed(cards)]

    @cached_property
    def run(self) -> Run:
        return self._run(self.cards)

    @cached_property
    def lines(self) -> list[str]:
        return self.run.printed.splitlines()

    def watch(self) -> Recording:
        with afresh(variables_of(self.function), SEED):
            return record(self.function, list(self.cards), also=SUPPLIED, steps=STEPS)

    @cached_property
    def takes(self) -> list[Take]:
        """From whichever end of the list it takes them."""
        places = range(len(self.cards))
        return self._takes_along(places) or self._takes_along(places[::-1])

    def held_by(self, name: str) -> list[int]:
        return [take.card for take in self.takes if take.name == name]

    @property
    def totals(self) -> list[int]:
        return [sum(self.held_by(name)) for name in COMPUTERS]

    @property
    def last_take(self) -> int:
        return max((take.line for take in self.takes), default=-1)

    @cached_property
    def sentences(self) -> list[Sentence]:
        """Those after the deal, but for the lines on which a card is taken."""
        taken = {take.line for take in self.takes}
        first = max((take.line for take in self.takes[:DEALT]), default=0)
        found = []
        for number, line in enumerate(self.lines):
            for part in (
                re.split(r"[.!;]\s", line) if number > first and number not in taken else ()
            ):
                if name := NAME.search(part):
                    found.append(Sentence(name[0].title(), form_of(part).strip(" .!"), number))
        return found

    def named_in(self, forms: set[str]) -> Counter[str]:
        return Counter(each.name for each in self.sentences if each.form in forms)

    def _takes_along(self, places: Sequence[int]) -> list[Take]:
        takes: list[Take] = []
        for place in places:
            take = self._take_of(place, takes)
            if take is None and (len(takes) >= DEALT or places.index(place) >= DEALT):
                break
            takes += [take] if take else []
        return takes

    def _take_of(self, place: int, earlier: list[Take]) -> Take | None:
        """A card belongs to whoever is named where the print first differs if it is changed."""
        card = self.cards[place]
        other = card - 1 if card > 1 else card + 1
        changed = self._run([*self.cards[:place], other, *self.cards[place + 1 :]]).printed
        pairs = enumerate(zip_longest(self.lines, changed.splitlines(), fillvalue=""))
        for number, (line, twin) in pairs:
            if line == twin:
                continue
            at = next(n for n, (a, b) in enumerate(zip_longest(line, twin)) if a != b)
            shows_it = str(card) in re.findall(r"\d+", line) and len({*NAME.findall(line)}) < 2
            if not shows_it and len(earlier) < len(COMPUTERS):  # a hidden card may be left unsaid
                return Take(COMPUTERS[len(earlier)], card, place, 0, is_shown=False)
            before = "\n".join([*self.lines[:number], line[:at]])
            names = NAME.findall(line[:at])[-1:] or NAME.findall(line) or NAME.findall(before)[-1:]
            return Take(names[0].title(), card, place, number) if names else None
        return None

    def _run(self, cards: list[int]) -> Run:
        with afresh(variables_of(self.function), SEED), Guard(self.function, steps=STEPS) as guard:
            return guard.run(list(cards), answers=lambda _: "")
