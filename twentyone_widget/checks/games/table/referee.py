"""The table game's rules, and the verdict on each for one program, over hundreds of rounds."""

import re
from collections import Counter
from collections.abc import Callable
from math import sqrt
from textwrap import indent

from twentyone_widget.checks.games.behaviour import (
    KEPT,
    MOST_QUOTED,
    Behaviour,
    RuleResult,
    Verdict,
    crash,
    quoted_log,
)
from twentyone_widget.checks.games.questions import QuestionKind
from twentyone_widget.checks.games.runner import CannotFollow
from twentyone_widget.checks.games.table.driver import HOW_MANY, TableDriver, cards_for
from twentyone_widget.checks.games.table.log import NAME, YOU, Round
from twentyone_widget.checks.games.table.round_rules import RoundJudge
from twentyone_widget.checks.games.table.wording import wording_fault
from twentyone_widget.table.rules import CARDS, COMPUTERS, LIMIT, PASSES_ON, is_bust

TABLE_RULES = {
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
# Lesson 08 plays one round, with no seat for us, on a list of cards that it is given.
ROUND_RULES = {
    "deal": "Each player gets one card in turn, and then a second.",
    "threshold": f"A player takes a card below {PASSES_ON}, and otherwise passes.",
    "turns": TABLE_RULES["turns"],
    "pass": "Each player passes once, and has no more turns.",
    **{name: TABLE_RULES[name] for name in ("winner", "bust", "tie", "totals")},
    "wording": "Every line is worded and spaced as in the sample round.",
}
# For each rule, the others that can hide it when they are broken.
NEEDS = {
    **dict.fromkeys(["turns", "threshold", "pass", "answers"], "totals pass answers turns deal"),
    **dict.fromkeys(["winner", "bust", "tie"], "totals winner bust pass threshold"),
    "totals": "rounds",
}
ENOUGH = 600  # rounds, of which a few end with everyone bust
MOST_GAMES = 150
SURE = 5  # standard errors. Fair cards are that far out in about one program of 170,000


def judge_table(driver: TableDriver) -> Behaviour:
    """Play a program, and give each rule its verdict."""
    game, words = ("table", TABLE_RULES) if driver.has_our_seat else ("round", ROUND_RULES)
    try:
        referee = Referee(driver)
        return Behaviour.of(game, words, referee.judge(), NEEDS, referee.stopped_short())
    except CannotFollow as reason:
        return Behaviour.for_a_person(game, words, reason)


def threshold_fault(driver: TableDriver) -> str:
    """Return a round in which a computer does not take a card below 17 and pass from 17, or "".

    The homework leaves the computers' strategy open, so only lesson 08c asks for this.
    """
    for played in (each for seed in range(1, 4) for each in driver.play(seed).rounds()):
        judge = RoundJudge(played, driver.seats, CARDS, prints_passes=True)
        for who in COMPUTERS:
            total, takes = judge.sure_total(who), played.takes_of(who)
            before = (total or 0) - (takes[-1].card or 0) if takes[2:] else 0
            if total and (total < PASSES_ON or before >= PASSES_ON):
                did = f"passed on {total}" if total < PASSES_ON else f"took a card on {before}"
                log = quoted_log("\n".join(line.text for line in played.lines))
                return f"{who} {did}. A computer wants a card only below {PASSES_ON}.\n{log}"
    return ""


class Referee:
    def __init__(self, driver: TableDriver) -> None:
        self.driver, self.rounds = driver, list[Round]()
        self.first = driver.play(1).run
        for seed in range(1, MOST_GAMES):
            game = driver.play(seed)
            self.rounds += game.rounds()
            if not 0 < len(self.rounds) < ENOUGH or (game.run.error and game.run.error.ran_away):
                break
        moves = [move for played in self.rounds for move in played.moves]
        cards = {*CARDS, *(move.card for move in moves if move.card is not None)}
        prints_passes = any(move.is_pass and move.who != YOU for move in moves)
        # The shortest round that shows a fault is the easiest to read.
        in_order = sorted(self.rounds, key=lambda played: (played.number > 1, len(played.lines)))
        self.judges = [RoundJudge(each, driver.seats, cards, prints_passes) for each in in_order]
        whole = [judge for judge in self.judges if judge.played.is_whole]
        self.ended = [judge for judge in whole if judge.played.has_an_ending]

    def judge(self) -> dict[str, RuleResult]:
        self._refuse_an_unclear_log()
        if not self.rounds:
            return {}
        found = self._moves_and_totals() | self._results()
        if self.driver.has_our_seat:
            found |= self._leak() | {"cards": self._cards()}
            found |= {"rounds": self._how_many()} if self.ended else {}
        elif found.get("deal") == KEPT:
            found |= self._cards_from_the_front()
        found |= self._crash(found)
        broken = {rule for rule in found if found[rule].verdict is Verdict.BROKEN}
        faults = (wording_fault(each, broken) for each in self.judges if each.played.is_whole)
        fault = next(filter(None, faults), "")
        if fault or self.ended:
            found["wording"] = RuleResult.broken(fault) if fault else KEPT
        return found

    def _moves_and_totals(self) -> dict[str, RuleResult]:
        """Gather what each round shows. One round with a fault is enough to break a rule."""
        found: dict[str, RuleResult] = {}
        broken_only_later = set()  # than in a game's first round
        for judge in self.judges:
            for rule, fault in judge.checks():
                if found.setdefault(rule, KEPT) == KEPT and fault:
                    found[rule] = self._shown_by(judge.played, fault)
                    if judge.played.number > 1:
                        broken_only_later.add(rule)
        if "totals" in broken_only_later:  # totals that are not reset spoil all else in a round
            found |= dict.fromkeys(broken_only_later - {"totals"}, RuleResult.not_shown())
        return found

    def stopped_short(self) -> str:
        """Return the crash or the log, if no round gets as far as a result."""
        if any(judge.played.result_lines for judge in self.ended):
            return ""
        if self.first.error:
            return crash(self.first.error)
        if not self.rounds:
            return f"It showed no card for Manny, Moe or Jack. {quoted_log(self.first.printed)}"
        return f"No round ended with a winner. {self._log_of(self.rounds[0])}"

    def _refuse_an_unclear_log(self) -> None:
        """Ask a person if something is missing from the rounds, and an unread line might be it."""
        printed = self.first.printed
        if not self.rounds and len({*NAME.findall(printed)}) > 1 and re.search(r"\d", printed):
            raise CannotFollow(f"We could not read its moves. {quoted_log(printed)}")
        parts: dict[str, Callable[[Round], object]] = {
            "deal": lambda played: all(played.takes_of(who)[1:] for who in self.driver.seats),
            "turns": lambda played: any(played.takes_of(who)[2:] for who in COMPUTERS),
            "passes": lambda played: any(map(played.has_passed, COMPUTERS)),
            "winner": lambda played: played.winners,
            "totals": lambda played: len(played.totals) >= len(COMPUTERS),
        }
        for part, is_read in parts.items():
            if len(list(filter(is_read, self.rounds))) > len(self.rounds) / 5:
                continue
            for played in self.rounds:
                start = played.moves[-1].line.position if part in ("winner", "totals") else -1
                for line in played.unread:
                    may_be_a_card = part == "deal" and re.search(r"\d", line.text)
                    if line.position > start and (NAME.search(line.text) or may_be_a_card):
                        raise CannotFollow(
                            f"We could not find its {part}, and could not read the line "
                            f'"{line.text.strip()[:100]}". Print the lines of the sample run.'
                        )

    def _results(self) -> dict[str, RuleResult]:
        """Judge who wins, and blame each wrong result on the one rule that explains it."""
        judges = [judge for judge in self.ended if judge.totals]
        if not any(judge.played.winners for judge in judges):
            return {}
        wrong = [judge for judge in judges if judge.result_fault()]
        plain = [judge for judge in wrong if not (judge.has_a_bust or judge.has_a_pair)]
        if plain:  # then any round may go wrong, so only a plain sign accuses the other two rules
            busts = [judge for judge in wrong if judge.names_a_bust_player]
            ties = [judge for judge in wrong if judge.names_one_of_a_pair and not judge.has_a_bust]
        else:
            busts = [judge for judge in wrong if not judge.has_a_pair]
            ties = [judge for judge in wrong if not judge.has_a_bust]
            if not busts and not ties:  # it goes wrong only with both, as when everyone is bust
                ties = [judge for judge in wrong if len(judge.best) > 1]
                busts = [] if ties else wrong

        right = [judge for judge in judges if not judge.result_fault()]
        found = {}
        if any(len(judge.best) == 1 and not judge.has_a_pair for judge in right):
            found["winner"] = KEPT
        if any(judge.has_a_bust and not judge.has_a_pair for judge in (judges if plain else right)):
            found["bust"] = KEPT
        shared = [judge for judge in judges if len(judge.best) > 1 and not judge.has_a_bust]
        if shared and (not plain or not any(judge.result_fault() for judge in shared)):
            found["tie"] = KEPT
        for rule, faulty in {"winner": plain, "bust": busts, "tie": ties}.items():
            sure = [judge for judge in faulty if all(map(judge.sure_total, judge.seats))]
            if sure:
                found[rule] = self._shown_by(sure[0].played, sure[0].result_fault())
            elif faulty:
                found.pop(rule, None)
        return found

    def _leak(self) -> dict[str, RuleResult]:
        """Find a line in mid-round that gives a computer's total, and so its hidden card."""
        leaks = []
        for judge in self.ended:
            played = judge.played
            for line in played.lines[: played.lines.index(played.moves[-1].line)]:
                names = [name.title() for name in NAME.findall(line.text)]
                total = (judge.sure_total(names[0]) or 0) if len(names) == 1 else 0
                if 10 < total <= LIMIT and re.search(rf"\b{total}\b", line.text):
                    leaks.append((played, line.text.strip()))
        if len(leaks) <= len(self.ended) / 3:  # so few may be there by chance
            return {}
        played, text = leaks[0]
        return {"hidden": self._shown_by(played, f'"{text}" gives a hidden card away.')}

    def _cards(self) -> RuleResult:
        """A program that seeds `random` itself plays the same rounds again, which count once."""
        shown = [played.shown_cards for played in self.rounds]
        if len({cards[:5] for cards in shown[1:5]}) == 1 and self.rounds[:5][-1].number > 2:
            return self._shown_by(self.rounds[1], "It deals the same cards in every round.")
        openings = [each.shown_cards[:5] for each in self.rounds if each.number == 1]
        has_one_seed = len(openings) > 2 and len(set(openings)) == 1
        if has_one_seed and self.rounds[1].number > 1:  # each game then deals from the same cards
            shown = [each.shown_cards for each in self.rounds if each.seed == 1]
        cards = Counter(card for each in set(shown) for card in each)
        if strays := sorted(cards.keys() - {*CARDS}):
            return RuleResult.broken(f"It dealt a card of {strays[0]}.")
        count = cards.total()
        for card in sorted({*CARDS}, reverse=True):
            share = CARDS.count(card) / len(CARDS)
            if abs(cards[card] - share * count) > SURE * sqrt(count * share * (1 - share)):
                words = f"Of {count:,} cards, {cards[card]:,} were a {card}."
                return RuleResult.broken(f"{words} About {share * count:,.0f} should be.")
        if count < ENOUGH / 3:
            return RuleResult.not_shown("It dealt too few different rounds.")
        return KEPT

    def _cards_from_the_front(self) -> dict[str, RuleResult]:
        for judge in self.judges:
            cards = [move.card for move in judge.played.moves if not move.is_pass]
            if cards != cards_for(judge.played.seed)[: len(cards)]:
                words = "It did not deal the cards in their order. Deal from the front of the list."
                return {"deal": self._shown_by(judge.played, words)}
        return {}

    def _how_many(self) -> RuleResult:
        if not {QuestionKind.AGAIN, HOW_MANY} & {
            each.kind for each in self.driver.questions.values()
        }:
            return RuleResult.broken("It never asks whether to play another round.")
        for wanted in (1, 2, 12):
            game = self.driver.play(wanted, rounds=wanted)
            count = len(game.rounds())
            if not game.run.error and (count != wanted or game.waiting):
                did = "did not stop" if game.waiting else f"played {count}"
                return RuleResult.broken(f"You wanted to play {wanted} in all, and it {did}.")
        return KEPT

    def _crash(self, found: dict[str, RuleResult]) -> dict[str, RuleResult]:
        """Tell a crash that only some rounds meet, under the rule that was due when it came."""
        rounds = [judge.played for judge in self.judges if judge.played.error]
        error = rounds[0].error if rounds else None
        if not error or self.stopped_short():
            return {}
        is_between_rounds = all(played.is_whole or played.number == 2 for played in rounds)
        is_in_the_turns = not any(all(map(played.has_passed, COMPUTERS)) for played in rounds)
        if is_between_rounds and self.driver.has_our_seat:
            rule = "rounds"
        elif error.ran_away or is_in_the_turns:
            rule = "pass"
        elif found.get("tie") != KEPT:
            rule = "tie"
        else:
            rule = "bust" if all(map(self._may_have_a_bust, rounds)) else "winner"
        return {rule: self._shown_by(rounds[0], crash(error), is_a_crash=True)}

    def _may_have_a_bust(self, played: Round) -> bool:
        """A card that is not shown may be a 10."""
        hands = [played.takes_of(who) for who in self.driver.seats]
        return any(is_bust(sum(move.card or 10 for move in hand)) for hand in hands)

    def _shown_by(self, played: Round, words: str, is_a_crash: bool = False) -> RuleResult:
        cards = "" if self.driver.has_our_seat else " ".join(map(str, cards_for(played.seed)))
        return RuleResult.broken(f"{words}\n{self._log_of(played)}", cards, is_a_crash)

    def _log_of(self, played: Round) -> str:
        """Return the round as it was printed, with what we typed."""
        lines = []
        for line in played.lines:
            lines.append(line.text[:120])
            if line.answer and line.answer.kind is QuestionKind.CARD:
                lines.append("(you take a card)" if line.answer.is_yes else "(you pass)")
        where = "the round"
        if self.driver.has_our_seat:
            where = f"round {played.number}, with the seed {played.seed}"
        return f"This was {where}:\n" + indent("\n".join(lines[-MOST_QUOTED:]), "    ")
