"""A review's mark, its structure chart, and how they are shown."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from twentyone_widget.design.findings import LONGEST_FUNCTION, Finding, find_all
from twentyone_widget.design.program import Function, Program, size
from twentyone_widget.display import Shown

FULL_MARKS = 10
NOT_DECOMPOSED = 4
# For each kind: the cost of one finding, and the most that the kind can cost.
COSTS = {"global-state": (2, 6), "long-function": (2, 4), "top-level-code": (2, 2)}
COSTS |= {"recursion-as-loop": (1, 4)}
OTHER_COST = (1, 2)


@dataclass(repr=False)
class Review(Shown):
    """What `review` found, and the mark out of 10 that it suggests."""

    findings: list[Finding]
    score: int
    _calls: dict[str, list[str]]  # for each of the student's functions
    _parameters: dict[str, list[str]]

    def __repr__(self) -> str:
        chart = [
            f"    {self._signature(name)}" + (f" calls {', '.join(calls)}" if calls else "")
            for name, calls in self._calls.items()
        ]
        return "\n".join([self._headline(), *chart, *map(_line, self.findings)])

    def _repr_markdown_(self) -> str:
        notes = "\n".join(f"- {_plain(_line(finding))}" for finding in self.findings)
        chart = f"```mermaid\n{self._mermaid()}\n```" if self._calls else ""
        return f"**{self._headline()}**\n\n{notes}\n\n{chart}"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/plain": repr(self), "text/markdown": self._repr_markdown_()}

    def _headline(self) -> str:
        remark = "" if self.findings else " No findings."
        if self.score == 0:
            remark = " No function has been written yet."
        return f"Suggested mark: {self.score} out of {FULL_MARKS}.{remark}"

    def _signature(self, name: str) -> str:
        return f"{name}({', '.join(self._parameters[name])})"

    def _mermaid(self) -> str:
        ids = {name: f"f{number}" for number, name in enumerate(self._parameters)}
        lines = ["flowchart LR"]
        for name in ids:
            own = name in self._calls
            lines.append(f'{ids[name]}["{name}"]' if own else f'{ids[name]}(["{name} (supplied)"])')
        for name, calls in self._calls.items():
            for callee in calls:
                passed = ", ".join(self._parameters[callee])
                arrow = f'-->|"{passed}"|' if passed else "-->"
                lines.append(f"{ids[name]} {arrow} {ids[callee]}")
        return "\n    ".join(lines).replace("__", "#95;#95;")


def assess(program: Program, roots: Iterable[str] | None = None) -> Review:
    """Review what the roots lead to, or with None, every function."""
    functions = list(program.functions.values()) if roots is None else program.reached(roots)
    findings = find_all(program, functions)
    calls = {function.name: program.callees(function) for function in functions}
    parameters = {function.name: function.parameters for function in functions}
    for callee in (name for names in calls.values() for name in names if name not in calls):
        parameters[callee] = program.library.functions[callee]
    return Review(findings, _score(program, functions, findings), calls, parameters)


def _score(program: Program, functions: list[Function], findings: list[Finding]) -> int:
    sizes = [size(function.node.body) for function in functions if not function.is_blank]
    if not sizes:
        return 0
    counts = Counter(finding.kind for finding in findings)
    score = FULL_MARKS
    for kind, count in counts.items():
        each, most = COSTS.get(kind, OTHER_COST)
        score -= min(each * count, most)
    blocks = [*sizes, size(program.top_level) if counts["top-level-code"] else 0]
    one_big_block = max(blocks) > max(LONGEST_FUNCTION, sum(blocks) / 2)
    held_by_globals = counts["global-state"] >= max(2, len(sizes) / 2)
    return max(1, min(score, NOT_DECOMPOSED) if one_big_block or held_by_globals else score)


def _line(finding: Finding) -> str:
    return f"Line {finding.line}, {finding.kind}: {finding.message}"


def _plain(text: str) -> str:
    """Keep Markdown from reading underscores in a name as emphasis."""
    return re.sub(r"\b_+|_+\b", lambda found: r"\_" * len(found[0]), text)
