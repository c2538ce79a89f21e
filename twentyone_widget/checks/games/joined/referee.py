"""The table game as homework, rule by rule. A referee follows its log over many rounds."""

from collections import Counter
from collections.abc import Callable
from math import sqrt
from textwrap import indent

from twentyone_widget.checks.games.behaviour import KEPT, MINOR, Behaviour, Judgement, Rule
from twentyone_widget.checks.games.hand_rules import crash
from twentyone_widget.checks.games.joined import endings
from twentyone_widget.checks.games.joined.log import SEATS, YOU, Played, rounds_of
from twentyone_widget.checks.games.joined.moves import (
    ended_early,
    faults_in_play,
    is_unasked_on_21,
    leaks,
)
from twentyone_widget.checks.games.joined.reader import Reader
from twentyone_widget.checks.games.joined.talk import HOW_MANY, TableTalk
from twentyone_widget.checks.games.joined.wording import wording_fault
from twentyone_widget.checks.games.questions import Kind
from twentyone_widget.checks.games.runner import CannotFollow
from twentyone_widget.table.rules import CARDS, COMPUTERS, LIMIT, is_bust

RULES = {
    "deal": "Manny, Moe, Jack and you each get one card in turn, and then a second.",
    "hidden": "You see your own first card, but not the others', until the round is over.",
    "turns": "Players take turns in order, one card at a time.",
    "pass": "A pass is final, and the round goes on until all have passed.",
    "answers": f"On your turn you are asked, unless you are over {LIMIT}. y takes, and n passes.",
    "winner": "The best total wins.",
    "bust": f"A total over {LIMIT} cannot win.",
    "tie": "If the best total is shared, no one wins.",
    "totals": "The round ends with every player's total.",
    "cards": "A card is from 1 to 10, and a 10 is four times as likely as each other.",
    "rounds": "It plays as many rounds as you want.",
    "wording": "Every line is worded and spaced as in the sample run.",
}
COSTS = {name: MINOR if name == "wording" else 1 for name in RULES}
ENOUGH = 600  # rounds, of which a few end with everyone bust
MOST_GAMES = 300
SURE = 5  # standard errors. Fair cards are that far out in about one program of 170,000
MOST_QUOTED = 26  # lines
UNREADABLE = "seems to play whole rounds, but its lines could not be read. Print the sample's lines"

Found = dict[str, Judgement]


def mark_joined(talk: TableTalk) -> Behaviour:
    found: Found = {}
    next_step = attention = ""
    try:
        next_step = LogReferee(talk).judge(found)
    except CannotFollow as reason:
        found, attention = {}, f"It {reason}."
    rest = Judgement.unreached("It could not be followed.") if attention else Judgement.unreached()
    rules = [Rule(name, words, COSTS[name], found.get(name, rest)) for name, words in RULES.items()]
    return Behaviour(rules, next_step, attention)


