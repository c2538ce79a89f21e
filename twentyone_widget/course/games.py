"""A student's whole game, and its marks for behaviour and for design.

`ClassicGame` and `TableGame` have the same two methods, `behaviour` and `review`.
"""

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
from twentyone_widget.checks.design import Job, Review, functions_in_use, review_functions
from twentyone_widget.checks.functions import SAMPLE_RUN, CheckResult, Symptom, attempt_once
from twentyone_widget.checks.games import (
    COSTS,
    OTHER_RULE,
    OUT_OF_TIME,
    Behaviour,
    CannotFollow,
    ClassicDriver,
    JudgedRule,
    RuleResult,
    TableDriver,
    all_kept,
    cards_for_round,
    classic_jobs,
    classic_rules_for,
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
    functions_reached,
    program_from_function,
    program_from_sources,
    references_from,
    sources_with_imports,
)
from twentyone_widget.student_code.running import WholeProgram, program_that_calls, short_repr
from twentyone_widget.table import Dealer
from twentyone_widget.table.rules import COMPUTERS

# The supplied functions that only work out a result, and change nothing.
PURE_FUNCTIONS = ("card_value", "hand_value", "is_bust", "dealer_should_hit", "outcome", "settle")
_SIGNATURES = {name: inspect.signature(getattr(supplied, name)) for name in supplied.__all__}
# What a review needs to know about the functions and classes that the lessons supply.
LIBRARY = Library(
    functions={name: list(signature.parameters) for name, signature in _SIGNATURES.items()},
    pure=frozenset(PURE_FUNCTIONS),
    giving=frozenset(name for name in _SIGNATURES if _SIGNATURES[name].return_annotation),
    stateful=frozenset({"Deck", "Hand"}),
    callbacks=(["total", "showing"], ["total", "soft", "upcard"]),
)


@dataclass
class ClassicGame:
    """A student's classic game. In a homework, what our supplied functions do earns no marks."""

    program: WholeProgram
    house: HouseRules = STANDARD
    is_homework: bool = False
    name = "classic"

    def __post_init__(self) -> None:
        self._driver = ClassicDriver(self.program.play)

    def behaviour(self, check_result: CheckResult) -> Behaviour:
        """Return the verdict on each rule.

        `check_result` comes from comparing whole games with the model. If that check passed, every
        rule is kept, and the marker does not need to play.
        """
        # A homework's check gets as much time as the marker, which plays even more games.
        if self.is_homework and check_result.mistake == Symptom.TOO_SLOW:
            return Behaviour.for_a_person(self.name, classic_rules_for(self.house), OUT_OF_TIME)
        behaviour = (
            all_kept(self.house) if check_result else judge_classic(self._driver, self.house)
        )
        if self.is_homework:
            sample_run = attempt_once(self.program.play, SAMPLE_RUN).run
            borrowed = self._driver.runner.borrowed | set(sample_run.borrowed.values())
            behaviour = own_work_only(behaviour, borrowed)
        return _with_check_result(behaviour, check_result, COSTS["classic"]["other"])

    def review(self) -> Review:
        return _review(self.program, lambda: classic_jobs(self._driver), self.is_homework)


@dataclass
class TableGame:
    """A student's table game. If it has no seat for a person, it is the one round of lesson 08."""

    program: WholeProgram
    has_our_seat: bool = True

    def __post_init__(self) -> None:
        self.driver = TableDriver(self.program.play, self.has_our_seat)
        self.name = "table" if self.has_our_seat else "round"

    @classmethod
    def one_round(cls, play_round: Callable[..., Any]) -> "TableGame":
        """Return the game for `play_round(cards)`. Each seed is turned into a list of cards."""
        return cls(program_that_calls(play_round, cards_for_round), has_our_seat=False)

    @cached_property
    def judged_rules(self) -> Behaviour:
        """Return the verdict on each rule, from the marker's own games alone."""
        behaviour = judge_table(self.driver)
        if Dealer.deal.__code__ in self.driver.runner.borrowed:
            return _as_borrowed(behaviour, CheckResult.borrowed("the table game"))
        return behaviour

    def behaviour(self, check_result: CheckResult) -> Behaviour:
        """Return the verdict on each rule, and on what the lesson's check asks for beyond them."""
        return _with_check_result(self.judged_rules, check_result, COSTS["round"]["other"])

    def review(self) -> Review:
        return _review(self.program, lambda: table_jobs(self.driver), is_homework=False)


