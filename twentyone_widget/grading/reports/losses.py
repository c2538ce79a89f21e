"""Where the marks went: a sentence for each loss, in marks out of 100 that add up."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import mean

from twentyone_widget.checks.design import shared_out
from twentyone_widget.checks.games import Behaviour, Rule
from twentyone_widget.classic import STANDARD
from twentyone_widget.grading.work import Work
from twentyone_widget.support.display import Feedback


@dataclass(frozen=True)
class Loss:
    title: str
    feedback: Feedback
    marks: float
    is_design: bool = False

    @property
    def label(self) -> str:
        return f"{self.title} (-{self.marks:g})" if self.marks else self.title


def losses(work: Work, design_share: float, lost: float) -> list[Loss]:
    """What to do first comes first: the next step, the rules, and then the design."""
    share = 0 if work.design is None else design_share
    found = [
        *_scaled(list(_in_behaviour(work)), (10 - work.behaviour) * (1 - share)),
        *_scaled(list(_in_design(work)), (10 - (work.design or 0)) * share),
    ]
    marks = shared_out(lost, [each.marks for each in found])
    return [replace(loss, marks=each) for loss, each in zip(found, marks, strict=True)]


def _scaled(found: list[Loss], total: float) -> list[Loss]:
    whole = sum(each.marks for each in found) or 1
    return [replace(each, marks=each.marks * total / whole) for each in found]


def _in_behaviour(work: Work) -> Iterator[Loss]:
    for name, verdict in work.verdicts.items():
        game = work.games.get(name)
        if game and not game.attention and (work.is_a_program or not verdict):
            yield from _in_a_game(game, name, work)
        elif not verdict and not game and not (work.is_a_program and name == "play_hand"):
            yield Loss(
                work.file if work.is_a_program else f"NOT YET: {name}", verdict.feedback(), 10
            )


def _in_a_game(game: Behaviour, name: str, work: Work) -> Iterator[Loss]:
    """The mark stops at 0, so the last of many broken rules may cost nothing more."""
    whose = f"{name}: " if len(work.verdicts) > 1 and not work.is_a_program else ""
    by_cost = sorted(game.broken, key=lambda rule: -rule.cost)
    left, broken = 10.0, []
    for rule in by_cost:
        cost = min(rule.cost, left)
        left -= cost
        parts = [rule.judgement.message, *_replay(rule, name, work)]
        broken.append(Loss(f"{whose}A rule is broken: {rule.words}", Feedback(parts, "fail"), cost))
    unreached = []
    if game.unreached:
        count = len(game.unreached)
        why = [game.next_step] if game.next_step else map(_why_not_judged, game.unreached)
        title = f"{count} rules earn" if count > 1 else "1 rule earns"
        title = f"{whose}{title} nothing yet, as no game got that far."
        unreached = [Loss(title, Feedback(list(why), "fail"), left - game.score)]
    yield from [*unreached, *broken] if game.next_step else [*broken, *unreached]


def _why_not_judged(rule: Rule) -> str:
    return f"{rule.words} Not judged. {rule.judgement.message}"


def _replay(rule: Rule, name: str, work: Work) -> list[str]:
    cards = rule.judgement.cards
    if not cards:
        return []
    if name == "play_round":
        return [f"To see it, run:\n    play_round([{cards.replace(' ', ', ')}])"]
    is_a_file = work.is_a_program and work.file.lower().endswith(".py")
    program = repr(work.file) if is_a_file else name
    rules = "" if work.house == STANDARD else f", rules={work.house!r}"
    line = f'play(program={program}, deck="{cards}"{rules})'
    if work.is_a_program:
        line = f"from twentyone_widget import {'HouseRules, ' * bool(rules)}play; {line}"
    return [f"To play it yourself, run this in a notebook:\n    {line}"]


def _in_design(work: Work) -> Iterator[Loss]:
    for name, review in work.reviews.items():
        whose = f"{name}: " if len(work.reviews) > 1 else ""
        for each in review.advice():
            title = (
                f"{whose}Design" if each.cost else f"{whose}A tip on design, which costs nothing"
            )
            told = Feedback([each.words], "fail" if each.cost else "plain")
            yield Loss(title, told, each.cost, is_design=True)
    reviewed = [review.score for review in work.reviews.values()]
    if work.design is not None and (not reviewed or work.design + 0.5 < mean(reviewed)):
        words = "A game that is missing, or that does not run, earns nothing for design."
        yield Loss("Design", Feedback([words], "fail"), 10, is_design=True)
