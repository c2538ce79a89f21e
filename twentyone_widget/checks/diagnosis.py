"""Finding the cause of a fault. Where the evidence names none, nothing is guessed."""

import ast
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from math import inf
from typing import Any

from twentyone_widget.checks import call_slips, errors, line_slips, repairs, scope_slips
from twentyone_widget.checks.comparison import Fault, Flaw, Trial, attempt, judge
from twentyone_widget.checks.evidence import Evidence
from twentyone_widget.checks.exercise import Exercise
from twentyone_widget.checks.mistakes import HOUSE_PARTS, MISTAKES, SIGNS, Mistake
from twentyone_widget.checks.wording import Cause, wording
from twentyone_widget.classic import STANDARD
from twentyone_widget.running import Guard, Trouble

SECONDS_TO_COMPARE = 4
SECONDS_TO_REPAIR = 2
STEPS_FOR_A_REPAIR = 30_000
# These say what was seen and not why, so a cause's own id takes their place.
_SYMPTOMS = (Flaw.WRONG_ANSWER, Flaw.WRONG_TRANSCRIPT, Trouble.ERROR)
_BETWEEN_FUNCTIONS = (
    call_slips.not_called,
    call_slips.none_used,
    call_slips.wrong_kinds,
    call_slips.unpacking,
    call_slips.dropped,
)
_OTHER_SLIPS = (
    scope_slips.decks,
    scope_slips.parameters,
    scope_slips.lost_assignments,
    scope_slips.global_variables,
    line_slips.conditions,
    line_slips.statements,
    line_slips.stale_conditions,
)


