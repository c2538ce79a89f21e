"""Reading who won a hand, by the program's own account: from its bankroll, or else from its words.

To find the bankroll, we play the same hand with two bets. If a win prints 138 after a bet of 38,
and 126 after a bet of 26, then that number is 100 plus 1 times the bet. So it is the bankroll, it
starts at 100, and this hand pays 1.

To find the words, we play a few plain wins, losses and ties. Words that every win prints, and no
loss does, are the *signs* of a win. This works in any language.
"""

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
# The hands for one outcome have no rank that is in all of them, so a card's name is never a sign.
_PLAIN_DEALS = {
    "win": (WIN, Deal("9 9", "9 8"), Deal("8 7 4", "7 10")),
    "lose": (LOSS, Deal("9 8", "9 9"), Deal("7 6 4", "8 10")),
    "push": (TIE, Deal("9 8", "9 8"), Deal("7 6 4", "7 10")),
}
_BUSTS = {"lose": (BUST, Deal("9 7 8", "9 9")), "win": (DEALER_BUST, Deal("9 9", "8 7 9"))}
_BOTH_DRAW = Deal("8 7 4", "10 4 6"), Deal("8 7 5", "10 4 5")  # and no one is bust
_ROUNDING = 2  # dollars, for a program that pays a part of the bet
# A number such as 1,250.50 or -$5. The dash in a word such as "hand-2" is no minus sign.
_NUMBER = re.compile(r"(?:(?<![\w-])-[$£€]?)?\d+(?:,\d{3}\b)*(?:\.\d+)?")

Phrase = tuple[str, str]  # two words in a row, or a whole line and "\n". See `_phrases`


def numbers_in(text: str) -> list[float]:
    return [float(re.sub(r"[$£€,]", "", number)) for number in _NUMBER.findall(text)]


@dataclass(frozen=True)
class PrintedNumber:
    """A printed number that is `start`, plus `pays` times the bet."""

    start: float
    pays: float
    line: str  # the line that it is on, with # for each number
    place: int  # among the numbers of that line


