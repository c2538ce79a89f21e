"""A student's whole game, classic or table: its marks for behaviour and for design."""

import ast
import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from types import FunctionType
from typing import Any

from twentyone_widget import supplied
from twentyone_widget.checks.design import Job, Review, assess, in_use
from twentyone_widget.checks.functions import SAMPLE, CheckResult, Symptom, attempt_once
from twentyone_widget.checks.games import (
    COSTS,
    OTHER,
    Behaviour,
    CannotFollow,
    ClassicDriver,
    JudgedRule,
    RuleResult,
    TableDriver,
    Verdict,
    all_kept,
    cards_for,
    classic_jobs,
    judge_classic,
    judge_table,
    own_work_only,
    table_jobs,
)
from twentyone_widget.classic import STANDARD, HouseRules
from twentyone_widget.student_code.reading import (
    Function,
    Library,
    Program,
    Source,
    from_function,
    from_sources,
    functions_reached,
    references_from,
    with_imports,
)
from twentyone_widget.student_code.running import (
    WholeProgram,
    program_of,
    program_that_calls,
    short_repr,
)
from twentyone_widget.table import Dealer
from twentyone_widget.table.rules import COMPUTERS

PURE = ("card_value", "hand_value", "is_bust", "dealer_should_hit", "outcome", "settle")
_SIGNATURES = {name: inspect.signature(getattr(supplied, name)) for name in supplied.__all__}
# What a review needs to know of the functions that a lesson hands a student.
LIBRARY = Library(
    functions={name: list(each.parameters) for name, each in _SIGNATURES.items()},
    pure=frozenset(PURE),
    giving=frozenset(name for name, each in _SIGNATURES.items() if each.return_annotation),
    stateful=frozenset({"Deck", "Hand"}),
    callbacks=(["total", "showing"], ["total", "soft", "upcard"]),
)


@dataclass
class ClassicGame:
    """In a homework, what our supplied functions do earns nothing."""

    program: WholeProgram
    house: HouseRules = STANDARD
    is_homework: bool = False
    name = "classic"

    def __post_init__(self) -> None:
        self._driver = ClassicDriver(self.program.play)

    def behaviour(self, verdict: CheckResult) -> Behaviour:
        """The verdict is on whole games beside the sample solution. If it passes, all is kept."""
        found = all_kept(self.house) if verdict else judge_classic(self._driver, self.house)
        if self.is_homework:
            sample = attempt_once(self.program.play, SAMPLE).run
            found = own_work_only(found, self._driver.runner.borrowed | {*sample.borrowed.values()})
        return _with_what_the_check_found(found, verdict, self.name)

    def review(self) -> Review:
        return _review(self.program, lambda: classic_jobs(self._driver), self.is_homework)


@dataclass
class TableGame:
    """The whole table game, or with no seat for the user, the one round of lesson 08."""

    program: WholeProgram
    has_our_seat: bool = True

    def __post_init__(self) -> None:
        self.driver = TableDriver(self.program.play, self.has_our_seat)
        self.name = "table" if self.has_our_seat else "round"

    @classmethod
    def one_round(cls, play_round: Callable[..., Any]) -> "TableGame":
        """Each seed stands for a list of cards."""
        return cls(program_that_calls(play_round, cards_for), has_our_seat=False)

    @cached_property
    def found(self) -> Behaviour:
        found = judge_table(self.driver)
        if Dealer.deal.__code__ in self.driver.runner.borrowed:
            return _earning_nothing(found, CheckResult.borrowed("the table game"))
        return found

    def behaviour(self, verdict: CheckResult) -> Behaviour:
        """A lesson asks for a little more than the rules do, and its verdict shows that."""
        return _with_what_the_check_found(self.found, verdict, "round")

    def review(self) -> Review:
        return _review(self.program, lambda: table_jobs(self.driver), own_work=False)


