"""Share NumPy's sorting and searching among cores: both run without the interpreter lock."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

CORES = min(os.cpu_count() or 1, 4)
_WORTH_A_THREAD = 10_000  # Entries in an average array.

Array = TypeVar("Array", bound=NDArray[np.generic])
Result = TypeVar("Result")


def for_each(work: Callable[[Array], Result], arrays: Sequence[Array]) -> list[Result]:
    if CORES == 1 or sum(map(len, arrays)) < _WORTH_A_THREAD * max(len(arrays), 4):
        return [work(array) for array in arrays]
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(work, arrays))