@dataclass
class Diagnosis:
    exercise: Exercise
    function: Callable[..., Any]
    trial: Trial  # the one that showed the fault
    printed: str
    fault: Fault
    trials: Sequence[Trial]
    _faults: dict[int, Fault | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        """Once a wrong line is out, whatever follows cannot be its cause."""
        lines = self.printed.splitlines(keepends=True)[: self.fault.line]
        is_known = self.fault.line and self.fault.got and not self.exercise.judged_lines
        until = len("".join(lines).encode()) if is_known else inf
        self.seen = Evidence(self.exercise, self.function, self.trial[0], until, self._patience / 2)

    @property
    def _patience(self) -> float:
        """In seconds. Code that runs away has had its time already."""
        return SECONDS_TO_REPAIR / (8 if self.fault.ran_away else 1)

    def cause(self) -> Cause:
        symptom = self._symptom()
        if symptom.mistake in (Flaw.PROMPT_NEWLINE, Flaw.WRONG_SPACES):
            return Cause(symptom.mistake, f"{symptom.words}\n{self._facts()}".strip())
        known, slip = self._known_mistake(), next(self._slips(), None)
        if slip:
            words = [slip.words]
        elif slip := self._repair():
            words = [wording(known)[1] if known else "", slip.words]
        else:
            words = [wording(known)[1] if known else symptom.words, self._facts()]
        mistake = slip.mistake if slip and symptom.mistake in _SYMPTOMS else symptom.mistake
        return Cause(known or mistake, "\n".join(filter(None, words)))

    def _slips(self) -> Iterator[Cause]:
        problem = self.seen.run.problem
        if self.fault.kind is Trouble.ERROR and problem and problem.error and problem.line:
            for cause in errors.names(self.seen, problem.error, problem.line):
                lacks_a_value = cause.mistake in ("others-local", "unknown-name")
                also = (
                    next(call_slips.uncaught(self.seen, problem.line.function), None)
                    if lacks_a_value
                    else None
                )
                yield Cause(cause.mistake, cause.words + (f"\n{also.words}" if also else ""))
        for find in _BETWEEN_FUNCTIONS:
            yield from find(self.seen)
        if self.fault.kind is Trouble.ERROR and problem and problem.error and problem.line:
            yield from errors.calls(self.seen, problem.error, problem.line)
        for find in _OTHER_SLIPS:
            yield from find(self.seen)

    def _symptom(self) -> Cause:
        """What the fault says for itself."""
        kind, got, expected = self.fault.kind, self.fault.got, self.fault.expected
        if kind is Flaw.WRONG_TRANSCRIPT and got and expected:
            if self._printer() in self.seen.prompts and got.startswith(expected.rstrip("\n")):
                kind = Flaw.PROMPT_NEWLINE
            elif "".join(got.split()) == "".join(expected.split()):
                kind = Flaw.WRONG_SPACES
        return Cause(kind, "" if self.seen.run.problem and got is None else wording(kind)[1])

    def _facts(self) -> str:
        """Where it happened, which is true whatever the cause."""
        problem = self.seen.run.problem
        if self.fault.kind is Trouble.ERROR and problem and problem.error and problem.line:
            return errors.values(self.seen, problem.error, problem.line)
        if self.fault.kind is Flaw.WRONG_TRANSCRIPT and self.fault.got and self._printer():
            return f"Your line was printed by {self._printer()}"
        if self.fault.kind in (Flaw.STRAY_SHUFFLE, Flaw.READS_TOO_EARLY):
            shuffles = [call.site for call in self.seen.calls if call.code.co_name == "shuffle"]
            lines = (
                shuffles
                if self.fault.kind is Flaw.STRAY_SHUFFLE
                else self.seen.inputs[self.fault.got :]
            )
            return f"Look at {lines[0]}" if lines else ""
        if self.seen.calls and self.exercise.returns and self.fault.got is not None:
            return f"It ended at {self.seen.calls[0].end}" if self.seen.calls[0].end else ""
        return ""

    def _printer(self) -> object:
        """The student's line that printed the start of the first wrong line."""
        before = self.seen.run.printed.splitlines(keepends=True)[: self.fault.line - 1]
        start = len("".join(before).encode())
        return next((line for at, line in reversed(self.seen.prints) if at <= start), None)

    def _known_mistake(self) -> str | None:
        """One that fails as the function does: on the case shown, and wherever else it fails.

        The function may be wrong on more cases than that, when it has a second mistake.
        """
        if self.fault.ran_away:
            return None
        deadline = time.process_time() + SECONDS_TO_COMPARE
        found: tuple[float, str | None] = (0.5, None)  # it must be alike on most cases
        for mistake in self._suspects():
            faulty = getattr(mistake.program(self.exercise.house), self.exercise.model.__name__)
            with Guard(faulty, steps=None) as guard:
                if self._fault(guard, self.trial) != self.fault:
                    continue
                faults = [self._fault(guard, trial) for trial in self.trials]
            pairs = []
            for place, fault in enumerate(faults):
                if time.process_time() > deadline:
                    return found[1]
                pairs.append((fault, self._their_fault(place)))
            shared = [fault == theirs for fault, theirs in pairs if fault]
            if shared and all(theirs for fault, theirs in pairs if fault):
                likeness = sum(shared) / len(shared) + all(a == b for a, b in pairs)
                found = max(found, (likeness, mistake.id), key=lambda each: each[0])
        return found[1]

    def _suspects(self) -> list[Mistake]:
        """The mistakes that could lie in code that the student wrote."""
        name = self.exercise.model.__name__
        theirs = {call.code.co_name for call in self.seen.calls if call.is_theirs}
        borrowed = {code.co_name for code in self.seen.run.borrowed.values()} - theirs
        tops = self.seen.trees if self.exercise.is_script else self.seen.definitions
        code = "\n".join(map(ast.unparse, tops))
        suspects = [
            mistake
            for mistake in MISTAKES
            if self.exercise.house == STANDARD or mistake.replaces not in HOUSE_PARTS
            if hasattr(mistake.program(self.exercise.house), name)
            if mistake.replaces not in borrowed
            or mistake.id in SIGNS
            or mistake.replaces == "shuffle"
            if not code or re.search(SIGNS.get(mistake.id, ""), code)
        ]
        return sorted(suspects, key=lambda mistake: mistake.replaces != name)

    def _their_fault(self, place: int) -> Fault | None:
        if place not in self._faults:
            with Guard(self.function, steps=STEPS_FOR_A_REPAIR * 3) as guard:
                self._faults[place] = self._fault(guard, self.trials[place])
        return self._faults[place]

    def _fault(self, guard: Guard, trial: Trial) -> Fault | None:
        return judge(self.exercise, attempt(guard, trial[0]), trial[1])

    def _repair(self) -> Cause | None:
        if self.exercise.is_script:  # its functions are made anew for each game
            return None
        deadline = time.process_time() + self._patience
        candidates: Iterable[repairs.Repair] = chain(
            repairs.between_functions(self.seen), repairs.within_a_function(self.seen)
        )
        with Guard(self.function, steps=STEPS_FOR_A_REPAIR, seconds=self._patience / 2) as guard:
            for repair in candidates:
                if time.process_time() > deadline:
                    break
                with repair.applied(self.seen) as is_applied:
                    trials = [self.trial, *self.trials]
                    if is_applied and not any(self._fault(guard, trial) for trial in trials):
                        return repair.cause
        return None
