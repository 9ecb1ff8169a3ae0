"""A view as plain HTML, for GitHub, nbconvert, untrusted notebooks and pages without scripts."""

from collections.abc import Sequence
from html import escape

import pandas as pd

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.amount import FEWEST_SHOWN
from fairwidgets.core.counts.factor import NOT_SHOWN
from fairwidgets.core.results.amounts.gaps import amount_gaps
from fairwidgets.core.results.gaps.metric_table import confusion_with_unknown, metrics
from fairwidgets.text import amount_words, numbers
from fairwidgets.text.tables import written

_MOST_ROWS = 60
_RATES = ("selection_rate", "fpr", "fnr", "ppv")


def main_table(comparison: Comparison) -> pd.DataFrame:
    if not comparison.study.has_decision:
        return marked_withheld(comparison, comparison.table(_mean_amounts))
    table = comparison.table(metrics)
    if comparison.study.outcome is not None:
        rates = table[["n", *filter(comparison.study.can_know, _RATES)]]
        table = comparison.table(confusion_with_unknown).join(rates)
    return marked_withheld(comparison, written(table, [comparison]))


def _mean_amounts(comparison: Comparison) -> pd.DataFrame:
    columns = {"n": list(map(numbers.count, comparison.totals.people))}
    for name in comparison.study.amounts:
        gaps = amount_gaps(comparison, name, least=FEWEST_SHOWN)
        form = amount_words.digits_of(gaps).value
        columns[amount_words.title(comparison, name, "mean")] = list(map(form, gaps.mean.value))
    return pd.DataFrame(columns, index=comparison.index())


def marked_withheld(comparison: Comparison, table: pd.DataFrame) -> pd.DataFrame:
    """In a table with a row for each group, a word in place of counts that are not really zero."""
    withheld = [group for group in range(len(table)) if comparison.is_withheld(group)]
    if withheld:
        table = table.astype(object)
        table.iloc[withheld] = NOT_SHOWN
    return table


def html(lead: str, table: pd.DataFrame | None, context: str, more: Sequence[str] = ()) -> str:
    rows = "".join(f"<p>{escape(sentence)}</p>" for sentence in more)
    if table is not None:
        with pd.option_context("display.max_colwidth", None):
            rows += table.to_html(
                border=0, na_rep="–", max_rows=_MOST_ROWS, float_format="{:.3f}".format
            )
    # The classes stop MathJax from reading two dollar signs in users' text as a formula.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<p><strong>{escape(lead)}</strong></p>{rows}<p><small>{escape(context)}</small></p></div>"
    )
