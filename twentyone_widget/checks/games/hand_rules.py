"""Judging the rules that one hand can show, by playing their probes."""

from dataclasses import dataclass, field

from twentyone_widget.cards import Hand, drawing
from twentyone_widget.checks.games.behaviour import KEPT, Judgement
from twentyone_widget.checks.games.conversation import Conversation
from twentyone_widget.checks.games.faults import VERBS, faults_in_play
from twentyone_widget.checks.games.following import DEALER, PLAYER
from twentyone_widget.checks.games.probes import Probe, Stage, probes
from twentyone_widget.checks.games.results import LOSS, PAYS, WIN, Results
from twentyone_widget.checks.games.sitting import Deal, Sitting
from twentyone_widget.classic import HouseRules, rules
from twentyone_widget.student_code.running import RunError

RIGHT = ""
# What each stage did wrong, or RIGHT. A stage that the run does not show is left out.
Stages = dict[Stage, str]


def shown_by(sitting: Sitting, words: str) -> Judgement:
    """A broken rule, with the cards that bring the same game about."""
    hands = sitting.hands[: len(sitting.deals)]
    cards = [drawing.corner(card.rank) for hand in hands for card in hand.cards]
    return Judgement.broken(words, " ".join(cards), is_a_crash=bool(sitting.run.error))


def crash(error: RunError) -> str:
    return str(error.about("It"))


@dataclass(eq=False)
class HandJudge:
    talk: Conversation
    results: Results
    house: HouseRules
    told: set[object] = field(default_factory=set)  # the lines of the crashes told so far
    always_crashes: bool = False
    seen: dict[Deal, Stages] = field(default_factory=dict)

    def judge(self, rule: str) -> Judgement:
        """To be kept, at least its first and plainest hand must be seen through."""
        is_cut_short = False
        for probe in probes(self.house)[rule]:
            sitting = self.talk.play(probe.deal)
            stage, is_clear = self._first_fault(probe)
            if stage is not None:
                words = self.stages(probe.deal)[stage] or (
                    f"It ends otherwise than this hand, which has the same totals: {probe.twins[0]}"
                )
                return shown_by(sitting, f"{probe.deal} {words}")
            error = sitting.run.error
            if error and not is_clear and self._is_to_blame(probe, error):
                self.told.add(error.line)
                return shown_by(sitting, f"{probe.deal} {crash(error)}")
            is_cut_short |= bool(error)
        if self._first_fault(probes(self.house)[rule][0])[1]:
            return KEPT
        if is_cut_short:
            return Judgement.unreached()
        return Judgement.unseen(self._why_unseen(rule))

    def stages(self, deal: Deal) -> Stages:
        if deal not in self.seen:
            self.seen[deal] = self._stages(deal)
        return self.seen[deal]

    def is_right(self, deal: Deal) -> bool:
        sitting = self.talk.play(deal)
        return not (sitting.run.error or sitting.is_stuck or any(self.stages(deal).values()))

    def _first_fault(self, probe: Probe) -> tuple[Stage | None, bool]:
        """The stage that breaks the rule, and whether the probe was seen through to its end."""
        stages = self.stages(probe.deal)
        for stage in (each for each in Stage if each <= probe.stages[-1]):
            if stage not in stages:
                return None, stage is Stage.PAY
            if stage is Stage.OUTCOME and len(probe.twins) == 1 and not self._compares_well():
                # Its comparing is at fault, but the same totals should still end the same way.
                usual = self.stages(probe.twins[0])
                if stage in usual and not usual.get(Stage.DEALER):
                    return (None, True) if stages[stage] == usual[stage] else (stage, True)
            is_shared = not all(self._vouches(twin, stage) for twin in probe.twins)
            if stages[stage] and stage in probe.stages and not is_shared:
                return stage, True
            if (stages[stage] or is_shared) and not self._spoils_nothing(probe, stage):
                return None, False
        return None, True

    def _vouches(self, twin: Deal, stage: Stage) -> bool:
        """A twin must go as planned, or its cards may be miscounted. A tie has its own rule."""
        stages, is_a_tie = self.stages(twin), len(set(map(rules.hand_value, twin.hands))) == 1
        has_a_wrong_outcome = stages.get(Stage.OUTCOME) and self._compares_well() and not is_a_tie
        return stages.get(stage) == RIGHT and not (stages.get(Stage.DEALER) or has_a_wrong_outcome)

    def _compares_well(self) -> bool:
        return all(self.stages(deal).get(Stage.OUTCOME) == RIGHT for deal in (WIN, LOSS))

    def _spoils_nothing(self, probe: Probe, stage: Stage) -> bool:
        """A question too many or too few leaves the cards as they were planned."""
        hand = self.talk.play(probe.deal).hands[0]
        is_whole = hand.held_by(PLAYER) == probe.deal.cards[PLAYER]
        sways_the_dealer = probe.stages == (Stage.DEALER,)
        return stage is Stage.PLAYER and is_whole and not sways_the_dealer

    def _is_to_blame(self, probe: Probe, error: RunError) -> bool:
        twins_crash = any(self.talk.play(twin).run.error for twin in probe.twins)
        return not (error.line in self.told or twins_crash or self.always_crashes)

    def _why_unseen(self, rule: str) -> str:
        played = [self.stages(probe.deal) for probe in probes(self.house)[rule]]
        if any(any(stages.values()) for stages in played):
            return Judgement.unseen().message
        return "What it prints does not show who won."

    def _stages(self, deal: Deal) -> Stages:
        sitting = self.talk.play(deal)
        hand, is_over = sitting.hands[0], not sitting.run.error and not sitting.is_stuck
        stages = {each.stage: each.words for each in faults_in_play(hand, self.house, is_over)}
        if hand.stood or is_over:
            stages.setdefault(Stage.PLAYER, RIGHT)
        if is_over or (hand.stood and hand.held_by(DEALER) == deal.cards[DEALER]):
            stages.setdefault(Stage.DEALER, RIGHT)
        should = self.house.outcome(Hand(hand.held_by(PLAYER)), Hand(hand.held_by(DEALER)))
        outcome = self.results.outcome(deal, should) if is_over else None
        if outcome:
            wrong = f"You should {VERBS[should]}, but it made you {VERBS[outcome]}."
            stages[Stage.OUTCOME] = RIGHT if outcome == should else wrong
        pays = self.results.pays(deal) if outcome == should else None
        if pays is not None and self.results.start is not None:
            start, bet = self.results.start, self.results.bets[0]
            shown, right = (f"${start + each * bet:g}" for each in (pays, PAYS[should]))
            wrong = f"After a bet of ${bet}, it showed {shown}, not {right}."
            stages[Stage.PAY] = RIGHT if shown == right else wrong
        return stages
