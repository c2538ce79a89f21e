"""The classic game's rules, and the verdict on each for one program."""

from collections.abc import Collection
from dataclasses import replace
from types import CodeType

from twentyone_widget.checks.functions import SUPPLIED_NAMES
from twentyone_widget.checks.games.behaviour import (
    KEPT,
    Behaviour,
    RuleResult,
    describe_crash,
    quoted_log,
)
from twentyone_widget.checks.games.classic.driver import QUIET_DEALS, ClassicDriver
from twentyone_widget.checks.games.classic.game_rules import GameJudge
from twentyone_widget.checks.games.classic.results import LOSS, WIN, ResultReader
from twentyone_widget.checks.games.questions import QuestionKind
from twentyone_widget.checks.games.runner import CannotFollow
from twentyone_widget.classic import Game, HouseRules

# For each rule, the others that can hide it when they are broken.
HIDDEN_BY = {
    "bust": "draw",
    "after-bust": "draw",
    "dealer-bust": "dealer money higher",
    "higher": "money dealer dealer-bust",
    "tie": "money higher dealer",
    "faces": "higher dealer",
    "aces": "draw dealer higher",
    "soft": "aces dealer",
    "twenty-one": "aces higher money",
    "money": "higher end",
    "shuffle": "end",
    "end": "money higher",
    "wording": "draw dealer",
}
# For each rule, the supplied functions that would do it for the student.
_SUPPLIED_FOR = {
    **dict.fromkeys(["start", "seed", "wording"], "main"),
    **dict.fromkeys(["shuffle", "hidden", "after-bust"], "play_hand"),
    **dict.fromkeys(["dealer-bust", "higher", "tie", "twenty-one"], "outcome"),
    "deal": "deal",
    "draw": "player_turn wants_card",
    "bust": "is_bust",
    "faces": "card_value",
    "aces": "hand_value",
    "dealer": "dealer_should_hit dealer_turn",
    "soft": "dealer_should_hit",
    "money": "settle",
    "end": "ask_bet main",
}


def classic_rules_for(house: HouseRules) -> dict[str, str]:
    """Return the sentence that states each rule, by the rule's name."""
    stands = house.dealer_stands_on
    soft = "draws" if house.dealer_hits_soft else "stands"
    tie = "are a push" if house.ties == "push" else "go to the dealer"
    hard = f"a {stands} that is not soft" if house.dealer_hits_soft else stands
    return {
        "start": "You start with $100.",
        "shuffle": "The deck is shuffled once before each hand.",
        "deal": "Cards go to you, the dealer, you, the dealer.",
        "hidden": "You see only one of the dealer's cards until your turn is over.",
        "draw": "You draw for as long as you like, also on 21.",
        "bust": "Over 21, you lose at once.",
        "after-bust": "The dealer draws nothing once you are bust.",
        "faces": "Jacks, queens and kings count 10.",
        "aces": "An ace counts 11 if that fits, and otherwise 1.",
        "dealer": f"The dealer draws below {stands} and stands on {hard}, whatever you hold.",
        "soft": f"The dealer {soft} on a soft {stands}.",
        "dealer-bust": "If the dealer goes over 21, you win.",
        "higher": "The higher total wins.",
        "tie": f"Equal totals {tie}.",
        "twenty-one": "An ace and a ten are an ordinary 21.",
        "money": "A win adds the bet to the bankroll, and a loss takes it away.",
        "end": "The game goes on until you bet 0 or have no money.",
        "seed": "One deck is made, from the seed that is given.",
        "wording": "Every line is worded and spaced as in the sample run.",
    }


def judge_classic(driver: ClassicDriver, house: HouseRules) -> Behaviour:
    """Play a program, and give each rule its verdict."""
    try:
        driver.begin()
        judge = GameJudge(driver, ResultReader(driver), house)
        results: dict[str, RuleResult] = {}
        first_game = driver.play(QUIET_DEALS[0])
        if driver.asks_for(QuestionKind.BET) or driver.asks_for(QuestionKind.CARD):
            results["start"] = judge.start()
        if first_game.follower.drawn:
            results |= {"shuffle": judge.shuffle(), "seed": judge.seed()}
        if not driver.asks_for(QuestionKind.CARD):
            log = quoted_log(first_game.run.printed)
            no_offer = f"We found no question that offers you a card. {log}"
            stopped_short = (
                describe_crash(first_game.run.error) if first_game.run.error else no_offer
            )
            return Behaviour.of(
                "classic", classic_rules_for(house), results, HIDDEN_BY, stopped_short
            )

        results |= {"deal": judge.deal(), "hidden": judge.hidden(), "money": judge.money()}
        _add_results(results, judge.judge_first_hands())
        _add_results(results, judge.early_draw())
        results["end"] = judge.end()
        results["wording"] = judge.wording(shows_both=results["hidden"] != KEPT)
        _add_results(results, judge.later_hands())
        return Behaviour.of(
            "classic", classic_rules_for(house), results, HIDDEN_BY, _why_no_result(judge)
        )
    except CannotFollow as reason:
        return Behaviour.for_a_person("classic", classic_rules_for(house), reason)


def _add_results(results: dict[str, RuleResult], more: dict[str, RuleResult]) -> None:
    """Add more results. A new result can replace "kept", but no other verdict."""
    for rule, result in more.items():
        if results.get(rule, KEPT) == KEPT:
            results[rule] = result


def _why_no_result(judge: GameJudge) -> str:
    """Return the crash or the log, if no hand shows who has won."""
    win, loss = judge.driver.play(WIN), judge.driver.play(LOSS)
    if win.run.error and loss.run.error:
        return describe_crash(win.run.error)
    # A dealer who draws too much may have turned our loss into a win.
    if not (judge.is_right(WIN) and judge.is_right(LOSS)) or judge.results.are_shown:
        return ""
    log = quoted_log(win.run.printed)
    return f"Your program prints the same thing after a win and after a loss. {log}"


def all_kept(house: HouseRules) -> Behaviour:
    """Return every rule as kept, for a program that always prints what the sample does."""
    return Behaviour.of(
        "classic", classic_rules_for(house), dict.fromkeys(classic_rules_for(house), KEPT), {}
    )


def own_work_only(behaviour: Behaviour, ran: Collection[CodeType]) -> Behaviour:
    """Return the verdicts with each rule broken that our own code carried out for the student."""
    ours = {**SUPPLIED_NAMES, Game.bet.__code__: "Game"}
    borrowed = {name for code, name in ours.items() if code in ran}
    rules = []
    for rule in behaviour.rules:
        used = borrowed & {*_SUPPLIED_FOR.get(rule.id, "").split(), "Game"}
        if used:
            message = f"Your program uses the package's `{min(used)}` for this. Write it yourself."
            rule = replace(rule, result=RuleResult.broken(message))
        rules.append(rule)
    return replace(behaviour, rules=rules)
