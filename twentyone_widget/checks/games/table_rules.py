"""The table game, rule by rule. Each is judged on the cards that the program itself handed out."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from twentyone_widget.checks.functions import NO_WINNER, around, first_difference
from twentyone_widget.checks.games.behaviour import KEPT, MINOR, Behaviour, Judgement, Rule
from twentyone_widget.checks.games.hand_rules import crash
from twentyone_widget.checks.games.table_rounds import DEALT, SPARE_TENS, Round, form_of
from twentyone_widget.table import Game, rules
from twentyone_widget.table.rules import COMPUTERS, LIMIT, PASSES_ON

WINS = ["10 10 10 10 9 8", "10 10 10 8 10 9", "10 10 10 9 8 10"]  # one for each player
# Manny passes at once, and the others go round once more, or three times more.
SHORT, LONG = "10 5 5 8 5 5 9 10", "10 5 5 8 5 5 2 2 2 2 5 6"
TIES = ["10 10 10 9 9 8", "10 10 10 8 9 9", "10 10 10 9 8 9", "10 10 10 9 9 9"]
BUSTS = ["10 10 10 4 9 8 10", "10 10 10 9 8 4 8", "10 10 10 8 5 4 7 9", "10 10 10 4 4 4 8 9 10"]
OTHERS = [
    "5 2 9 3 8 10 3 10 8",
    "10 10 10 7 6 8 3",
    "10 10 10 5 9 8 6",
    "10 10 10 8 8 9",
    "2 3 10 2 3 8 2 4 3 4 2 5 8",
    "10 1 10 7 1 5 1 3 1 6 10",
]
RULES = {
    "deal": "Each player gets one card in turn, and then a second.",
    "threshold": f"A player takes a card below {PASSES_ON}, and otherwise passes.",
    "turns": "Players take turns in order, one card at a time.",
    "pass": "Each player passes once, and has no more turns.",
    "winner": "The best total wins.",
    "bust": f"A total over {LIMIT} cannot win.",
    "tie": "If the best total is shared, no one wins.",
    "totals": "The round ends with every player's total.",
    "wording": "Every line is worded and spaced as in the sample round.",
}
COST = 1.25  # for each of the eight rules

Faults = Iterator[tuple[str, str]]  # a rule, and what shows it broken


def takes_cards(function: Callable[..., Any]) -> bool:
    """Whether it deals from a list that it is given, as no classic game does."""
    return bool(Round(function, WINS[0]).takes)


def mark_table(function: Callable[..., Any]) -> Behaviour:
    found: dict[str, Judgement] = {}
    next_step = Referee(function).judge(found)
    return Behaviour(
        [
            Rule(name, words, MINOR if name == "wording" else COST, judgement)
            for name, words in RULES.items()
            for judgement in [found.get(name, Judgement.unreached())]
        ],
        next_step,
    )


class Referee:
    def __init__(self, function: Callable[..., Any]) -> None:
        every = [*WINS, SHORT, LONG, *OTHERS, *TIES, *BUSTS]
        self.rounds = {text: Round(function, text) for text in every}

    def judge(self, found: dict[str, Judgement]) -> str:
        """Judge as many rules as the program reaches. If it stops short, say what to do next."""
        first, short = self.rounds[WINS[0]], self.rounds[SHORT]
        errors = [self.rounds[text].run.error for text in (*WINS, SHORT)]
        stop = crash(errors[0]) if errors[0] and all(errors) else ""
        if len(first.takes) < DEALT:
            shown = f"It shows {len(first.takes)} of the deal's {DEALT} cards, each with a name."
            return stop or f"{shown} Finish the deal next."
        reached = ["deal"]
        has_turns = len(short.takes) > DEALT
        reached += ["threshold", "turns", "pass"] if has_turns else []
        has_an_end = not stop and (self.winning_forms or any(map(_totals_shown, self._plain)))
        reached += ["winner", "bust", "tie", "totals"] if has_an_end else []
        found |= dict.fromkeys(reached, KEPT)
        if has_an_end and not self._names_plain_winners:
            found |= dict.fromkeys(("bust", "tie"), Judgement.unseen())
        told: set[object] = {errors[0] and errors[0].line} if stop else set()
        for played in self.rounds.values():
            for name, words in self._faults(played, told):
                if found.get(name) == KEPT:
                    found[name] = _shown_by(played, words)
        if has_an_end:
            found["wording"] = self._wording(is_right=all(each == KEPT for each in found.values()))
        if not has_turns:
            return stop or "After the deal, no one takes a card. Write the turns next."
        return stop or ("" if has_an_end else "It prints no result. Find the winner next.")

    def report_in(self, played: Round) -> list[int]:
        """The lines that give the totals. Whoever finds the winner may also say who that is."""
        passes = {each.line for each in played.sentences if each.form in self.passing_forms}
        wins = {each.line for each in played.sentences if each.form in self.winning_forms}
        totals = set(map(str, played.totals))
        ending = set(range(played.last_take + 1, len(played.lines))) - passes
        shown = {n for n in ending if totals & {*re.findall(r"\d+", played.lines[n])}}
        return sorted(shown - wins or shown or wins)

    @cached_property
    def winning_forms(self) -> set[str]:
        """How it names a winner: of one player in a round, and not always of the same."""
        forms = {each.form for played in self._plain for each in played.sentences}
        named = {form: [tuple(each.named_in({form})) for each in self._plain] for form in forms}
        return {
            form
            for form, names in named.items()
            if max(map(len, names)) == 1 and (len(set(names)) > 1 and form.count("@") != 3)
        }

    @cached_property
    def passing_forms(self) -> set[str]:
        """What it says of Manny while the others play on, and not each time that they do."""
        short, long = self.rounds[SHORT], self.rounds[LONG]
        early = [each for each in long.sentences if each.line < long.last_take]
        forms = {each.form for each in early if each.name == COMPUTERS[0]}
        return {
            form
            for form in forms
            if form.count("@") == 1
            and short.named_in({form})[COMPUTERS[2]] == long.named_in({form})[COMPUTERS[2]] <= 1
        }

    @property
    def _plain(self) -> list[Round]:
        return [self.rounds[text] for text in WINS]

    @property
    def _names_plain_winners(self) -> bool:
        return not any(map(self._wrong_winner, self._plain))

    def _faults(self, played: Round, told: set[object]) -> Faults:
        yield from self._in_play(played)
        error = played.run.error
        if error is None:
            yield from self._at_the_end(played)
        elif error.line not in told:
            told.add(error.line)
            is_in_play = error.ran_away or min(played.totals) < PASSES_ON
            yield "pass" if is_in_play else _kind_of(played), crash(error)

    def _wording(self, is_right: bool) -> Judgement:
        """Where a rule is broken, lines come and go. Each must then be of the sample's kind."""
        models = {played: _transcript(played) for played in self.rounds.values()}
        forms = {form_of(line) for model in models.values() for line in model.splitlines()}
        for played, model in models.items():
            difference = first_difference(played.run.printed, model)
            if is_right and difference:
                return _shown_by(played, around(played.run.printed, model, difference.line))
            for line in played.lines:
                if form_of(line) not in forms and not line.startswith(NO_WINNER):
                    return _shown_by(played, f'The sample has no line like "{line[:100]}".')
        return KEPT

    def _in_play(self, played: Round) -> Faults:
        takes = sorted(played.takes, key=lambda each: each.line)
        dealt = sorted(takes[:DEALT], key=lambda each: each.place)
        if [(each.name, each.place) for each in dealt] != list(
            zip(COMPUTERS * 2, range(DEALT), strict=True)
        ):
            cards = ", ".join(f"{each.name} {each.card}" for each in played.takes[:DEALT])
            yield (
                "deal",
                f"It dealt {cards}. Deal from the front of the list, one card each in turn.",
            )
        laps = [([e.name for e in takes[:n]].count(t.name), t.name) for n, t in enumerate(takes)]
        in_order = sorted(laps[DEALT:], key=lambda pair: (pair[0], COMPUTERS.index(pair[1])))
        for (_, name), (_, right) in zip(laps[DEALT:], in_order, strict=True):
            if name != right:
                yield "turns", f"{name} played when it was {right}'s turn."
        for name in COMPUTERS:
            yield from self._of_one_player(played, name)

    def _of_one_player(self, played: Round, name: str) -> Faults:
        cards = played.held_by(name)
        passes = max((played.named_in({form})[name] for form in self.passing_forms), default=0)
        if len(cards) > 2 and sum(cards[:-1]) >= PASSES_ON:
            yield "threshold", f"{name} took a card on {sum(cards[:-1])}."
        if played.run.error:
            return
        if sum(cards) < PASSES_ON and (passes or not self.passing_forms):
            yield "threshold", f"{name} stopped on {sum(cards)}."
        elif passes > 1:
            yield "pass", f"{name} had another turn after passing."
        elif not passes and sum(cards) <= LIMIT and self.passing_forms:
            yield "pass", f"The round ended before {name} had passed."
        elif not self.passing_forms and played.text == LONG and name == COMPUTERS[0]:
            yield "pass", f"It does not say that {name} passes, while the others play on."

    def _at_the_end(self, played: Round) -> Faults:
        story = f"The totals are {', '.join(map(str, played.totals))}."
        if wrong := self._wrong_winner(played):
            yield _kind_of(played) if self._names_plain_winners else "winner", f"{story} {wrong}"
        if not _totals_shown(played):
            yield "totals", f"{story} It did not end with them all."

    def _wrong_winner(self, played: Round) -> str:
        seat, named = rules.winner(played.totals), list(played.named_in(self.winning_forms))
        should = [] if seat is None else [COMPUTERS[seat]]
        if not self.winning_forms:
            return "It names the same players in the same words, whoever has the best total."
        if named == should or (not named and self._has_other_words_for(played, should)):
            return ""
        right, said = (" and ".join(each) or "no one" for each in (should, named))
        return f"The winner is {right}. It named {said}."

    def _has_other_words_for(self, played: Round, winners: list[str]) -> bool:
        """As a program may have for a 21, or for the last player who is not bust."""
        usual = {each.form for other in self._plain for each in other.sentences}
        ending = [each for each in played.sentences if each.line > played.last_take]
        return any(each.form not in usual and each.name in winners for each in ending)


def _kind_of(played: Round) -> str:
    """The rule that makes a round's result unlike a plain win."""
    if len(rules.leaders(played.totals)) > 1:
        return "tie"
    return "bust" if max(played.totals) > LIMIT else "winner"


def _totals_shown(played: Round) -> bool:
    numbers = re.findall(r"\d+", "\n".join(played.lines[played.last_take + 1 :]))
    return all(numbers.count(str(each)) >= played.totals.count(each) for each in played.totals)


def _shown_by(played: Round, words: str) -> Judgement:
    cards = f"{played.text.replace(' ', ', ')}, and then {SPARE_TENS} tens"
    deck = played.text + " 10" * SPARE_TENS
    return Judgement.broken(f"The cards are {cards}. {words}", deck, bool(played.run.error))


def _transcript(played: Round) -> str:
    game = Game(name=None, cards=" ".join(map(str, played.cards)))
    game.deal()
    while game.can_step:
        game.step()
    return game.transcript
