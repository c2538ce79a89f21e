"""What the simulations share: counts, seeds, batches and a progress bar."""

import sys
from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np
from tqdm import tqdm

from twentyone_widget.cards.java_random import JavaRandom
from twentyone_widget.student_code.running import short_repr

Z_95 = 1.959964  # 95% of a normal distribution is within this many standard deviations


def whole_count(count: object, unit: str) -> int:
    """Return a count such as 1e7 as an int. Raise a ValueError unless it is whole and positive."""
    number: Any = count if isinstance(count, Real) and not isinstance(count, bool) else 0
    if not (1 <= number < float("inf") and number % 1 == 0):
        raise ValueError(
            f"The number of {unit} must be a positive whole number, not {short_repr(count)}."
        )
    return int(number)


def counted(count: int, noun: str) -> str:
    """Return "1 hand", or "1,000 hands"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def generator(seed: int | None) -> np.random.Generator:
    """Return NumPy's random generator, for any seed that a game takes."""
    return np.random.default_rng(None if seed is None else JavaRandom(seed).seed % 2**64)


def batches(count: int, size: int, unit: str, no_bar_up_to: int) -> Iterator[int]:
    """Yield the size of each batch, with a progress bar if the count is large.

    Working in batches keeps memory from growing with the count.
    """
    sizes = (min(size, count - start) for start in range(0, count, size))
    if count <= no_bar_up_to:
        yield from sizes
        return
    with _ProgressBar(total=count, unit=f" {unit}", unit_scale=True, file=sys.stdout) as bar:
        for batch_size in sizes:
            yield batch_size
            bar.update(batch_size)


class _ProgressBar(tqdm):  # type: ignore[misc]
    monitor_interval = 0  # no thread, which a kernel in a browser cannot start
