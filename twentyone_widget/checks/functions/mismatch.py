"""Whether a student's value is the right one, and where in a list, a dict or a text it is not."""

import math
from itertools import takewhile
from typing import Any

from twentyone_widget.student_code.running import student_repr

SHORT = 12  # characters. In a text that is no longer, anyone can see the difference


def plain(value: Any) -> Any:
    """Return one of NumPy's numbers or truth values as Python's own, and anything else as it is."""
    is_numpys = type(value).__module__ == "numpy" and getattr(value, "shape", None) == ()
    return value.item() if is_numpys else value


def matches(got: Any, right: Any, near_zero: float = 0) -> bool:
    """Floats agree to nine digits, or else to within `near_zero`. 2.0 is 2, but True is not 1."""
    got, kind = plain(got), type(right)
    if kind in (int, float):
        if not isinstance(got, int | float) or isinstance(got, bool):
            return False
        may_be_rounded = float in (type(got), kind) and max(abs(got), abs(right)) < 1e300
        return got == right or (may_be_rounded and math.isclose(got, right, abs_tol=near_zero))
    if not isinstance(got, kind):
        return False
    if kind is dict:
        keys = got.keys() == right.keys()
        return keys and all(matches(got[key], right[key], near_zero) for key in right)
    if kind in (list, tuple):
        pairs = zip(got, right, strict=False)
        return len(got) == len(right) and all(matches(*pair, near_zero) for pair in pairs)
    if kind is set:
        return len(got) == len(right) and not _lacking(got, right, near_zero)
    return bool(got == right)


def place_of_mismatch(got: Any, right: Any, near_zero: float = 0, path: str = "") -> str:
    """Return a sentence such as "At [2], yours has 5, and it should have 6."

    It is empty if the values match, or if they are too small to need one.
    """
    kind, at = type(right), f"At {path}, yours" if path else "Yours"
    if kind in (dict, list, tuple, set, str) and isinstance(got, kind):
        if matches(got, right, near_zero):
            return ""
        if kind in (dict, set):
            noun = "key" if kind is dict else "item"
            for item in _lacking(got, right, near_zero):
                return f"{at} lacks the {noun} {student_repr(item)}."
            for item in _lacking(right, got, near_zero):
                return f"{at} has the {noun} {student_repr(item)}, which it should not have."
        if kind is str and max(len(got), len(right)) > SHORT:
            place = len([*takewhile(bool, map(str.__eq__, got, right))])
            yours, due = (repr(text[max(place - 5, 0) : place + SHORT]) for text in (got, right))
            return f"{at} has {yours} around character {place + 1}, and it should have {due}."
        if kind in (dict, list, tuple):
            for key in right if kind is dict else range(min(len(got), len(right))):
                if kind is dict and key not in got:
                    return f"{at} lacks the key {student_repr(key)}."
                if not matches(got[key], right[key], near_zero):
                    inner = f"{path}[{student_repr(key)}]"
                    return place_of_mismatch(got[key], right[key], near_zero, inner)
            return f"{at} has a length of {len(got)}, and it should be {len(right)}."
    return (
        f"{at} has {student_repr(got)}, and it should have {student_repr(right)}." if path else ""
    )


def _lacking(items: Any, wanted: Any, near_zero: float) -> list[Any]:
    """Return what is wanted and is not among the items."""
    absent = [each for each in wanted if each not in items]
    return [each for each in absent if not any(matches(item, each, near_zero) for item in items)]
