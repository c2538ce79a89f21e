"""Judging the rules about a game as a whole: its start, its deck, its money, its end, its words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from twentyone_widget.cards import Deck
from twentyone_widget.checks.functions import around, first_difference
from twentyone_widget.checks.games.behaviour import KEPT, Judgement
from twentyone_widget.checks.games.conversation import SEED, Conversation
from twentyone_widget.checks.games.faults import faults_in_play, ranks
from twentyone_widget.checks.games.following import DEALER, PLAYER, RIGHT_ORDER
from twentyone_widget.checks.games.hand_rules import HandJudge, crash, shown_by
from twentyone_widget.checks.games.probes import Stage
from twentyone_widget.checks.games.questions import Kind
from twentyone_widget.checks.games.results import BUST, DEALER_BUST, LOSS, WIN, numbers_in
from twentyone_widget.checks.games.sitting import Deal, Sitting
from twentyone_widget.classic import Game, rules

LONG_GAME = 26  # hands
_SECRETIVE = Deal("2 3 4", "10 9")
_CARDS = re.compile(r"(\w+:(clubs|diamonds|hearts|spades) *)+")


@dataclass(eq=False)
class GameJudge(HandJudge):
    def start(self) -> Judgement:
        sitting, start = self.talk.play(WIN), self.results.start
        if start is None:
            if rules.STARTING_BANKROLL in numbers_in(_during_the_turn(sitting)):
                return KEPT
            if not self.results.takes_bets:
                return Judgement.broken("It neither shows a bankroll of $100 nor asks for a bet.")
            return Judgement.unseen("No number that it prints follows the bets.")
        if start == rules.STARTING_BANKROLL:
            return KEPT
        return Judgement.broken(f"Your bankroll starts at ${start:g}.")

    def shuffle(self) -> Judgement:
        sitting = self._some_hands()
        hands = [hand for hand in sitting.hands[: len(sitting.deals)] if hand.cards]
        for number, hand in enumerate(hands, start=1):
            before = sitting.shuffles.count(hand.first_card)
            within = range(hand.first_card + 1, hand.first_card + len(hand.cards))
            if before != 1:
                times = f"shuffled {before} times" if before else "did not shuffle"
                return shown_by(sitting, f"It {times} before hand {number}.")
            if any(moment in within for moment in sitting.shuffles):
                return shown_by(sitting, f"It shuffled in the middle of hand {number}.")
        return KEPT

    def deal(self) -> Judgement:
        sitting = self.talk.play(Deal("6 8", "7 9"))
        hand = sitting.hands[0]
        if hand.opening is not None and hand.opening < len(RIGHT_ORDER):
            return shown_by(sitting, f"It dealt {hand.opening} cards, not 4, before your turn.")
        if self.talk.order == RIGHT_ORDER:
            return KEPT
        cards, yours = hand.cards[:4], ranks(hand.held_by(PLAYER)[:2])
        right = ranks(cards[::2])
        return shown_by(sitting, f"The deck starts {ranks(cards)}. You got {yours}, not {right}.")

    def hidden(self) -> Judgement:
        deal, sitting = _SECRETIVE, self.talk.play(_SECRETIVE)
        if not sitting.hands[0].stood and not sitting.hands[0].hits:
            return Judgement.unreached()
        secret = kept_secret(self.talk)
        if len(secret) == len(deal.cards[DEALER]):
            return shown_by(sitting, f"{deal} During your turn it showed neither of those two.")
        if secret:
            return KEPT
        if _during_the_turn(self.talk.sit([deal])) != _during_the_turn(sitting):
            return Judgement.unseen("It prints something else each time that it is run.")
        words = f"{deal} What it printed during your turn gave away both of the dealer's cards."
        return shown_by(sitting, words)

    def money(self) -> Judgement:
        wins, losses = (WIN, DEALER_BUST), (LOSS, BUST)
        if all(self.talk.play(deal).run.error for deal in wins + losses):
            return Judgement.unreached()
        if not self.results.takes_bets:
            return Judgement.unreached("It never asks for a bet.")
        shown = numbers_in(self.talk.play(WIN).ending())
        if self.results.start is None and max(shown, default=0) <= self.results.bets[0]:
            return Judgement.unreached("It shows no bankroll after a hand.")
        for deals, verb, sign in ((wins, "win", 1), (losses, "lose", -1)):
            paid = {deal: self.results.pays(deal) for deal in deals}
            if paid == dict.fromkeys(deals) and self.results.start is not None:
                return Judgement.unseen(f"It shows no bankroll after you {verb}.")
            if not any((each or 0) * sign > 0 for each in paid.values()):
                way = "rose" if sign > 0 else "fell"
                words = f"You {verb} a bet of ${self.results.bets[0]}, but no bankroll {way}."
                return shown_by(self.talk.play(deals[0]), f"{deals[0]} {words}")
        for deal, stages in self.seen.items():
            if stages.get(Stage.PAY) and not any(map(_is_ace_and_ten, deal.hands)):
                return shown_by(self.talk.play(deal), f"{deal} {stages[Stage.PAY]}")
        return self._carries_over()

    def end(self) -> Judgement:
        once = self.talk.play(self._a_win)
        if once.run.error:
            return self._crashed(once, f"{self._a_win}")
        if len(once.hands) < 2:
            return shown_by(once, f"{self._a_win} It ended after that one hand.")
        if refusal := self._refuses_0(once):
            return refusal
        endings = list(self._ways_to_stop(once))
        if any(map(_has_ended, endings)):
            return self._goes_on() or self._ends_when_broke() or KEPT
        usual = {each.place for each in self._some_hands().asked}
        if any(each.place not in usual for ending in endings for each in ending.asked):
            return Judgement.unseen("The way to stop was not found.")
        return shown_by(once, "After a hand, neither a bet of 0 nor any other answer ended it.")

    def seed(self) -> Judgement:
        seeds = [deck.seed for deck in self._some_hands().decks]
        if seeds == [SEED]:
            return KEPT
        made = f"{len(seeds)} decks" if len(seeds) != 1 else "a deck with another seed"
        return Judgement.broken(f"Given the seed {SEED}, it drew its cards from {made}.")

    def wording(self, shows_both: bool) -> Judgement:
        """On the hands that it played rightly, whatever amounts it shows."""
        right = [deal for deal in self.seen if self.is_right(deal)]
        sittings = [self.talk.play(deal) for deal in right]
        if right and (last := sittings[0].waiting) and last.kind is Kind.BET:
            quitting = self.talk.play_on(sittings[0], len(sittings[0].asked) - 1, "0")
            sittings += [quitting] if _has_ended(quitting) else []
        for sitting in sittings:
            printed, model = sitting.run.printed, self._transcript(sitting)
            if len(sitting.hands) < 2:  # that it ends here is another rule's business
                model = model[: model.rindex("You have $")]
            mine, theirs = (re.sub(r"\$-?[\d.]+", "$", each) for each in (printed, model))
            if shows_both:
                mine, theirs = _CARDS.sub("#", mine), _CARDS.sub("#", theirs)
            if difference := first_difference(mine, theirs):
                return shown_by(sitting, around(printed, model, difference.line))
        return KEPT if right else Judgement.unreached("It plays no hand rightly to its end.")

    def other(self, counts_aces: bool) -> Judgement:
        """Hands that are right alone, played one after another."""
        right = [deal for deal in self.seen if self.is_right(deal)]
        deals = [each for each in right if counts_aces or "A" not in each.player + each.dealer][
            ::-4
        ]
        small = self.results.bets[1] if self.results.bets else None
        sitting = self.talk.play(*[replace(deal, bet=small) for deal in deals or [WIN]])
        for number, hand in enumerate(sitting.hands[1:-1][: len(deals) - 1], start=1):
            for fault in faults_in_play(hand, self.house, is_over=True):
                return shown_by(sitting, f"Hand {number + 1}: {deals[number]} {fault.words}")
        return KEPT

    @property
    def _a_win(self) -> Deal:
        deals = DEALER_BUST, WIN, LOSS
        return next((deal for deal in deals if self.is_right(deal)), WIN)

    def _some_hands(self) -> Sitting:
        return self.talk.play(*[self._a_win] * 3)

    def _crashed(self, sitting: Sitting, story: str) -> Judgement:
        error = sitting.run.error
        if error is None or error.line in self.told or self.always_crashes:
            return Judgement.unreached()
        self.told.add(error.line)
        return shown_by(sitting, f"{story} {crash(error)}")

    def _carries_over(self) -> Judgement:
        pays, start = self.results.pays(self._a_win), self.results.start
        sitting = self._some_hands()
        if pays and start is not None and len(sitting.hands) > 2:
            should = start + 2 * pays * self.results.bets[0]
            if should not in numbers_in(sitting.ending(1)):
                words = f"After two such hands for ${self.results.bets[0]}, it did not show"
                return shown_by(sitting, f"{self._a_win} {words} ${should:g}.")
        return KEPT

    def _ways_to_stop(self, sitting: Sitting) -> Iterator[Sitting]:
        """The game with each answer that might end it after the hand, until one does."""
        for number, asked in enumerate(sitting.asked):
            is_between_hands = asked.position > sitting.hands[0].turn_ends_at or asked.hand
            if asked.question and asked.kind is not Kind.CARD and is_between_hands:
                for answer in asked.question.no:
                    yield (ending := self.talk.play_on(sitting, number, answer))
                    if _has_ended(ending):
                        return

    def _refuses_0(self, sitting: Sitting) -> Judgement | None:
        """A bet of 0 that leads to more cards, or to the same question, has not ended the game."""
        bets = [n for n, asked in enumerate(sitting.asked) if asked.kind is Kind.BET]
        if not bets or not self.results.takes_bets:
            return None
        after = self.talk.play_on(sitting, bets[0], "0").asked[bets[0] + 1 :][:1]
        if any(each.kind in (Kind.BET, Kind.CARD) for each in after):
            return shown_by(sitting, "You bet 0, and the game went on.")
        return None

    def _goes_on(self) -> Judgement | None:
        """Through many hands, and up to a large bankroll."""
        start, deals = self.results.start, [self._a_win] * LONG_GAME
        if self.results.bets and (self.results.pays(self._a_win) or 0) < 0:
            deals = [replace(self._a_win, bet=1)] * LONG_GAME
        sitting = self.talk.play(*deals)
        if sitting.was_stopped or (start is not None and not self.results.is_paid_by_outcome):
            return None
        story = f"You play the same hand {len(sitting.hands)} times."
        if sitting.run.error:
            return self._crashed(sitting, story)
        return shown_by(sitting, f"{story} It ended there, though you had not chosen to stop.")

    def _ends_when_broke(self) -> Judgement | None:
        start, bets = self.results.start, self.results.bets
        loss = next((each for each in (LOSS, BUST) if self.results.pays(each) == -1), None)
        if start is None or loss is None or start <= 1:
            return None
        nearly = self.talk.play(replace(loss, bet=int(start) - 1))
        if _has_ended(nearly) and nearly.hands[0].cards:
            return shown_by(nearly, f"{loss} You bet ${start - 1:g}. It ended with $1 left.")
        games = [[replace(loss, bet=int(start))]]
        if self.results.pays(self._a_win) == 1 and self._carries_over() == KEPT:
            games.append([self._a_win, replace(loss, bet=int(start) + bets[0])])
        for deals in games:
            sitting = self._declining_more(self.talk.play(*deals))
            story = f"You {'win a hand, then ' * (len(deals) - 1)}bet all you have, and lose."
            if sitting.run.error:
                return self._crashed(sitting, story)
            if sitting.waiting and sitting.waiting.kind is Kind.BET and not sitting.is_stuck:
                return shown_by(sitting, f"{story} It asked for another bet.")
        return None

    def _declining_more(self, sitting: Sitting) -> Sitting:
        """An offer of a new game, which only comes when the money is gone, is declined."""
        usual = {asked.place for asked in self._some_hands().asked + self.talk.play(LOSS).asked}
        for number, asked in enumerate(sitting.asked):
            if asked.question and asked.kind is Kind.AGAIN and asked.place not in usual:
                return self.talk.play_on(sitting, number, asked.question.no[0])
        return sitting

    def _transcript(self, sitting: Sitting) -> str:
        hand = sitting.hands[0]
        player, dealer = hand.held_by(PLAYER), hand.held_by(DEALER)
        cards = [player[0], dealer[0], player[1], dealer[1], *player[2:], *dealer[2:]]
        game = Game(deck=Deck.stacked(cards), rules=self.house)
        game.bet(self.results.bets[0] if self.results.bets else 1)
        for _ in player[2:]:
            game.hit()
        if game.can_hit:
            game.stand()
        return game.transcript


def kept_secret(talk: Conversation) -> list[int]:
    """The dealer's cards that can be changed without changing what is printed during your turn."""
    seen = _during_the_turn(talk.play(_SECRETIVE))
    changed = (replace(_SECRETIVE, dealer=cards) for cards in ("8 9", "10 8"))
    return [n for n, deal in enumerate(changed) if _during_the_turn(talk.play(deal)) == seen]


def _has_ended(sitting: Sitting) -> bool:
    return not sitting.was_stopped and not sitting.run.error


def _during_the_turn(sitting: Sitting) -> str:
    return sitting.run.printed[: sitting.hands[0].turn_ends_at]


def _is_ace_and_ten(hand: rules.Hand) -> bool:
    return len(hand) == 2 and rules.hand_value(hand) == rules.LIMIT
