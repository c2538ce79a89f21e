"""The classic game, rule by rule."""

from collections.abc import Collection
from dataclasses import replace
from types import CodeType

from twentyone_widget.checks.functions import SUPPLIED
from twentyone_widget.checks.games.behaviour import KEPT, MINOR, Behaviour, Judgement, Rule, Ruling
from twentyone_widget.checks.games.conversation import QUIET, Conversation
from twentyone_widget.checks.games.following import DEALER
from twentyone_widget.checks.games.game_rules import GameJudge
from twentyone_widget.checks.games.hand_rules import crash
from twentyone_widget.checks.games.probes import probes
from twentyone_widget.checks.games.questions import Kind
from twentyone_widget.checks.games.results import LOSS, WIN, Results
from twentyone_widget.checks.games.runner import CannotFollow
from twentyone_widget.checks.games.sitting import Deal
from twentyone_widget.classic import Game, HouseRules
from twentyone_widget.student_code.running import Called, Stepped

OTHER = "Rarer hands and longer games are right too."
MOST_NOT_RUN = 20  # lines, in a game that is only unfinished
_LOW_DEALER = Deal("10 10", "2 3 4 10")

Found = dict[str, Judgement]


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


def all_kept(house: HouseRules) -> Behaviour:
    """For a program whose every line, in games of every kind, is that of the model."""
    rules = rules_of(house)
    return Behaviour([Rule(name, words, cost_of(name)) for name, (words, _) in rules.items()])


def own_work_only(found: Behaviour, house: HouseRules, ran: Collection[CodeType]) -> Behaviour:
    """A rule that a supplied function carries out earns nothing."""
    borrowed = {
        name for code, name in {**SUPPLIED, Game.bet.__code__: "Game"}.items() if code in ran
    }
    rules = []
    for rule in found.rules:
        _, doers = rules_of(house).get(rule.id, ("", ""))
        used = borrowed & {*doers.split(), "Game"}
        words = f"The package's own {min(used, default='')} does this. Write it yourself."
        rules.append(replace(rule, judgement=Judgement.broken(words)) if used else rule)
    return replace(found, rules=rules)


def mark_classic(talk: Conversation, house: HouseRules) -> Behaviour:
    found: Found = {}
    next_step = attention = ""
    try:
        next_step = _play(GameJudge(talk, Results(talk), house), found)
        if (
            next_step
            and not any(talk.play(each).run.error for each in (QUIET[0], WIN))
            and _lines_not_run(talk) > MOST_NOT_RUN
        ):
            raise CannotFollow(
                "seems to play a whole game, but the answers that were tried did not lead through "
                "it. Ask the sample run's questions"
            )
    except CannotFollow as reason:
        next_step, attention = "", f"It {reason}."
    rest = Judgement.unreached("It could not be followed.") if attention else Judgement.unreached()
    rules = [
        Rule(name, words, cost_of(name), found.get(name, rest))
        for name, (words, _) in rules_of(house).items()
    ]
    if found.get("other", KEPT) != KEPT:
        rules.append(Rule("other", OTHER, 1, found["other"]))
    return Behaviour(rules, next_step, attention)


def _play(judge: GameJudge, found: Found) -> str:
    """Judge as many rules as the program reaches. If it stops short, say what to do next."""
    talk = judge.talk
    talk.begin()
    first = talk.play(QUIET[0])
    if talk.asks_for(Kind.BET) or talk.asks_for(Kind.CARD):
        found["start"] = judge.start()
    if first.follower.drawn:
        found |= {"shuffle": judge.shuffle(), "seed": judge.seed()}
    if not talk.asks_for(Kind.CARD):
        return crash(first.run.error) if first.run.error else _what_is_missing(talk)
    found |= {"deal": judge.deal(), "hidden": judge.hidden()}

    errors = [talk.play(deal).run.error for deal in (WIN, LOSS)]
    judge.always_crashes = all(errors)  # then no one rule is behind it
    if not any(errors) and not judge.results.are_shown:
        found["draw"] = judge.judge("draw")
        if len(talk.play(_LOW_DEALER).hands[0].held_by(DEALER)) <= 2:
            return "After your turn, the dealer takes no card. Write the dealer's turn next."
        found |= {rule: judge.judge(rule) for rule in ("dealer", "after-bust")}
        return "It ends a hand alike whoever has won. Work out the result next, and print it."
    found |= {rule: judge.judge(rule) for rule in probes(judge.house)}
    found |= {"money": judge.money(), "end": judge.end()}
    if errors[0] and judge.always_crashes:
        return crash(errors[0])
    found["wording"] = judge.wording(shows_both=found["hidden"].verdict is Ruling.BROKEN)
    found["other"] = judge.other(counts_aces=found["aces"] == KEPT)
    return ""


def _lines_not_run(talk: Conversation) -> int:
    """Of the functions that did run. Many such lines are a game that we did not find."""
    recordings = [talk.watch(deal)[1] for deal in (*QUIET, _LOW_DEALER)]
    codes = {call.code for each in recordings for call in each.every(Called) if call.is_theirs}
    ran = {(e.line.filename, e.line.number) for r in recordings for e in r.every(Stepped) if e.line}
    lines = {(c.co_filename, n) for c in codes for *_, n in c.co_lines() if n != c.co_firstlineno}
    return len(lines - ran)


def _what_is_missing(talk: Conversation) -> str:
    first = talk.play(QUIET[0])
    if first.follower.drawn:
        return "It deals, but no answer gets you another card. Write the player's turn next."
    if talk.asks_for(Kind.BET):
        return "It takes a bet, but draws no card. Shuffle and deal next."
    return "It does not take a bet yet. Ask for one next, and turn the answer into a number."