@dataclass(eq=False)
class ResultReader:
    """Reads the bankroll and the outcome from what one program prints."""

    driver: ClassicDriver

    @cached_property
    def bets(self) -> list[int]:
        """Return the two bets that the program accepts, or an empty list if it asks for none."""
        question = self.driver.asks_for(QuestionKind.BET)
        return list(map(int, question.yes)) if question else []

    @cached_property
    def start(self) -> float | None:
        """Return the bankroll at the start of a game, or None if we found no bankroll."""
        return self._plain_bankrolls[0].start if self._plain_bankrolls else None

    @cached_property
    def takes_bets(self) -> bool:
        """Return whether the number that it asks for is really a bet.

        A number that is asked for only once, and changes no bankroll, may be how many hands to
        play.
        """
        asked = self.driver.play(TIE).prompts
        asks_again = any(prompt.kind is QuestionKind.BET and prompt.hand for prompt in asked)
        return self.start is not None or asks_again

    def pays(self, deal: Deal) -> float | None:
        """Return what a hand did to the bankroll, in bets, or None if that is not shown."""
        if self.start is None or self.driver.play(deal).run.error:
            return None
        if self._has_one_bankroll_line:  # then the hand need not be played with a second bet
            shown = self.last_shown(self.driver.play(deal).ending())
            if shown is not None:
                return (shown - self.start) / self.bets[0]
        for number in reversed(self._numbers_in_the_ending(deal)):
            if abs(number.start - self.start) < _ROUNDING:
                return number.pays
        return None

    def last_shown(self, text: str) -> float | None:
        """Return the last bankroll in the text, from a line that shows it in a plain hand too."""
        places = {bankroll.line: bankroll.place for bankroll in self._plain_bankrolls}
        for line in reversed(text.splitlines()) if places else ():
            place = places.get(_without_numbers(line))
            if place is not None:
                return numbers_in(line)[place]
        return None

    @cached_property
    def _has_one_bankroll_line(self) -> bool:
        """Return whether the bankroll is shown in the same words after a win and after a loss."""
        lines = {bankroll.line for bankroll in self._plain_bankrolls}
        return len(lines) == 1 and len({bankroll.pays for bankroll in self._plain_bankrolls}) > 1

    @cached_property
    def is_paid_by_outcome(self) -> bool:
        """Return whether some win raises the bankroll, and some loss lowers it."""
        gains = any((self.pays(deal) or 0) > 0 for deal in (WIN, DEALER_BUST))
        return gains and any((self.pays(deal) or 0) < 0 for deal in (LOSS, BUST))

    @cached_property
    def are_shown(self) -> bool:
        """Return whether the end of a hand depends in any way on who won it."""
        pays = {self.pays(deal) for deal in (WIN, LOSS, DEALER_BUST, BUST)}
        return len(pays - {None}) > 1 or any(self.signs.values())

    def outcome(self, deal: Deal, expected: str) -> str | None:
        """Return "win", "lose" or "push" as the program has it, or None if it does not show."""
        pays = self.pays(deal) if self.is_paid_by_outcome else None
        if pays is None:
            return self.said(self.driver.play(deal).ending(), expected)
        if pays > 0:
            return "win"
        return "lose" if pays < 0 else "push"

    def said(self, ending: str, expected: str) -> str | None:
        """Return the outcome that these words announce, or None if that is not clear.

        We need more evidence to accuse a program than to agree with it. An outcome that is not
        the expected one needs all of its signs. For the expected one, some are enough, so that
        "You win with an ace!" still counts as "You win!".
        """
        phrases = _phrases(ending)
        shares = {
            outcome: len(signs & phrases) / len(signs)
            for outcome, signs in self.signs.items()
            if signs
        }
        complete = [outcome for outcome, share in shares.items() if share == 1]
        if expected in complete:
            return expected
        if complete:
            return complete[0] if len(complete) == 1 else None
        signs_of_a_bust = self._signs_of_a_bust.get(expected)
        if signs_of_a_bust and signs_of_a_bust <= phrases:
            return expected
        expected_share = shares.pop(expected, 0)
        return expected if expected_share > 2 * max(shares.values(), default=0) else None

    @cached_property
    def signs(self) -> dict[str, set[Phrase]]:
        """Return, for each outcome, the phrases that it always prints and the others never do.

        A tie does not take a sign away from a win or a loss, as a program may treat it as either.
        """
        endings = {}
        for outcome, deals in _PLAIN_DEALS.items():
            games = list(filter(_is_plain, map(self.driver.play, deals)))
            endings[outcome] = [_phrases(game.ending()) for game in games]
        wins, losses, ties = endings.values()
        if not wins and not self.driver.play(DEALER_BUST).run.error:
            # This dealer never stands behind you, so the only win is when the dealer goes bust.
            wins = [_phrases(self.driver.play(DEALER_BUST).ending())]
        if not wins or not losses:
            return {}

        # A program may let the lower total win. What we took for the words of a win then come
        # when the player is bust, and not when the dealer is.
        on_bust = _phrases(self.driver.play(BUST).ending())
        on_dealer_bust = _phrases(self.driver.play(DEALER_BUST).ending())
        of_a_win = _only_in(wins, losses)
        if of_a_win and of_a_win <= on_bust and not of_a_win <= on_dealer_bust:
            wins, losses = losses, wins
        return {
            "win": _only_in(wins, losses),
            "lose": _only_in(losses, wins),
            "push": _only_in(ties, wins + losses),
        }

    @cached_property
    def _signs_of_a_bust(self) -> dict[str, set[Phrase]]:
        """Return the words that are special to your bust ("lose") and to the dealer's ("win")."""
        signs = {}
        for outcome, deals in _BUSTS.items():
            games = list(map(self.driver.play, deals))
            if self.signs and not any(game.run.error for game in games):
                others = [*_BOTH_DRAW, WIN, LOSS, TIE, DEALER_BUST if outcome == "lose" else BUST]
                usual = [_phrases(self.driver.play(deal).run.printed) for deal in others]
                special = _only_in([_phrases(game.ending()) for game in games], usual)
                signs[outcome] = {phrase for phrase in special if phrase[1] != "\n"}
        return signs

    @cached_property
    def _plain_bankrolls(self) -> list[PrintedNumber]:
        """Return the bankroll from each of four plain hands that shows one.

        It is the last number that changes with the bet and does not start from 0. A number that
        starts from 0 is the bet itself, or the winnings.
        """
        if not self.bets:
            return []
        bankrolls = []
        for deal in (WIN, LOSS, DEALER_BUST, BUST):
            for number in reversed(self._numbers_in_the_ending(deal)):
                if number.pays and abs(number.start) > _ROUNDING:
                    bankrolls.append(number)
                    break
        return bankrolls

    def _numbers_in_the_ending(self, deal: Deal) -> list[PrintedNumber]:
        """Play a hand with both bets, and return how each number at its end depends on the bet."""
        high_bet, low_bet = self.bets
        high_lines = self.driver.play(deal).ending().splitlines()
        low_lines = self.driver.play(replace(deal, bet=low_bet)).ending().splitlines()
        numbers = []
        for high_line, low_line in zip(high_lines, low_lines, strict=False):
            line = _without_numbers(high_line)
            if line != _without_numbers(low_line):
                continue
            pairs = zip(numbers_in(high_line), numbers_in(low_line), strict=False)
            for place, (high, low) in enumerate(pairs):
                pays = (high - low) / (high_bet - low_bet)
                numbers.append(PrintedNumber(round(high - pays * high_bet, 2), pays, line, place))
        return numbers


def _only_in(endings: list[set[Phrase]], others: list[set[Phrase]]) -> set[Phrase]:
    """Return the phrases that are in all of the endings, and in none of the others."""
    return set.intersection(*endings).difference(*others) if endings else set()


def _is_plain(game: PlayedGame) -> bool:
    """Return whether both sides stood, and the dealer did so on two cards."""
    hand = game.hands[0]
    return not game.run.error and hand.stood and len(hand.held_by(DEALER)) == 2


def _without_numbers(line: str) -> str:
    return _NUMBER.sub("#", line)


def _phrases(text: str) -> set[Phrase]:
    """Return each line and each pair of neighbouring words, without any numbers.

    "You win 5!" gives ("", "you"), ("you", "win"), ("win", ""), and the whole line "you win".
    """
    lines = [re.findall(r"[^\W\d]+|[^\w\s!.,]", line.lower()) for line in text.splitlines()]
    pairs = {pair for words in lines if words for pair in pairwise(["", *words, ""])}
    return pairs | {(" ".join(words), "\n") for words in lines if words}