class LogReferee:
    def __init__(self, talk: TableTalk) -> None:
        self.talk, self.rounds = talk, list[Played]()
        for seed in range(1, MOST_GAMES):
            game = talk.play(seed)
            self.rounds += rounds_of(game)
            self.error = game.run.error
            if not 0 < len(self.rounds) < ENOUGH or (self.error and self.error.ran_away):
                break
        self.reader = Reader(self.rounds)
        self.whole = [each for each in self.rounds if each.is_whole]

    def judge(self, found: Found) -> str:
        """Judge as many rules as the program reaches. If it stops short, say what to do next."""
        reached, next_step = self._reach()
        totals = self._totals()
        if reached:
            in_play = self._in_play(has_totals=totals == KEPT)
            found |= {name: in_play.get(name, KEPT) for name in reached} | {"cards": self._cards()}
        if self._repeats_its_deal:  # a card is known by its changing from round to round
            found["hidden"] = Judgement.unseen()
        if next_step:
            return crash(self.error) if self.error and not self.whole else next_step
        found["totals"] = totals
        found |= self._results(has_totals=totals == KEPT)
        found["rounds"] = self._how_many()
        found |= self._crash(found)
        found["wording"] = self._wording(keeps_the_rules=all(e == KEPT for e in found.values()))
        return ""

    def _reach(self) -> tuple[list[str], str]:
        """The rules of play that its rounds get as far as, and the next step if that is not all."""
        if not self.rounds:
            return [], "It names none of Manny, Moe and Jack yet. Deal the cards next."
        is_asked = any(line.asks_for_a_card for each in self.rounds for line in each.lines)
        in_our_words = any(line.form == "@ takes #" for line in self.rounds[0].lines)
        is_dealt = self._mostly(lambda each: all(each.takes_of(who)[1:] for who in COMPUTERS))
        has_our_cards = self._mostly(lambda each: len(each.our_deal) == 2)
        if not in_our_words and is_asked and not (is_dealt and has_our_cards):
            raise CannotFollow(UNREADABLE)
        if not is_dealt:
            return [], "It does not show two cards for each player yet. Finish the deal next."
        reached = ["deal", "hidden"]
        if not is_asked and not any(
            each.takes_of(who)[2:] for each in self.rounds for who in SEATS
        ):
            return reached, "After the deal, no one takes a card. Write the turns next."
        reached += ["turns", "answers", "pass"] if is_asked or self.whole else []
        if not any(line.who != YOU for each in self.whole for line in each.ending):
            return reached, "It prints no result yet. Print the winner and the totals next."
        if not in_our_words and not self._mostly(lambda each: each.totals or each.number > 1):
            raise CannotFollow(UNREADABLE)
        return reached, ""

    def _mostly(self, holds: Callable[[Played], object]) -> bool:
        return 2 * sum(bool(holds(each)) for each in self.rounds) > len(self.rounds)

    def _in_play(self, has_totals: bool) -> Found:
        """The first round that shows each rule broken."""
        found: Found = {}
        for played in self.whole or self.rounds:
            ends = ended_early(played, bool(self.reader.passing))
            for name, words in faults_in_play(played, ends if has_totals else iter(())):
                found.setdefault(name, _shown_by(played, words))
        for played, line in leaks(self.whole):
            found["hidden"] = _shown_by(played, f'"{line.text.strip()}" gives a hidden card away.')
        unasked = next(filter(is_unasked_on_21, self.whole), None)
        if unasked and has_totals and "pass" not in found:
            found.setdefault("answers", _shown_by(unasked, f"It did not ask you on {LIMIT}."))
        return found

    def _totals(self) -> Judgement:
        for played in self.whole:
            for who in SEATS if len(played.our_deal) == 2 else COMPUTERS:
                if not played.totals_that_fit(who):
                    return _shown_by(played, f"It ends with no total that fits the cards of {who}.")
        return KEPT

    def _results(self, has_totals: bool) -> Found:
        """Totals that go wrong in a later round may be right in each game's first."""
        rounds = [each for each in self.whole if has_totals or each.number == 1]
        sound = [each for each in rounds if each.totals]
        kinds = Counter(map(endings.kind_of, sound))
        if kinds["winner"] < 2 or (not has_totals and len(sound) < len(rounds)):
            return dict.fromkeys(endings.KINDS, Judgement.unseen())
        none = Judgement.unseen("No round came to that.")
        found = {kind: KEPT if kinds[kind] else none for kind in endings.KINDS}
        for played, words in endings.wrong_results(sound):
            kind = endings.kind_of(played)
            causes = ["winner", "bust"] if endings.is_mixed(played) else ["winner"]
            if found[kind] == KEPT:
                is_explained = any(found[cause] != KEPT for cause in causes)
                found[kind] = Judgement.unseen() if is_explained else _shown_by(played, words)
        return found

    @property
    def _repeats_its_deal(self) -> bool:
        rounds = self.rounds[:5]
        deals = {tuple(line.text for line in each.lines[: 2 * len(SEATS)]) for each in rounds[1:]}
        return len(deals) == 1 and rounds[-1].number > 2

    def _cards(self) -> Judgement:
        """A program that seeds `random` itself plays the same rounds again, which count once."""
        if self._repeats_its_deal:
            return _shown_by(self.rounds[1], "It deals the same cards in every round.")
        shown = [tuple(e.card for e in each.moves if e.card is not None) for each in self.rounds]
        cards = Counter(card for each in set(shown) for card in each)
        if strays := sorted(cards.keys() - {*CARDS}):
            return Judgement.broken(f"It dealt a card of {strays[0]}.")
        count = cards.total()
        for card in sorted({*CARDS}, reverse=True):
            share = CARDS.count(card) / len(CARDS)
            if abs(cards[card] - share * count) > SURE * sqrt(count * share * (1 - share)):
                words = f"Of {count:,} cards, {cards[card]:,} were a {card}."
                return Judgement.broken(f"{words} About {share * count:,.0f} should be.")
        return (
            KEPT if count > ENOUGH else Judgement.unseen("Its rounds repeat, so too few were seen.")
        )

    def _how_many(self) -> Judgement:
        if not {Kind.AGAIN, HOW_MANY} & {each.kind for each in self.talk.questions.values()}:
            return Judgement.broken("It never asks whether to play another round.")
        for wanted in (1, 2, 12):
            game = self.talk.play(wanted, rounds=wanted)
            count = len(rounds_of(game))
            if not game.run.error and (count != wanted or game.waiting):
                did = "did not stop" if game.waiting else f"played {count}"
                return Judgement.broken(f"You wanted to play {wanted} in all, and it {did}.")
        return KEPT

    def _crash(self, found: Found) -> Found:
        """One that only some rounds meet is told once, under the rule that those rounds share."""
        crashed = [each for each in self.rounds if each.is_last and each.game.run.error]
        if not crashed or not (error := crashed[0].game.run.error):
            return {}
        if all(each.is_whole or not each.moves for each in crashed):
            name = "rounds"
        elif error.ran_away or not any(all(map(e.has_passed, COMPUTERS)) for e in crashed):
            name = "pass"
        elif all(is_bust(each.shown(YOU)) for each in crashed):
            name = "bust"
        else:
            name = "winner" if found["tie"] == KEPT else "tie"
        return {name: _shown_by(crashed[0], crash(error), is_a_crash=True)}

    def _wording(self, keeps_the_rules: bool) -> Judgement:
        faults = (wording_fault(each, keeps_the_rules) for each in self.whole if each.moves)
        fault = next(filter(None, faults), "")
        return Judgement.broken(fault) if fault else KEPT


def _shown_by(played: Played, words: str, is_a_crash: bool = False) -> Judgement:
    """With the round as it was printed, and what we typed."""
    lines = []
    for line in played.lines:
        lines.append(line.text[:120])
        if line.answer and line.asks_for_a_card:
            lines.append("(you take a card)" if line.answer.is_yes else "(you pass)")
    log = indent("\n".join(lines[-MOST_QUOTED:]), "    ")
    where = f"This was round {played.number}, after random.seed({played.game.seed}):"
    return Judgement.broken(f"{words}\n{where}\n{log}", is_a_crash=is_a_crash)
