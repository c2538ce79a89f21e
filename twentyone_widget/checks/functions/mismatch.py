"""Compares a student's value with the right one, and finds where two long values differ."""

import math
from typing import Any

from twentyone_widget.student_code.running import student_repr

SHORT = 12  # characters. In a text of this length or less, the difference is easy to see


def without_numpy(value: Any) -> Any:
    """Return one of NumPy's numbers or truth values as Python's own, and anything else as it is."""
    is_numpys = type(value).__module__ == "numpy" and getattr(value, "shape", None) == ()
    return value.item() if is_numpys else value


def matches(actual: Any, expected: Any, near_zero: float = 0) -> bool:
    """Return whether two values count as equal, at every depth.

    Floats must agree to nine digits, or else to within `near_zero`. 2.0 matches 2, but True does
    not match 1.
    """
    actual = without_numpy(actual)
    kind = type(expected)
    if kind in (int, float):
        if not isinstance(actual, int | float) or isinstance(actual, bool):
            return False
        may_be_rounded = float in (type(actual), kind) and max(abs(actual), abs(expected)) < 1e300
        return actual == expected or (
            may_be_rounded and math.isclose(actual, expected, abs_tol=near_zero)
        )
    if not isinstance(actual, kind):
        return False
    if kind is dict:
        has_same_keys = actual.keys() == expected.keys()
        return has_same_keys and all(
            matches(actual[key], expected[key], near_zero) for key in expected
        )
    if kind in (list, tuple):
        pairs = zip(actual, expected, strict=False)
        return len(actual) == len(expected) and all(matches(*pair, near_zero) for pair in pairs)
    if kind is set:
        return len(actual) == len(expected) and not _lacking(actual, expected, near_zero)
    return bool(actual == expected)


def place_of_mismatch(actual: Any, expected: Any, near_zero: float = 0, path: str = "") -> str:
    """Return a sentence such as "At `[2]`, yours has 5, and it should have 6."

    The sentence is empty if the values match, or if they are so small that it is not needed.
    """
    kind = type(expected)
    yours = f"At `{path}`, yours" if path else "Yours"
    if kind in (dict, list, tuple, set, str) and isinstance(actual, kind):
        if matches(actual, expected, near_zero):
            return ""
        if kind in (dict, set):
            noun = "key" if kind is dict else "item"
            if missing := _lacking(actual, expected, near_zero):
                return f"{yours} is missing the {noun} {student_repr(missing[0])}."
            if extra := _lacking(expected, actual, near_zero):
                return f"{yours} has the {noun} {student_repr(extra[0])}, which it should not have."
        if kind is str and max(len(actual), len(expected)) > SHORT:
            index = length_in_common(actual, expected)
            return (
                f"{yours} has {_text_around(index, actual)} around character {index + 1}, "
                f"and it should have {_text_around(index, expected)}."
            )
        if kind in (dict, list, tuple):
            keys = expected if kind is dict else range(min(len(actual), len(expected)))
            for key in keys:
                if kind is dict and key not in actual:
                    return f"{yours} is missing the key {student_repr(key)}."
                if not matches(actual[key], expected[key], near_zero):
                    inner_path = f"{path}[{student_repr(key)}]"
                    return place_of_mismatch(actual[key], expected[key], near_zero, inner_path)
            return f"{yours} has a length of {len(actual)}, and it should be {len(expected)}."
    if not path:
        return ""
    return f"{yours} has {student_repr(actual)}, and it should have {student_repr(expected)}."


def _text_around(index: int, text: str) -> str:
    """Return a part of the text in quotes, with "..." on each side where the text goes on."""
    start, end = max(index - 5, 0), index + SHORT
    before = "..." if start > 0 else ""
    after = "..." if end < len(text) else ""
    return repr(before + text[start:end] + after)


def length_in_common(actual: str, expected: str) -> int:
    """Return how many characters are the same at the start of two texts."""
    for index, (char, expected_char) in enumerate(zip(actual, expected, strict=False)):
        if char != expected_char:
            return index
    return min(len(actual), len(expected))


def _lacking(items: Any, wanted: Any, near_zero: float) -> list[Any]:
    """Return the keys or items in `wanted` that match nothing in `items`."""
    absent = [key for key in wanted if key not in items]
    return [key for key in absent if not any(matches(item, key, near_zero) for item in items)]
