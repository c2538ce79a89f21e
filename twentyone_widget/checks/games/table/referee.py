"""The table game's rules, and the verdict on each for one program, over hundreds of rounds."""

import re
from collections import Counter
from collections.abc import Callable
from math import sqrt
from textwrap import indent

from twentyone_widget.checks.games.behaviour import (
    KEPT,
    MAX_QUOTED,
    Behaviour,
    RuleResult,
    Verdict,
    describe_crash,
    quoted_log,
)
from twentyone_widget.checks.games.questions import QuestionKind
from twentyone_widget.checks.games.runner import CannotFollow
from twentyone_widget.checks.games.table.driver import HOW_MANY, TableDriver, cards_for_round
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
    "rounds": "You can play as many rounds as you want.",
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
HIDDEN_BY = {
    **dict.fromkeys(["turns", "threshold", "pass", "answers"], "totals pass answers turns deal"),
    **dict.fromkeys(["winner", "bust", "tie"], "totals winner bust pass threshold"),
    "totals": "rounds",
}
ENOUGH_ROUNDS = 600  # so that a few of them end with everyone bust
MAX_GAMES = 150
MAX_STANDARD_ERRORS = 5  # fair cards are further out in about one program of 170,000


def judge_table(driver: TableDriver) -> Behaviour:
    """Play a program, and give each rule its verdict."""
    game, rules = ("table", TABLE_RULES) if driver.has_our_seat else ("round", ROUND_RULES)
    try:
        referee = Referee(driver)
        return Behaviour.of(game, rules, referee.judge(), HIDDEN_BY, referee.stopped_short())
    except CannotFollow as reason:
        return Behaviour.for_a_person(game, rules, reason)


def threshold_fault(driver: TableDriver) -> str:
    """Return a round in which a computer does not take a card below 17 and pass from 17, or "".

    The homework leaves the computers' strategy open, so only lesson 08c asks for this.
    """
    rounds = (played for seed in range(1, 4) for played in driver.play(seed).rounds())
    for played in rounds:
        judge = RoundJudge(played, driver.seats, CARDS, prints_passes=True)
        for who in COMPUTERS:
            total = judge.sure_total(who)
            if not total:
                continue
            takes = played.takes_of(who)
            before_last_card = total - (takes[-1].card or 0) if len(takes) > 2 else 0
            if total < PASSES_ON:
                did = f"passed on {total}"
            elif before_last_card >= PASSES_ON:
                did = f"took a card on {before_last_card}"
            else:
                continue
            log = quoted_log("\n".join(line.text for line in played.lines))
            return f"{who} {did}. A computer wants a card only below {PASSES_ON}.\n{log}"
    return ""