def check_result_from(found: Behaviour, name: str) -> CheckResult:
    """Say where the games stop, or which rule is broken."""
    if len(found.having(Verdict.KEPT)) == len(found.rules):
        return CheckResult(True, f"{name} broke no rule, in hundreds of rounds.")
    faults = [f"This rule is broken: {e.words}\n{e.result.message}" for e in found.broken]
    faults += [f"No game showed this rule: {e.words}\n{e.result.message}" for e in found.not_judged]
    return CheckResult(
        False, found.attention or found.stopped_short or faults[0], Symptom.BROKEN_RULE
    )


def rules_kept(found: Behaviour) -> str:
    """Return a list of the rules that are kept so far, unless that is none of them, or all."""
    kept = [f"✓ {rule.words}" for rule in found.having(Verdict.KEPT)]
    if len(kept) in (0, len(found.rules)):
        return ""
    return "\n".join([f"Rules kept so far: {len(kept)} of {len(found.rules)}.", *kept])


def is_the_table_game(program: WholeProgram) -> bool:
    """Whether its code has Manny's name and no `Deck`, as the table game makes its own cards."""
    words = [ast.dump(cell.tree) for source in program.sources.values() for cell in source.cells]
    if program.main and not words:
        codes = [each.__code__ for each in functions_reached(program.main)]
        words = [str(code.co_consts + code.co_names) for code in codes]
        words += [
            short_repr(e.value)
            for e in references_from(program.main)
            if isinstance(e.value, str | tuple)
        ]
    return COMPUTERS[0] in str(words) and "'Deck'" not in " ".join(words)


def game_of(function: Callable[..., Any]) -> ClassicGame | TableGame:
    """Tell which game a function plays, for `review(function, run=True)`."""
    parameters = list(inspect.signature(function).parameters)
    if function.__name__ == "play_round" or parameters == ["cards"]:
        return TableGame.one_round(function)
    if len(parameters) > 1:
        raise ValueError("run=True plays a whole game, so give main(seed) or play_round(cards).")
    program = program_of(function)
    return TableGame(program) if is_the_table_game(program) else ClassicGame(program)


def code_of(program: WholeProgram) -> tuple[Program, list[Function]]:
    """Read a whole program, and return it with the functions that it uses."""
    if program.sources:
        code = from_sources(program.sources, LIBRARY)
        main = code.functions.get(getattr(program.main, "__name__", ""))
        return code, code.reached([main]) if main else in_use(code)
    if not isinstance(program.main, FunctionType):
        raise ValueError("The game must be a function, written with def.")
    code, main = from_function(program.main, LIBRARY)
    return code, code.reached([main])


def review_file(path: Path, source: Source) -> Review:
    """Review a file and the modules that it imports, without running them."""
    program = from_sources(with_imports(path, source), LIBRARY)
    return assess(program, in_use(program))


def _review(program: WholeProgram, find_jobs: Callable[[], list[Job]], own_work: bool) -> Review:
    """Review the code with the jobs that it was seen to do, or else by reading alone."""
    jobs = []
    with suppress(CannotFollow):
        jobs = find_jobs()
    return assess(*code_of(program), jobs, own_work, is_whole=True)


def _with_what_the_check_found(found: Behaviour, verdict: CheckResult, game: str) -> Behaviour:
    """A fault that only the check's own cases show costs no more than the least other slip.

    Slowness costs nothing, since it depends on the machine.
    """
    if verdict.mistake == Symptom.BORROWED:
        return _earning_nothing(found, verdict)
    if verdict or found.broken or found.not_judged or verdict.mistake == Symptom.TOO_SLOW:
        return found
    other = JudgedRule("other", OTHER, COSTS[game]["other"], RuleResult.broken(verdict.message))
    return replace(found, rules=[*found.rules, other])


def _earning_nothing(found: Behaviour, verdict: CheckResult) -> Behaviour:
    borrowed = RuleResult.not_shown("The package's own answer plays the game.")
    return Behaviour([replace(rule, result=borrowed) for rule in found.rules], verdict.message)
