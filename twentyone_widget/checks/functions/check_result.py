"""The result of `check`, and how a notebook shows it."""

from dataclasses import dataclass, field

from twentyone_widget.cards import Hand
from twentyone_widget.checks.functions.difference import Symptom
from twentyone_widget.support.display import Feedback, Picture, Shown


@dataclass(repr=False)
class CheckResult(Shown):
    """What `check` found. It is true if the function passed."""

    passed: bool
    message: str
    mistake: str | None = None  # an id, such as "no-return"
    cards: dict[str, list[str]] = field(default_factory=dict)  # the hands to draw, by caption
    for_the_teacher: str = ""  # which unseen case failed. No student's page shows it

    def __post_init__(self) -> None:
        self.mistake = self.mistake and str(self.mistake)  # an enum member becomes plain text

    def __bool__(self) -> bool:
        return self.passed

    @classmethod
    def borrowed(cls, name: str) -> "CheckResult":
        """Return the result for a function that calls our own answer to its exercise."""
        message = f"Your code runs the package's own answer to `{name}`. Write yours without it."
        return cls(False, message, Symptom.BORROWED)

    def feedback(self) -> Feedback:
        if self.mistake == Symptom.NOT_ATTEMPTED:
            return Feedback([self.message], "plain", "○ Not attempted")
        if self.passed:
            return Feedback([self.message], "pass", "✓ Passed")
        hands = {name: Hand(" ".join(cards)) for name, cards in self.cards.items()}
        pictures = [Picture(hand._repr_svg_(), str(hand), name) for name, hand in hands.items()]
        return Feedback([*pictures, self.message], "fail", "✗ Not yet")
