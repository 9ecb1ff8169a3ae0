"""The table for a paper: figures and intervals as text, which LaTeX takes as it is."""

import math
import re
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.names import key_text
from fairwidgets.core.read_only import ReadOnlyDict
from fairwidgets.core.results.gaps.disparities import gaps, metric_names
from fairwidgets.text import numbers, sentences, setting
from fairwidgets.text.snapshot import marked_withheld

_USUAL = ("prevalence", "selection_rate", "fpr", "fnr", "ppv", "auc")
_MOST_DECIMALS = 6
_OF_ESTIMATES = "Rates are weighted by the probabilities. Intervals span a regression's too."
_IN_LATEX = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # At the start of a row, these would be read as an option of the line break before.
    "[": "{[}",
    "*": "{*}",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "Δ": r"$\Delta$",
}


class PaperTable(pd.DataFrame):
    # Each group's name by its key. pandas hands what is in `_metadata` on to tables made from this.
    _metadata = ["_group_names"]  # noqa: RUF012
    _group_names: Mapping[Hashable, str] = ReadOnlyDict()

    @property
    def _constructor(self) -> type["PaperTable"]:
        return PaperTable

    def to_latex(self, buf: Any = None, **options: Any) -> Any:
        """As pandas does it, with every name escaped and with the caption."""

        def heading(key: Hashable) -> str:
            return _latex(self._group_names.get(key, key_text(key)))

        names = [name if name is None else _latex(name) for name in self.index.names]
        escaped = pd.DataFrame(self).map(_latex).rename(index=heading, columns=heading)
        caption = {"caption": _latex(self.attrs["caption"])} if "caption" in self.attrs else {}
        options = caption | options | {"escape": False}
        return escaped.rename_axis(names).to_latex(buf, **options)


def paper_table(comparison: Comparison, metrics: str | Sequence[str] | None) -> pd.DataFrame:
    study = comparison.study
    lacks_auc = study.decided or comparison.is_estimated
    usual = [name for name in _USUAL if study.can_know(name) and not (lacks_auc and name == "auc")]
    heading = sentences.capitalised(sentences.counted(comparison))
    columns = {
        heading: list(map(sentences.count_format(comparison), comparison.counts.people.total()))
    }
    for name in metric_names(comparison, metrics or usual):
        found = gaps(comparison, name)
        form = numbers.fixed(_decimals(found["value"][comparison.pair]))
        estimates = zip(found["value"], found["low"], found["high"], strict=True)
        columns[study.metrics[name].title] = [
            numbers.with_interval(estimate, form).replace("−", "-") for estimate in estimates
        ]
    table = PaperTable(marked_withheld(comparison, pd.DataFrame(columns, comparison.index())))
    table._group_names = dict(zip(comparison.keys, comparison.labels, strict=True))
    table.attrs["caption"] = sentences.joined(
        setting.setting(comparison),
        setting.exclusions(comparison),
        "Rates are weighted." if study.weighted else "",
        _OF_ESTIMATES if comparison.is_estimated else "",
        setting.clustering(comparison),
        f"In brackets: {sentences.confidence_level(comparison)} confidence intervals.",
    )
    return table


def _decimals(values: Any) -> int:
    """Two, or as many as a rate near 0 or 1 needs to show two digits of its own."""
    room = np.minimum(np.abs(values), np.abs(1 - values))
    least = room[room > 0].min(initial=1)
    return min(max(2, 1 - math.floor(math.log10(least))), _MOST_DECIMALS)


def _latex(value: object) -> str:
    return "".join(_IN_LATEX.get(sign, sign) for sign in re.sub(r"\s+", " ", str(value)))
