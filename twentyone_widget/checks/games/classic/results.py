"""Who won a hand, by the program's own account: from its bankroll, or else from its words."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from twentyone_widget.checks.games.classic.driver import ClassicDriver
from twentyone_widget.checks.games.classic.hand_follower import DEALER
from twentyone_widget.checks.games.classic.played_game import Deal, PlayedGame
from twentyone_widget.checks.games.questions import QuestionKind

WIN, LOSS, TIE = Deal("10 10", "10 9"), Deal("10 9", "10 10"), Deal("10 9", "10 9")
DEALER_BUST, BUST = Deal("10 8", "10 6 10"), Deal("10 6 10", "10 8")
# Each outcome twice with no rank in common, so that what the two print alike is not the cards.
_PLAIN = {
    "win": (WIN, Deal("9 9", "9 8"), Deal("8 7 4", "7 10")),
    "lose": (LOSS, Deal("9 8", "9 9"), Deal("7 6 4", "8 10")),
    "push": (TIE, Deal("9 8", "9 8"), Deal("7 6 4", "7 10")),
}
_BUSTS = {"lose": (BUST, Deal("9 7 8", "9 9")), "win": (DEALER_BUST, Deal("9 9", "8 7 9"))}
_BOTH_DRAW = Deal("8 7 4", "10 4 6"), Deal("8 7 5", "10 4 5")  # and no one is bust
_ROUNDING = 2  # dollars, for a program that pays a part of the bet
_NUMBER = re.compile(r"(?:(?<![\w-])-[$£€]?)?\d+(?:,\d{3}\b)*(?:\.\d+)?")


def numbers_in(text: str) -> list[float]:
    return [float(re.sub(r"[$£€,]", "", each)) for each in _NUMBER.findall(text)]


@dataclass(frozen=True)
class Bankroll:
    """A printed number that is `start`, plus `pays` times the bet."""

    start: float
    pays: float
    line: str  # the one that it is on, without its numbers
    place: int  # among the numbers of that line


@dataclass(eq=False)
class Results:
    driver: ClassicDriver

    @cached_property
    def bets(self) -> list[int]:
        question = self.driver.asks_for(QuestionKind.BET)
        return list(map(int, question.yes)) if question else []

    @cached_property
    def start(self) -> float | None:
        return next((each.start for each in self._plain_bankrolls), None)

    @cached_property
    def takes_bets(self) -> bool:
        """A number that is asked for once, and moves nothing, may be how many hands to play."""
        asked = self.driver.play(TIE).asked
        return self.start is not None or any(e.kind is QuestionKind.BET and e.hand for e in asked)

    def pays(self, deal: Deal) -> float | None:
        """What a hand did to the bankroll, in bets."""
        if self.start is None or self.driver.play(deal).run.error:
            return None
        shown = self.last_shown(self.driver.play(deal).ending()) if self._has_one_line else None
        if shown is not None:
            return (shown - self.start) / self.bets[0]
        found = [each for each in self._movers(deal) if abs(each.start - self.start) < _ROUNDING]
        return found[-1].pays if found else None

    def last_shown(self, text: str) -> float | None:
        """The last bankroll in some text, on a line like one that a plain hand shows it on."""
        places = {each.line: each.place for each in self._plain_bankrolls}
        for line in reversed(text.splitlines()) if places else ():
            if _form(line) in places:
                return numbers_in(line)[places[_form(line)]]
        return None

    @cached_property
    def _has_one_line(self) -> bool:
        """For the bankroll, whatever the outcome. A hand need not then be played for two bets."""
        lines = {each.line for each in self._plain_bankrolls}
        return len(lines) == 1 and len({each.pays for each in self._plain_bankrolls}) > 1

    @cached_property
    def is_paid_by_outcome(self) -> bool:
        """Whether some win raises the bankroll, and some loss lowers it."""
        gains = any((self.pays(deal) or 0) > 0 for deal in (WIN, DEALER_BUST))
        return gains and any((self.pays(deal) or 0) < 0 for deal in (LOSS, BUST))

    @cached_property
    def are_shown(self) -> bool:
        """Whether a hand ends in any way that depends on who won it."""
        pays = {self.pays(deal) for deal in (WIN, LOSS, DEALER_BUST, BUST)}
        return len(pays - {None}) > 1 or any(self.signs.values())

    def outcome(self, deal: Deal, expected: str) -> str | None:
        """None if the run does not show it."""
        pays = self.pays(deal) if self.is_paid_by_outcome else None
        if pays is not None:
            return "win" if pays > 0 else "lose" if pays < 0 else "push"
        return self.said(self.driver.play(deal).ending(), expected)

    def said(self, ending: str, expected: str) -> str | None:
        """Return the outcome that these words announce.

        A partial match counts only if it is the expected outcome.
        """
        phrases = _phrases(ending)
        shares = {name: len(own & phrases) / len(own) for name, own in self.signs.items() if own}
        whole = [name for name, share in shares.items() if share == 1]
        if whole:
            return expected if expected in whole else whole[0] if len(whole) == 1 else None
        of_a_bust = self._signs_of_a_bust.get(expected)
        if of_a_bust and of_a_bust <= phrases:
            return expected
        share = shares.pop(expected, 0)
        return expected if share > 2 * max(shares.values(), default=0) else None

    @cached_property
    def signs(self) -> dict[str, set[tuple[str, str]]]:
        """For each outcome, the pairs of words that it always prints and the others never do."""
        said = {}
        for name, deals in _PLAIN.items():
            games = [each for each in map(self.driver.play, deals) if _is_plain(each)]
            said[name] = [_phrases(each.ending()) for each in games]
        if not said["win"] and not self.driver.play(DEALER_BUST).run.error:
            # This dealer never stands behind you, so the only win is when the dealer goes bust.
            said["win"] = [_phrases(self.driver.play(DEALER_BUST).ending())]
        if not said["win"] or not said["lose"]:
            return {}
        # If a bust dealer gets the words of our "loss", it is the lower total that wins.
        busts = [_phrases(self.driver.play(deal).ending()) for deal in (BUST, DEALER_BUST)]
        signs = set.intersection(*said["win"]) - set().union(*said["lose"])
        if signs and signs <= busts[0] and not signs <= busts[1]:
            said["win"], said["lose"] = said["lose"], said["win"]
        always = {name: set.intersection(*each) if each else set() for name, each in said.items()}
        ever = {name: set().union(*each) for name, each in said.items()}
        return {
            "win": always["win"] - ever["lose"],
            "lose": always["lose"] - ever["win"],
            "push": always["push"] - ever["win"] - ever["lose"],
        }

    @cached_property
    def _signs_of_a_bust(self) -> dict[str, set[tuple[str, str]]]:
        """A program may have words of its own for your bust, and for the dealer's."""
        signs = {}
        for name, deals in _BUSTS.items():
            games = list(map(self.driver.play, deals))
            if self.signs and not any(game.run.error for game in games):
                others = [*_BOTH_DRAW, WIN, LOSS, TIE, DEALER_BUST if name == "lose" else BUST]
                usual = [_phrases(self.driver.play(deal).run.printed) for deal in others]
                always = set.intersection(*(_phrases(game.ending()) for game in games))
                signs[name] = {pair for pair in always.difference(*usual) if pair[1] != "\n"}
        return signs

    @cached_property
    def _plain_bankrolls(self) -> list[Bankroll]:
        """The last number that moves with the bet, and is no multiple of it, in each plain hand."""
        found = []
        for deal in (WIN, LOSS, DEALER_BUST, BUST) if self.bets else ():
            movers = [each for each in self._movers(deal) if each.pays]
            found += [each for each in movers if abs(each.start) > _ROUNDING][-1:]
        return found

    def _movers(self, deal: Deal) -> list[Bankroll]:
        """Every number that the hand's ending prints, as the two bets show it to be made up."""
        high, low = self.bets
        endings = (self.driver.play(each).ending() for each in (deal, replace(deal, bet=low)))
        found = []
        for line, twin in zip(*map(str.splitlines, endings), strict=False):
            pairs = zip(numbers_in(line), numbers_in(twin), strict=False)
            for place, (one, other) in enumerate(pairs if _form(line) == _form(twin) else ()):
                pays = (one - other) / (high - low)
                found.append(Bankroll(round(one - pays * high, 2), pays, _form(line), place))
        return found


def _is_plain(game: PlayedGame) -> bool:
    """Whether both sides stood, and the dealer on two cards."""
    hand = game.hands[0]
    return not game.run.error and hand.stood and len(hand.held_by(DEALER)) == 2


def _form(line: str) -> str:
    return _NUMBER.sub("#", line)


def _phrases(text: str) -> set[tuple[str, str]]:
    """Each line, and each word with its neighbours, in any language. No number counts."""
    lines = [re.findall(r"[^\W\d]+|[^\w\s!.,]", line.lower()) for line in text.splitlines()]
    pairs = {pair for words in lines if words for pair in pairwise(["", *words, ""])}
    return pairs | {(" ".join(words), "\n") for words in lines if words}
