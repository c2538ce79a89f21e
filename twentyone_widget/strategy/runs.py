"""What the simulations share: counts, seeds, batches and a progress bar."""

import sys
from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np
from tqdm import tqdm

from twentyone_widget.cards.java_random import JavaRandom
from twentyone_widget.student_code.running import short_repr

Z_95 = 1.959964


def whole_count(count: object, what: str) -> int:
    number: Any = count if isinstance(count, Real) and not isinstance(count, bool) else 0
    if not (1 <= number < float("inf") and number % 1 == 0):
        raise ValueError(
            f"The number of {what} must be a positive whole number, not {short_repr(count)}."
        )
    return int(number)


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def generator(seed: int | None) -> np.random.Generator:
    """NumPy's generator, from any seed that a game takes."""
    return np.random.default_rng(None if seed is None else JavaRandom(seed).seed % 2**64)


def batches(count: int, size: int, what: str, quiet_up_to: int) -> Iterator[int]:
    """The size of each batch, so that memory does not grow with the count."""
    starts = range(0, count, size)
    if count <= quiet_up_to:
        yield from (min(size, count - start) for start in starts)
        return
    with _Bar(total=count, unit=f" {what}", unit_scale=True, file=sys.stdout) as bar:
        for start in starts:
            yield min(size, count - start)
            bar.update(min(size, count - start))


class _Bar(tqdm):  # type: ignore[misc]
    monitor_interval = 0  # no thread, which a kernel in a browser cannot start
