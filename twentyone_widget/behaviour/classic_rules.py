"""The classic game, rule by rule.

Each rule gets short games that lean on as few other rules as they can, and only its own side of
them is judged.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from twentyone_widget.behaviour.behaviour import MINOR, Behaviour, Rule
from twentyone_widget.behaviour.classic_games import (
    BUST,
    DEALER_BUST,
    LOSS,
    TIE,
    WIN,
    ClassicGames,
    trouble,
)
from twentyone_widget.behaviour.stacked_games import BET, SEED, Deal
from twentyone_widget.checks import around, first_difference, game_under
from twentyone_widget.classic import HouseRules, rules

ACES = ["A 9", "A 7", "A 5 10 4", "A A 8", "A A 10 8", "5 4 A"]
_VERBS = {"win": "win", "lose": "lose", "push": "keep your money"}

Failures = Iterator[str]


def rules_of(house: HouseRules) -> dict[str, tuple[str, str]]:
    """Each item's words, and the supplied functions that would do it for the student."""
    stands, soft = house.dealer_stands_on, "draws" if house.dealer_hits_soft else "stands"
    tie = "are a push" if house.ties == "push" else "go to the dealer"
    hard = f"a {stands} that is not soft" if house.dealer_hits_soft else stands
    return {
        "start": ("You start with $100.", "main"),
        "shuffle": ("The deck is shuffled once before each hand.", "play_hand"),
        "deal": ("Cards go to you, the dealer, you, the dealer.", "deal"),
        "hidden": ("You see only one of the dealer's cards until your turn is over.", "play_hand"),
        "draw": ("You draw for as long as you like, also on 21.", "player_turn wants_card"),
        "bust": ("Over 21, you lose at once.", "is_bust"),
        "after-bust": ("The dealer draws nothing once you are bust.", "play_hand"),
        "faces": ("Jacks, queens and kings count 10.", "card_value"),
        "aces": ("An ace counts 11 if that fits, and otherwise 1.", "hand_value"),
        "dealer": (
            f"The dealer draws below {stands} and stands on {hard}, whatever you hold.",
            "dealer_should_hit dealer_turn",
        ),
        "soft": (f"The dealer {soft} on a soft {stands}.", "dealer_should_hit"),
        "dealer-bust": ("If the dealer goes over 21, you win.", "outcome"),
        "higher": ("The higher total wins.", "outcome"),
        "tie": (f"Equal totals {tie}.", "outcome"),
        "twenty-one": ("An ace and a ten are an ordinary 21.", "outcome"),
        "money": ("A win adds the bet to the bankroll, and a loss takes it away.", "settle"),
        "end": ("The game goes on until you bet 0 or have no money.", "ask_bet main"),
        "seed": ("One deck is made, from the seed that is given.", "main"),
        "wording": ("Every line is worded and spaced as in the sample run.", "main"),
    }


def cost_of(name: str) -> float:
    return MINOR if name in ("seed", "wording") else 1


def mark_classic(main: Callable[..., Any], house: HouseRules, own_work: bool) -> Behaviour:
    """With `own_work`, a rule that a supplied function carries out earns nothing."""
    trial, found = Examiner(main, house), []
    for name, (words, doers) in rules_of(house).items():
        failure = next(getattr(trial, f"check_{name.replace('-', '_')}")(), "")
        if own_work and (used := trial.borrowed & {*doers.split(), "Game"}):
            failure = f"The package's own {min(used)} does this. Write it yourself."
        found.append(Rule(name, words, failure, cost_of(name)))
    return Behaviour(found)


