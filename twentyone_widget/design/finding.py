"""What a review finds."""

from dataclasses import dataclass

from twentyone_widget.reading.program import TOP_LEVEL, Function


@dataclass(frozen=True)
class Finding:
    kind: str
    function: str | None
    line: int
    message: str
    code: str = ""  # the line itself
    file: str = ""
    amount: float = 1  # how much of its habit it shows, as the rubric counts that
    cost: float = 0  # in marks

    @classmethod
    def at(
        cls, kind: str, function: Function, node: object, words: str, amount: float = 1
    ) -> "Finding":
        """`words` read on from the function's name."""
        line = getattr(node, "lineno", 1)
        name = None if function.name == TOP_LEVEL else function.name
        subject = name or "The code outside the functions"
        return cls(
            kind, name, line, f"{subject} {words}", function.quote(line), function.file, amount
        )