class Referee:
    """Plays one table program for hundreds of rounds, and judges each rule from their logs."""

    def __init__(self, driver: TableDriver) -> None:
        self.driver = driver
        self.rounds: list[Round] = []
        self.first_run = driver.play(1).run
        for seed in range(1, MAX_GAMES):
            game = driver.play(seed)
            self.rounds += game.rounds()
            is_endless = game.run.error and game.run.error.ran_away
            if not self.rounds or len(self.rounds) >= ENOUGH_ROUNDS or is_endless:
                break
        moves = [move for played in self.rounds for move in played.moves]
        cards = {*CARDS, *(move.card for move in moves if move.card is not None)}
        prints_passes = any(move.is_pass and move.who != YOU for move in moves)
        # The shortest round that shows a fault is the easiest to read.
        in_order = sorted(self.rounds, key=lambda played: (played.number > 1, len(played.lines)))
        self.judges = [
            RoundJudge(played, driver.seats, cards, prints_passes) for played in in_order
        ]
        whole = [judge for judge in self.judges if judge.played.is_whole]
        self.ended = [judge for judge in whole if judge.played.has_an_ending]

    def judge(self) -> dict[str, RuleResult]:
        """Return a result for each rule that the rounds show. This may raise `CannotFollow`."""
        self._refuse_an_unclear_log()
        if not self.rounds:
            return {}
        results = self._moves_and_totals() | self._who_wins()
        if self.driver.has_our_seat:
            results |= self._total_shown_early() | {"cards": self._cards()}
            if self.ended:
                results["rounds"] = self._number_of_rounds()
        elif results.get("deal") == KEPT:
            results |= self._cards_from_the_front()
        results |= self._rare_crash(results)
        broken = {rule for rule in results if results[rule].verdict is Verdict.BROKEN}
        faults = (wording_fault(judge, broken) for judge in self.judges if judge.played.is_whole)
        fault = next(filter(None, faults), "")
        if fault or self.ended:
            results["wording"] = RuleResult.broken(fault) if fault else KEPT
        return results

    def _moves_and_totals(self) -> dict[str, RuleResult]:
        """Return what the rounds show of the rules of play. One fault is enough to break a rule."""
        results: dict[str, RuleResult] = {}
        broken_only_later = set()  # rules that hold in the first round of every game
        are_answers_in_doubt = False
        for judge in self.judges:
            for rule, fault in judge.checks():
                if rule == "answers" and fault and judge.has_a_wrong_total(YOU):
                    are_answers_in_doubt = True  # it may be right for the total that it believes
                elif results.setdefault(rule, KEPT) == KEPT and fault:
                    results[rule] = self._broken_in(judge.played, fault)
                    if judge.played.number > 1:
                        broken_only_later.add(rule)
        if are_answers_in_doubt and results.get("answers", KEPT) == KEPT:
            results["answers"] = RuleResult.not_judged()
        # Totals that are not reset make everything else in a later round look wrong too.
        if "totals" in broken_only_later:
            results |= dict.fromkeys(broken_only_later - {"totals"}, RuleResult.not_judged())
        return results

    def stopped_short(self) -> str:
        """Return the crash or the log, if no round gets as far as a result."""
        if any(judge.played.result_lines for judge in self.ended):
            return ""
        if self.first_run.error:
            return describe_crash(self.first_run.error)
        if not self.rounds:
            log = quoted_log(self.first_run.printed)
            return f"Your program showed no card for Manny, Moe or Jack. {log}"
        return f"No round ended with a winner. {self._log_of(self.rounds[0])}"

    def _refuse_an_unclear_log(self) -> None:
        """Raise `CannotFollow` if a part of the round is missing, and an unread line might be it.

        A program that prints "Moe ist Sieger" does name a winner, in words that we cannot read. It
        would be unfair to mark it as a program that names none.
        """
        printed = self.first_run.printed
        if not self.rounds and len({*NAME.findall(printed)}) > 1 and re.search(r"\d", printed):
            raise CannotFollow(f"We could not read the moves of the game. {quoted_log(printed)}")
        parts: dict[str, Callable[[Round], object]] = {
            "deal": lambda played: all(len(played.takes_of(who)) > 1 for who in self.driver.seats),
            "turns": lambda played: any(len(played.takes_of(who)) > 2 for who in COMPUTERS),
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
                            f'"{line.text.strip()[:100]}". Use the same words as the sample run.'
                        )

    def _who_wins(self) -> dict[str, RuleResult]:
        """Return the results for "winner", "bust" and "tie", with each wrong round blamed on one.

        A *plain* round has no bust player and no equal totals, so a wrong result there breaks
        "winner". If plain rounds are right, a wrong round with a bust player breaks "bust", and a
        wrong round with equal totals breaks "tie". A rule is broken only by a round whose totals
        are all sure.
        """
        judges = [judge for judge in self.ended if judge.totals]
        if not any(judge.played.winners for judge in judges):
            return {}
        wrong = [judge for judge in judges if judge.result_fault()]
        plain = [judge for judge in wrong if not (judge.has_a_bust or judge.has_equal_totals)]
        if plain:
            # Any round may then go wrong, so the other two rules need a clear sign of their own.
            busts = [judge for judge in wrong if judge.names_a_bust_player]
            ties = [judge for judge in wrong if judge.names_a_tied_player and not judge.has_a_bust]
        else:
            busts = [judge for judge in wrong if not judge.has_equal_totals]
            ties = [judge for judge in wrong if not judge.has_a_bust]
            if not busts and not ties:  # it goes wrong only with both, as when everyone is bust
                ties = [judge for judge in wrong if len(judge.best) > 1]
                busts = [] if ties else wrong

        right = [judge for judge in judges if not judge.result_fault()]
        results = {}
        if any(len(judge.best) == 1 and not judge.has_equal_totals for judge in right):
            results["winner"] = KEPT
        if any(
            judge.has_a_bust and not judge.has_equal_totals
            for judge in (judges if plain else right)
        ):
            results["bust"] = KEPT
        shared = [judge for judge in judges if len(judge.best) > 1 and not judge.has_a_bust]
        if shared and (not plain or not any(judge.result_fault() for judge in shared)):
            results["tie"] = KEPT
        for rule, faulty in {"winner": plain, "bust": busts, "tie": ties}.items():
            sure = [judge for judge in faulty if all(map(judge.sure_total, judge.seats))]
            if sure:
                results[rule] = self._broken_in(sure[0].played, sure[0].result_fault())
            elif faulty:
                results.pop(rule, None)
        return results

    def _total_shown_early(self) -> dict[str, RuleResult]:
        """Return "hidden" as broken if rounds often show a computer's total before they end."""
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
        message = f'The line "{text}" shows a total, so you can work out a hidden card.'
        return {"hidden": self._broken_in(played, message)}

    def _cards(self) -> RuleResult:
        """Check that each card comes up about as often as it should. Equal rounds count once."""
        shown = [played.shown_cards for played in self.rounds]
        # A program that calls `random.seed` in each round repeats itself within one game.
        if len({cards[:5] for cards in shown[1:5]}) == 1 and self.rounds[:5][-1].number > 2:
            return self._broken_in(
                self.rounds[1], "Your program deals the same cards in every round."
            )
        # A program with a fixed seed repeats itself from game to game, so only one game counts.
        openings = [played.shown_cards[:5] for played in self.rounds if played.number == 1]
        has_one_seed = len(openings) > 2 and len(set(openings)) == 1
        if has_one_seed and self.rounds[1].number > 1:
            shown = [played.shown_cards for played in self.rounds if played.seed == 1]
        cards = Counter(card for round_cards in set(shown) for card in round_cards)
        if strays := sorted(cards.keys() - {*CARDS}):
            return RuleResult.broken(f"Your program dealt a card with the value {strays[0]}.")
        count = cards.total()
        for card in sorted({*CARDS}, reverse=True):
            share = CARDS.count(card) / len(CARDS)
            expected = share * count
            if abs(cards[card] - expected) > MAX_STANDARD_ERRORS * sqrt(expected * (1 - share)):
                message = f"Of {count:,} cards, {cards[card]:,} were a {card}."
                return RuleResult.broken(f"{message} There should be about {expected:,.0f}.")
        if count < ENOUGH_ROUNDS / 3:
            return RuleResult.not_judged(
                "Your program dealt too few different rounds to test this rule."
            )
        return KEPT

    def _cards_from_the_front(self) -> dict[str, RuleResult]:
        """Return "deal" as broken if lesson 08's round does not use its list of cards in order."""
        for judge in self.judges:
            cards = [move.card for move in judge.played.moves if not move.is_pass]
            if cards != cards_for_round(judge.played.seed)[: len(cards)]:
                message = (
                    "Your program did not deal the cards in their order. "
                    "Deal from the front of the list."
                )
                return {"deal": self._broken_in(judge.played, message)}
        return {}

    def _number_of_rounds(self) -> RuleResult:
        kinds = {question.kind for question in self.driver.questions.values()}
        if not kinds & {QuestionKind.AGAIN, HOW_MANY}:
            return RuleResult.broken("Your program never asks whether to play another round.")
        for wanted in (1, 2, 12):
            game = self.driver.play(wanted, rounds=wanted)
            count = len(game.rounds())
            if not game.run.error and (count != wanted or game.waiting):
                did = "did not stop" if game.waiting else f"played {count}"
                rounds = "1 round" if wanted == 1 else f"{wanted} rounds"
                return RuleResult.broken(f"You wanted to play {rounds}, but your program {did}.")
        return KEPT

    def _rare_crash(self, results: dict[str, RuleResult]) -> dict[str, RuleResult]:
        """Return a crash that only some rounds meet, under the rule that was due when it came."""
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
        elif results.get("tie") != KEPT:
            rule = "tie"
        else:
            rule = "bust" if all(map(self._may_have_a_bust, rounds)) else "winner"
        return {rule: self._broken_in(rounds[0], describe_crash(error), is_a_crash=True)}

    def _may_have_a_bust(self, played: Round) -> bool:
        """Return whether anyone is bust, if each hidden card is taken to be a 10."""
        hands = [played.takes_of(who) for who in self.driver.seats]
        return any(is_bust(sum(move.card or 10 for move in hand)) for hand in hands)

    def _broken_in(self, played: Round, message: str, is_a_crash: bool = False) -> RuleResult:
        cards = "" if self.driver.has_our_seat else " ".join(map(str, cards_for_round(played.seed)))
        return RuleResult.broken(f"{message}\n{self._log_of(played)}", cards, is_a_crash)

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
        return f"This was {where}:\n" + indent("\n".join(lines[-MAX_QUOTED:]), "    ")
