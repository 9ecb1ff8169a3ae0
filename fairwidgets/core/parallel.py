"""Share NumPy's sorting and searching among cores: both run without the interpreter lock."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

CORES = min(os.cpu_count() or 1, 4)
_WORTH_A_THREAD = 10_000  # Entries in an average item.

Item = TypeVar("Item")
Result = TypeVar("Result")


def for_each(
    work: Callable[[Item], Result], items: Sequence[Item], sizes: Sequence[float]
) -> list[Result]:
    if CORES == 1 or sum(sizes) < _WORTH_A_THREAD * max(len(items), 4):
        return [work(item) for item in items]
    # The largest first, so that the cores finish together.
    order = sorted(range(len(items)), key=lambda place: -sizes[place])
    with ThreadPoolExecutor(CORES) as pool:
        started = {place: pool.submit(work, items[place]) for place in order}
    return [started[place].result() for place in range(len(items))]
