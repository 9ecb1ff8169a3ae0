"""The impossibility result on a made-up population."""

import numbers
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from fairwidgets.audit import Audit
from fairwidgets.core import schema
from fairwidgets.core.errors import InputError, number
from fairwidgets.core.simulation import GROUPS, TOP_SCORE, population
from fairwidgets.sharing.report import Links, standalone, write_page
from fairwidgets.text import snapshot
from fairwidgets.widgets.link import BundleHolder
from fairwidgets.widgets.options import Option
from fairwidgets.widgets.view import BundledWidget
from fairwidgets.wire.catalogue import Listing

_TITLE = "Can predictive parity and error rate balance hold at once?"
_TWO_NUMBERS = schema.row(schema.NUMBER, schema.NUMBER)


def _pair(low: float, high: float) -> Callable[[object, str, Any], tuple[float, ...]]:
    def check(_: object, name: str, value: Any) -> tuple[float, ...]:
        both = (value, value) if isinstance(value, numbers.Real) else value
        if not isinstance(both, Sequence) or len(both) != 2:
            raise InputError(f"{name} must be one number, or one for each of the two groups.")
        return tuple(number(name, each, low, high) for each in both)

    return check


def _whole_pair(view: object, name: str, value: Any) -> tuple[float, ...]:
    cutoffs = _pair(0, TOP_SCORE)(view, name, value)
    if any(cutoff % 1 for cutoff in cutoffs):
        raise InputError(f"Simulated scores are whole numbers, so {name} must be too.")
    return cutoffs


class Simulator(BundledWidget):
    """Two made-up groups, on which to try for predictive parity and error rate balance at once.

    It needs no data, and runs wholly in the browser. Each option is one number or a pair.

    Parameters
    ----------
    prevalence
        The share with the outcome, from 0.05 to 0.95.
    separation
        How far apart the two outcomes' scores lie, in standard deviations, up to 8.
    cutoffs
        On the score's scale of 0 to 100.

    Examples
    --------
    >>> fw.Simulator(prevalence=(0.5, 0.3), separation=1.5)
    <Simulator>
    """

    _listing = Listing("The simulator", kind="page")

    prevalence = Option((0.6, 0.2), _TWO_NUMBERS, _pair(0.05, 0.95))
    separation = Option((1.5, 1.5), _TWO_NUMBERS, _pair(0.1, 8))
    cutoffs = Option((50, 50), _TWO_NUMBERS, _whole_pair)

    def __init__(self, **options: Any) -> None:
        super().__init__(BundleHolder, **options)

    def to_audit(self, size: int = 10_000) -> Audit:
        """The population as it is set now, with `size` people in each of the groups A and B.

        Examples
        --------
        >>> fw.Simulator(prevalence=(0.5, 0.3)).to_audit().metrics()["prevalence"].tolist()
        [0.5, 0.3]
        """
        table = population(self.prevalence, self.separation, int(number("size", size, 20, 1e9)))
        first, second = self.cutoffs
        return Audit(
            table,
            score="score",
            outcome="outcome",
            group="group",
            count="count",
            reference=GROUPS[1],
            cutoff=second,
            favorable=False,
            group_cutoffs={} if first == second else {GROUPS[0]: first},
        )

    def to_html(self, path: str | PathLike[str]) -> Path:
        """Write the simulator to `path`, as one page that needs no Python and no network.

        Examples
        --------
        >>> fw.Simulator().to_html("simulator.html").name
        'simulator.html'
        """
        return write_page(path, self._page())

    def _page(self, site: Links = ()) -> str:
        payload = {"view": "Simulator", "options": self._option_values()}
        return standalone(_TITLE, payload, self._snapshot(), site)

    def _snapshot(self) -> str:
        audit = self.to_audit()
        table = audit.metrics()[["prevalence", "selection_rate", "fpr", "fnr", "ppv"]]
        return snapshot.html(_TITLE, table, f"{audit.rule}. The people are made up.")
