"""A view as plain HTML, for GitHub, nbconvert, untrusted notebooks and pages without scripts."""

from html import escape

import pandas as pd

from fairwidgets.audit import Audit
from fairwidgets.core.comparison import Comparison
from fairwidgets.text import sentences

_MOST_ROWS = 60


def main_table(audit: Audit) -> pd.DataFrame:
    rates = audit.metrics()
    if audit._now.study.outcome is None:
        return rates
    return audit.confusion().join(rates[["n", "selection_rate", "fpr", "fnr", "ppv"]])


def of_audit(comparison: Comparison, lead: str, table: pd.DataFrame | None) -> str:
    context = f"{sentences.rule(comparison)}. {sentences.filters(comparison)} {sentences.exclusions(comparison)}"
    return html(lead, table, context.strip())


def html(lead: str, table: pd.DataFrame | None, context: str) -> str:
    rows = ""
    if table is not None:
        with pd.option_context("display.max_colwidth", None):
            rows = table.to_html(
                border=0, na_rep="–", max_rows=_MOST_ROWS, float_format="{:.3f}".format
            )
    # The classes stop MathJax from reading two dollar signs in users' text as a formula.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<p><strong>{escape(lead)}</strong></p>{rows}<p><small>{escape(context)}</small></p></div>"
    )
