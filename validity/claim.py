"""A claim about how often something happens, and the simulation that measures it."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import binom

import fairwidgets as fw

Rng = np.random.Generator
# A true rate that is exactly on its target still strays this far in one run of a thousand.
_CHANCE = 0.001


class Target(NamedTuple):
    least: float = 0
    most: float = 1

    def __str__(self) -> str:
        least, most = f"{100 * self.least:g}%", f"{100 * self.most:g}%"
        if self.least and self.most < 1:
            return f"{least} to {most}"
        return f"at least {least}" if self.least else f"at most {most}"

    def is_met(self, rate: float, runs: int) -> bool:
        """False only when the rate misses by more than chance explains."""
        low, high = binom.ppf(_CHANCE, runs, self.least), binom.ppf(1 - _CHANCE, runs, self.most)
        return bool(low <= round(rate * runs) <= high)


class Claim(NamedTuple):
    setting: str
    # One simulated audit: for each event, whether it happened.
    trial: Callable[[Rng], Mapping[str, Any]]
    targets: Mapping[str, Target]
    runs: int = 1000

    def rates(self, runs: int) -> dict[str, float]:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", fw.DataWarning)  # Some settings are odd on purpose.
            trials = [self.trial(np.random.default_rng([2017, run])) for run in range(runs)]
        return {event: float(np.mean([each[event] for each in trials])) for event in self.targets}


FALSE_ALARMS = Target(most=0.05)
COVERAGE = Target(least=0.93)


def groups_of(*sizes: int) -> np.ndarray[Any, np.dtype[np.intp]]:
    return np.repeat(np.arange(len(sizes)), sizes)


def warned_of(words: str, **arguments: Any) -> tuple[fw.Audit, bool]:
    """An audit, and whether building it gave a warning with these words."""
    with warnings.catch_warnings(record=True) as given:
        warnings.simplefilter("always")
        audit = fw.Audit(**arguments)
    return audit, any(words in str(warning.message) for warning in given)


def covers(row: "pd.Series[Any]", truth: float, prefix: str = "") -> bool:
    return bool(row[f"{prefix}low"] <= truth <= row[f"{prefix}high"])
