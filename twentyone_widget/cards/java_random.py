"""`java.util.Random`, so that a seed deals here what it deals in Java, on any Python."""

import random
from numbers import Integral

_MULTIPLIER = 0x5DEECE66D
_INCREMENT = 11
_MODULUS = 2**48


class JavaRandom:
    """The generator that Java's documentation specifies. With no seed, it picks a short one."""

    picker: random.Random = random.SystemRandom()

    def __init__(self, seed: int | None = None) -> None:
        self.seed = self.picker.randrange(1_000_000) if seed is None else _checked(seed)
        self._state = (self.seed ^ _MULTIPLIER) % _MODULUS

    def next_ints(self, count: int, bound: int) -> list[int]:
        """Return `count` numbers from 0 to `bound - 1`, as calls of Java's `nextInt(bound)` do.

        Java does something else when the bound is a power of two, but no game has such a bound.
        """
        fair_range = 2**31 - 2**31 % bound
        numbers: list[int] = []
        while len(numbers) < count:
            self._state = (self._state * _MULTIPLIER + _INCREMENT) % _MODULUS
            bits = self._state >> 17
            if bits < fair_range:
                numbers.append(bits % bound)
        return numbers


def _checked(seed: object) -> int:
    if isinstance(seed, bool) or not isinstance(seed, Integral):
        raise TypeError(f"A seed is a whole number, such as 9, not {seed!r}.")
    if not -(2**63) <= int(seed) < 2**63:
        raise ValueError("That seed is too large: it must be from -2**63 to 2**63 - 1.")
    return int(seed)
