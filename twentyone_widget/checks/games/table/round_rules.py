"""Checking one round of the table game against the rules.

Each check yields pairs of a rule's name and a fault. In place of a fault it yields `RIGHT` if the
round really tested the rule, and passed. It yields nothing if the round could not show the rule.
For example, "turns" is only tested by a round in which the turns go round the table twice.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from twentyone_widget.checks.games.table.log import YOU, Round, TableMove
from twentyone_widget.table.rules import LIMIT, PASSES_ON, is_bust, leaders

RIGHT = ""
Checks = Iterator[tuple[str, str]]


@dataclass(eq=False)
class RoundJudge:
    """Checks one round."""

    played: Round
    seats: Sequence[str]
    cards: Collection[int]  # that the program deals, so a hidden card is one of these
    prints_passes: bool  # whether it ever says that a computer passes

    def checks(self) -> Checks:
        yield from self._deal()
        if YOU in self.seats:
            yield from self._hidden()
        yield from self._turns()
        yield from self._passes()
        yield from self._answers() if YOU in self.seats else self._threshold()
        if self.played.is_whole and self.played.has_an_ending:
            yield from self._totals()

    @cached_property
    def opening(self) -> list[TableMove]:
        """Return the moves of the deal, which is over early if someone passes or we are asked."""
        moves = self.played.moves[: 2 * len(self.seats)]
        passes = [place for place, move in enumerate(moves) if move.is_pass]
        offers = [place for place, _ in self.played.answers]
        return moves[: min(passes + offers, default=None)]

    @property
    def later_moves(self) -> list[TableMove]:
        return self.played.moves[len(self.opening) :]

    def fitting_totals(self, who: str) -> list[int]:
        """Return the printed totals that this player's cards could add up to.

        With one hidden card and a 7 showing, any total from 8 to 17 fits.
        """
        hidden = sum(move.card is None for move in self.played.takes_of(who))
        hidden_sums = self.cards if hidden == 1 else range(hidden, 10 * hidden + 1)
        shown = self.played.shown(who)
        return [total for total in self.played.totals.get(who, []) if total - shown in hidden_sums]

    def has_a_wrong_total(self, who: str) -> bool:
        """Return whether the program prints a total that this player's cards cannot make."""
        return bool(self.played.totals.get(who)) and not self.fitting_totals(who)

    def sure_total(self, who: str) -> int | None:
        """Return the player's total, if the cards and the ending leave no doubt of it."""
        takes = self.played.takes_of(who)
        if takes and all(move.card is not None for move in takes):
            return self.played.shown(who)
        return next(iter(self.fitting_totals(who)), None)

    def _deal(self) -> Checks:
        actual = [move.who for move in self.opening]
        expected = [*self.seats, *self.seats]
        is_over = self.later_moves or self.played.answers or self.played.has_an_ending
        if actual == expected:
            yield "deal", RIGHT
        elif is_over or actual != expected[: len(actual)]:
            yield "deal", f"The first cards were dealt in this order: {', '.join(actual)}."

    def _hidden(self) -> Checks:
        for who in self.seats:
            first, *others = [move.card for move in self.played.takes_of(who)] or [0]
            if who == YOU and first is None:
                yield "hidden", "Your program did not show you your own first card."
            elif who != YOU and first:
                yield "hidden", f"Your program showed you the first card of {who}."
            elif None in others:
                yield "hidden", f"Your program hid a face-up card of {who}."
            elif who == YOU and others:
                yield "hidden", RIGHT

    def _turns(self) -> Checks:
        """Check that after the deal, the cards go round the table one lap at a time."""
        takers = []
        passed = set()
        for move in self.later_moves:
            if move.is_pass:
                passed.add(move.who)
            elif move.who in self.seats and move.who not in passed:  # "pass" judges the others
                takers.append(move.who)
        last_turn = (0, 0)
        for place, who in enumerate(takers):
            turn = (takers[:place].count(who), self.seats.index(who))  # the lap, and the seat
            if turn < last_turn:
                yield "turns", f"A card went to {takers[place - 1]} before {who} had a turn."
            last_turn = turn
        if 1 < len(set(takers)) < len(takers):
            yield "turns", RIGHT

    def _passes(self) -> Checks:
        """Check that a pass is final, and that the round does not end before all have passed."""
        played = self.played
        said_no = any(not is_yes for _, is_yes in played.answers)
        if self._asks_after_a_pass():
            yield "pass", "Your program asked you again after you had passed."
        for who in self.seats:
            passes = [move.is_pass for move in self.later_moves if move.who == who]
            if any(passes[:-1]):
                again = "passed again" if all(passes[passes.index(True) :]) else "took a card"
                yield "pass", f"After a pass, {who} {again}."
        if not (played.is_whole and played.has_an_ending):
            return
        for who in self.seats:
            if who != YOU and not self.prints_passes:
                continue
            total = self.sure_total(who) or LIMIT
            has_passed = played.has_passed(who) or (who == YOU and said_no)
            if total < LIMIT and not has_passed:
                yield "pass", f"The round ended before {who} had passed."
        if len(self.later_moves) > len(self.seats) + 1 and (self.prints_passes or said_no):
            yield "pass", RIGHT

    def _asks_after_a_pass(self) -> bool:
        """Return whether we were offered a card after we had said no.

        A no that got us a card was not a pass. That fault belongs to the rule "answers".
        """
        moves = self.played.moves
        for place, is_yes in self.played.answers[:-1]:
            if not is_yes:
                following = moves[place : place + 1]
                return not any(move.who == YOU and not move.is_pass for move in following)
        return False

    def _threshold(self) -> Checks:
        """Check that each player takes a card below 17, and passes from 17."""
        totals = dict.fromkeys(self.seats, 0)
        for place, move in enumerate(self.played.moves):
            total = totals.get(move.who, 0)
            totals[move.who] = total + (move.card or 0)
            if place < len(self.opening):
                continue
            if move.is_pass != (total >= PASSES_ON):
                did = "passed" if move.is_pass else "took a card"
                yield "threshold", f"{move.who} {did} on {total}."
            elif total == PASSES_ON - 1:
                yield "threshold", RIGHT

    def _answers(self) -> Checks:
        """Check that we are offered cards until we pass or are bust, and get what we ask for."""
        played = self.played
        our_takes = played.takes_of(YOU)
        total = self.sure_total(YOU)
        unseen = total - played.shown(YOU) if total else 0  # our first card may be hidden
        for place, is_yes in played.answers:
            so_far = [move.card or 0 for move in played.moves[:place] if move in our_takes]
            before = unseen + sum(so_far)
            following = played.moves[place : place + 1]
            took = any(move in our_takes for move in following)
            if is_bust(before):
                yield (
                    "answers",
                    f"Your program offered you a card on {before}, which is over {LIMIT}.",
                )
            elif took != is_yes and (following or played.is_whole):
                did = (
                    "y, but your program showed no card for you"
                    if is_yes
                    else "n, but you got a card"
                )
                yield "answers", f"You typed {did}."
            elif is_yes and total and is_bust(total) and played.has_an_ending:
                yield "answers", RIGHT
        said_no = any(not is_yes for _, is_yes in played.answers)
        others_went_on = played.has_an_ending and played.moves[-1] not in our_takes
        is_over = played.has_passed(YOU) or others_went_on
        is_due = total == LIMIT or played.has_passed(YOU)  # below 21, the round may just end early
        if total and total <= LIMIT and is_over and is_due and not said_no:
            yield "answers", f"Your program did not offer you a card when your total was {total}."

    def _totals(self) -> Checks:
        for who in self.seats:
            printed = self.played.totals.get(who)
            if not printed:
                yield "totals", f"The round ends with no total for {who}."
            elif self.has_a_wrong_total(who):
                yield "totals", f"The cards of {who} cannot add up to {printed[0]}."
        if self.played.number > 1 or YOU not in self.seats:  # totals must start again from 0
            yield "totals", RIGHT

    @cached_property
    def totals(self) -> dict[str, int]:
        """Return each seat's total as the program has it, or an empty dict if any is unknown."""
        totals = {}
        for who in self.seats:
            printed = self.fitting_totals(who) or self.played.totals.get(who)
            total = printed[0] if printed else self.sure_total(who)
            if total is None:
                return {}
            totals[who] = total
        return totals

    @property
    def has_a_bust(self) -> bool:
        return any(map(is_bust, self.totals.values()))

    @property
    def has_equal_totals(self) -> bool:
        return len({*self.totals.values()}) < len(self.totals)

    @property
    def names_a_bust_player(self) -> bool:
        return any(is_bust(self.totals.get(who, 0)) for who in self.played.winners)

    @property
    def names_a_tied_player(self) -> bool:
        totals = list(self.totals.values())
        return any(totals.count(self.totals.get(who, 0)) > 1 for who in self.played.winners)

    @property
    def best(self) -> list[str]:
        """Return the players with the best total that is not bust."""
        return [self.seats[seat] for seat in leaders(list(self.totals.values()))]

    def result_fault(self) -> str:
        """Return how the printed result differs from the right one, or else `RIGHT`."""
        named = list(dict.fromkeys(self.played.winners))
        expected = self.best if len(self.best) == 1 else []
        if named == expected:
            return RIGHT
        should = f"{expected[0].capitalize()} should win" if expected else "No one should win"
        return f"{should}, but your program named {' and '.join(named) or 'no one'} as the winner."