def check_result_from(behaviour: Behaviour, name: str) -> CheckResult:
    """Return a pass if every rule is kept. Otherwise, say where the games stop or name a rule."""
    if behaviour.broken:
        rule = behaviour.broken[0]
        fault = f"This rule is broken: {rule.words}\n{rule.result.message}"
    elif behaviour.not_judged:
        rule = behaviour.not_judged[0]
        fault = f"No game showed whether this rule is kept: {rule.words}\n{rule.result.message}"
    else:
        return CheckResult(True, f"`{name}` broke no rule, in hundreds of rounds.")
    return CheckResult(
        False, behaviour.attention or behaviour.stopped_short or fault, Symptom.BROKEN_RULE
    )


def is_the_table_game(program: WholeProgram) -> bool:
    """Check whether the code mentions Manny but not `Deck`, which only the classic game uses."""
    pieces = [ast.dump(cell.tree) for source in program.sources.values() for cell in source.cells]
    if program.main and not pieces:  # with no source, look at the compiled code and its constants
        for function in functions_reached(program.main):
            pieces.append(str(function.__code__.co_consts + function.__code__.co_names))
        for reference in references_from(program.main):
            if isinstance(reference.value, str | tuple):
                pieces.append(short_repr(reference.value))
    text = " ".join(pieces)
    return COMPUTERS[0] in text and "'Deck'" not in text


def read_whole_program(program: WholeProgram) -> tuple[Program, list[Function]]:
    """Read a whole program, and return it with the functions that it uses."""
    if program.sources:
        code = program_from_sources(program.sources, LIBRARY)
        main = code.functions.get(getattr(program.main, "__name__", ""))
        used = code.reached([main]) if main else functions_in_use(code)
        return code, used
    if not isinstance(program.main, FunctionType):
        raise ValueError("The game must be a function, written with `def`.")
    code, main = program_from_function(program.main, LIBRARY)
    return code, code.reached([main])


def review_file(path: Path, source: Source) -> Review:
    """Review a file and the modules that it imports, without running them."""
    program = program_from_sources(sources_with_imports(path, source), LIBRARY)
    return review_functions(program, functions_in_use(program))


def _review(program: WholeProgram, find_jobs: Callable[[], list[Job]], is_homework: bool) -> Review:
    """Review the code with the jobs that it was seen to do, or else by reading alone."""
    jobs = []
    with suppress(CannotFollow):
        jobs = find_jobs()
    return review_functions(*read_whole_program(program), jobs, is_homework, is_whole=True)


def _with_check_result(behaviour: Behaviour, check_result: CheckResult, cost: float) -> Behaviour:
    """Add a broken rule with this cost, if the check failed although every rule was kept.

    Being too slow costs nothing, since that depends on the machine.
    """
    if check_result.mistake == Symptom.BORROWED:
        return _as_borrowed(behaviour, check_result)
    is_charged_already = behaviour.broken or behaviour.not_judged
    if check_result or is_charged_already or check_result.mistake == Symptom.TOO_SLOW:
        return behaviour
    extra_rule = JudgedRule("other", OTHER_RULE, cost, RuleResult.broken(check_result.message))
    return replace(behaviour, rules=[*behaviour.rules, extra_rule])


def _as_borrowed(behaviour: Behaviour, check_result: CheckResult) -> Behaviour:
    """Return the rules with none of them judged, for a game that our own code plays."""
    not_judged = RuleResult.not_judged("The package's own answer plays the game.")
    rules = [replace(rule, result=not_judged) for rule in behaviour.rules]
    return Behaviour(rules, check_result.message)