class Examiner(ClassicGames):
    """Each `check_` method yields a description of any game that breaks its rule."""

    def check_start(self) -> Failures:
        if self.start != rules.STARTING_BANKROLL:
            shown = f"Before the first bet, it showed {_amount(self.start)}."
            run = self.game().run
            yield shown if run.reads or "?" in run.printed else "It never asked for a bet."

    def check_shuffle(self) -> Failures:
        played = self.game(*[replace(DEALER_BUST, bet=1)] * 3)
        if problem := trouble(played):
            yield problem
        elif (shuffles := [at for at in played.shuffles if at < played.drawn]) != [
            0,
            played.drawn // 3,
            played.drawn * 2 // 3,
        ]:
            where = ", at the wrong moments" if len(shuffles) == 3 else ""
            yield f"In a game of 3 hands, it shuffled {len(shuffles)} times{where}."

    def check_deal(self) -> Failures:
        if problem := trouble(self.game(LOSS)):
            yield problem
        elif self.order != "pdpd":
            yours = " and ".join(
                str(place + 1) for place, who in enumerate(self.order) if who == "p"
            )
            yield f"From a deck that starts 6, 7, 8, 9, you got cards number {yours}, not 1 and 3."

    def check_hidden(self) -> Failures:
        deal = Deal("2 3 4", "10 9")
        played = self.game(deal)
        if problem := trouble(played):
            yield f"{deal} {problem}"
        elif all(str(card) in played.before_answer(2) for card in deal.hands[1]):
            yield f"{deal} It showed both of the dealer's cards while you were still choosing."

    def check_draw(self) -> Failures:
        yield from self._questions(Deal("2 3 2 3 4 2", "10 9"), Deal("10 5 6", "10 9"))

    def check_bust(self) -> Failures:
        yield from self._questions(BUST, Deal("10 6 6", "10 9"))
        yield from self._results(BUST)

    def check_after_bust(self) -> Failures:
        yield from self._draws(Deal("10 8 10", "10 4"))
        if self.house.dealer_hits_soft:
            yield from self._draws(Deal("10 8 10", f"A {self.house.dealer_stands_on - 11}"))

    def check_faces(self) -> Failures:
        yield from self._results(
            *(Deal(cards, "10 9") for cards in ("K Q", "J 10", "J 8", "Q 8", "K 8"))
        )

    def check_aces(self) -> Failures:
        yield from self._results(*(Deal(cards, "10 9") for cards in ACES), Deal("10 9", "A 9"))

    def check_dealer(self) -> Failures:
        edge = self.house.dealer_stands_on
        hands = [f"10 {edge - 11} {21 - edge}", f"10 {edge - 10}", f"2 2 2 3 2 3 {edge - 13}"]
        if self.house.dealer_hits_soft:
            hands.append(f"10 {edge - 11} A")  # it has an ace, but is not soft
        yield from self._draws(*(Deal(mine, cards) for cards in hands for mine in ("10 10", "6 4")))

    def check_soft(self) -> Failures:
        soft = f"A {self.house.dealer_stands_on - 11}"
        yield from self._draws(Deal("6 4", f"{soft} 2" if self.house.dealer_hits_soft else soft))

    def check_dealer_bust(self) -> Failures:
        yield from self._results(DEALER_BUST, Deal("10 8", "10 2 10"))

    def check_higher(self) -> Failures:
        yield from self._results(WIN, LOSS, Deal("5 4", "10 9"), Deal("2 3 2 3 4", "10 9"))

    def check_tie(self) -> Failures:
        yield from self._results(TIE, Deal("10 10", "10 10"))

    def check_twenty_one(self) -> Failures:
        pairs = [(Deal("A 10", "10 4 7"), TIE), (Deal("A 10", "10 9"), WIN)]
        for deal, plain in [*pairs, (Deal("10 4 7", "A 10"), Deal("10 4 7", "10 4 7"))]:
            played, usual = self.game(deal), self.game(plain)
            if problem := trouble(played):
                yield f"{deal} {problem}"
            elif played.bankroll != usual.bankroll and self._result(played) != self.house.outcome(
                *deal.hands
            ):
                yield f"{deal} You bet ${BET}, and it then showed {_amount(played.bankroll)}."

    def check_money(self) -> Failures:
        for deals, change in (((WIN, DEALER_BUST), BET), ((LOSS, BUST), -BET)):
            should = (self.start or 0) + change
            if all(self.game(deal).bankroll != should for deal in deals):
                played = self.game(deals[0])
                showed = (
                    f"After a bet of ${BET}, it showed {_amount(played.bankroll)}, not ${should:g}."
                )
                yield f"{deals[0]} {trouble(played) or showed}"
        for deal in (WIN, DEALER_BUST):
            gain, twice = (self.game(deal).bankroll or 0) - (self.start or 0), self.game(deal, deal)
            if gain > 0:
                if twice.bankroll != (self.start or 0) + 2 * gain:
                    yield f"After two wins of ${BET}, it showed {_amount(twice.bankroll)}."
                return

    def check_end(self) -> Failures:
        money = int(self.start or rules.STARTING_BANKROLL)
        games = {"You bet 0 at once.": self.game()}
        if self.start and self.game(LOSS).bankroll == money - BET:
            games[f"You bet ${money - 1} and lose."] = self.game(replace(LOSS, bet=money - 1))
            broke = replace(LOSS, bet=money)
            games[f"You bet ${money} and lose."] = self._play([broke], broke.answers)
        games["You play 25 hands for $1 each."] = self.game(*[replace(DEALER_BUST, bet=1)] * 25)
        for story, played in games.items():
            if not played.read_them_all or (played.answers[1:] and not played.drawn):
                went_on = played.run.error and len(played.run.reads) == len(played.answers)
                yield f"{story} It {'did not end there' if went_on else 'stopped too soon'}."

    def check_seed(self) -> Failures:
        seeds = [deck.seed for deck in self.game(LOSS, LOSS).decks]
        if seeds != [SEED]:
            made = f"{len(seeds)} decks" if len(seeds) != 1 else "a deck with another seed"
            yield f"Given the seed {SEED}, it played two hands from {made}."

    def check_wording(self) -> Failures:
        """Only on games that it played as the rules say, and whatever amounts it shows."""
        compared = False
        for deals, played in list(self._games.items()):
            model = _model(self.house).game(*deals)
            alike = (played.drawn, played.answers) == (model.drawn, model.answers)
            ended_alike = all(
                self._result(self.game(d)) == self.house.outcome(*d.hands) for d in deals[:3]
            )
            if alike and ended_alike and played.read_them_all and played.drawn and len(deals) < 3:
                compared = True
                mine, right = (
                    re.sub(r"\$-?\d+", "$100", each.run.printed) for each in (played, model)
                )
                if difference := first_difference(mine, right):
                    yield around(played.run.printed, model.run.printed, difference.line)
        if not compared:
            yield "It played no hand far enough for its lines to be compared."

    def _questions(self, *deals: Deal) -> Failures:
        for deal in deals:
            played = self.game(deal)
            if problem := trouble(played):
                yield f"{deal} {problem}"
            elif played.answers[:-1] != deal.answers or not (
                played.read_them_all or played.ended_early
            ):
                asked, should = len(played.answers) - 2, len(deal.answers) - 1
                wrong = (
                    f"{asked} times, not {should}"
                    if played.read_them_all
                    else "a wrong number of times"
                )
                yield f"{deal} It offered you a card {wrong}."

    def _draws(self, *deals: Deal) -> Failures:
        for deal in deals:
            played, (player, dealer) = self.game(deal), deal.hands
            drew, should = played.drawn - len(player) - 2, len(dealer) - 2
            if drew != should:
                count = f"Cards that the dealer drew: {drew}, not {should}."
                yield f"{deal} {trouble(played) or count}"

    def _results(self, *deals: Deal) -> Failures:
        for deal in deals:
            played, should = self.game(deal), self.house.outcome(*deal.hands)
            if (result := self._result(played, should)) != should:
                made = (
                    f"made you {_VERBS[result]}" if result else f"showed {_amount(played.bankroll)}"
                )
                yield f"{deal} You should {_VERBS[should]}. {trouble(played) or f'It {made}.'}"


@cache
def _model(house: HouseRules) -> Examiner:
    return Examiner(game_under(house), house)


def _amount(money: float | None) -> str:
    return "no bankroll" if money is None else f"${money:g}"
