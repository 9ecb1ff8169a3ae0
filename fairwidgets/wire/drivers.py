"""The sentence, the chart and the table of the view of drivers. The page only draws them."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.charts.estimates import EstimateRow
from fairwidgets.charts.figure import PLAIN_TICKS, Axis, Figure, Series, series_of
from fairwidgets.charts.palette import NEUTRAL_RANK
from fairwidgets.charts.waterfall import waterfall
from fairwidgets.coordinator import Coordinator
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.amount import FEWEST_SHOWN
from fairwidgets.core.counts.factor import distinct_names
from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import warn
from fairwidgets.core.metrics import UNBOUNDED
from fairwidgets.core.results.explanations.disclosure import Protection
from fairwidgets.core.results.explanations.drivers import People, no_split
from fairwidgets.core.results.explanations.quantity import MeanAmount, Quantity, quantity_named
from fairwidgets.core.results.gaps.direction import shown_rate
from fairwidgets.core.schema import FLAG, TEXT, Json, record
from fairwidgets.text import amount_words, drivers, numbers
from fairwidgets.text.sentences import Lead
from fairwidgets.wire.amounts import usual_amount
from fairwidgets.wire.drawn import FIGURE, TABLE, sent_figure, sent_table

_UNEXPLAINED, _WHOLE_GAP, _COVARIATES = "Unexplained", "Whole gap", "Covariates"
_TITLE = "Gap in {name}{unit}"
_HEADINGS = ["Part", "Gap", "Gap low", "Gap high", "Share of the gap"]
_POINTS_IN_ONE = 100
# With up to this many covariates, a report's reader can tick any of them: 8 answers.
_MOST_COVARIATES_TO_TICK = 3
_MOST_AMOUNTS = 6
ANSWER = record(
    {"headline": TEXT, "detail": TEXT, "has_parts": FLAG, "figure": FIGURE, "table": TABLE}
)


class Account(NamedTuple):
    """Of the focus's gap from the reference."""

    lead: Lead
    figure: Figure
    # The columns `gap low high share`, by the name that is shown for each part; and as text.
    table: pd.DataFrame
    written: pd.DataFrame


def ticked(study: Study, chosen: Sequence[str] | None) -> list[str]:
    """The covariates that a view shows, in the audit's order. With no choice made, all."""
    return [each.name for each in study.covariates if chosen is None or each.name in chosen]


def quantity_shown(comparison: Comparison, choices: Json) -> str:
    """Until one is chosen, it is the rate or the amount that the other views show."""
    if comparison.study.has_decision:
        return str(choices.get("of") or shown_rate(comparison))
    return str(choices.get("of") or choices.get("amount") or usual_amount(comparison))


def account_of(
    coordinator: Coordinator, comparison: Comparison, of: str, covariates: Sequence[str]
) -> Account:
    rows, focus = coordinator.need_rows("Splitting a gap"), comparison.focus
    quantity = quantity_named(comparison, of, least=FEWEST_SHOWN)
    # A page or a note may name only the audit's own covariates, and no other column of the data.
    names = [comparison.study.covariate(name).name for name in covariates]
    if drivers.why_nothing_to_split(comparison, quantity):
        split = no_split(names)
    else:
        split = People(comparison, rows, names, quantity, [focus]).split(
            focus, _protection(comparison, quantity)
        )
    for caution in split.cautions:
        warn(caution)

    wording = drivers.wording_of(comparison, quantity, split)
    parts = distinct_names([*split.table.index[:-2], _UNEXPLAINED, _WHOLE_GAP])
    table = split.table.set_axis(pd.Index(parts, name="part"))
    # A share of a gap that may be none could be anything.
    if not drivers.is_sure(table.iloc[-1]):
        table = table.assign(share=np.nan)
    written = table[["gap", "low", "high"]].map(numbers.signed(wording.digits.size))
    return Account(
        lead=drivers.lead(comparison, quantity, split),
        figure=_figure(comparison, table, wording),
        table=table,
        written=written.assign(share=table["share"].map(numbers.in_percent(0).value)),
    )


def _protection(comparison: Comparison, quantity: Quantity) -> Protection | None:
    """The parts of a gap in an amount get one digit more than is shown."""
    if not isinstance(quantity, MeanAmount):
        return None
    gaps = quantity.gaps(comparison)
    return Protection(
        step=10.0 ** -(amount_words.digits_of(gaps).decimals + 1),
        deviation=float(gaps.deviation[comparison.focus]),
        known_sets=quantity.known_sets(comparison.study),
    )


def _figure(comparison: Comparison, table: pd.DataFrame, wording: drivers.Wording) -> Figure:
    [focus] = series_of(comparison, [comparison.focus])
    series = [Series(_COVARIATES, NEUTRAL_RANK)] * (len(table) - 2) + [focus, focus]
    scale = _POINTS_IN_ONE if wording.unit else 1
    estimates = scale * table[["gap", "low", "high"]].to_numpy()
    rows = [EstimateRow(*row) for row in zip(table.index, series, estimates, strict=True)]
    title = _TITLE.format(name=wording.name, unit=wording.unit and f", in{wording.unit}")
    size = numbers.signed(wording.digits.size)
    return waterfall(rows, Axis(title, UNBOUNDED, PLAIN_TICKS), lambda gap: size(gap / scale))


def answer_rows(
    coordinator: Coordinator,
    comparison: Comparison,
    focus: list[str],
    of: str,
    covariates: list[str],
) -> list[Json]:
    """One row, which holds the whole account."""
    comparison = comparison.at(focus=comparison.grouping.find_labels(focus))
    account = account_of(coordinator, comparison, of, covariates)
    values, texts = (
        each.reset_index().set_axis(_HEADINGS, axis=1) for each in (account.table, account.written)
    )
    row = {
        **account.lead._asdict(),
        "has_parts": bool(account.table["gap"].iloc[:-1].notna().any()),
        "figure": sent_figure(account.figure),
        "table": sent_table(values, texts),
    }
    return [row]


def arguments_for(comparison: Comparison, choices: Json) -> Json:
    """What the view asks with these choices made. A note's may be of any type."""
    chosen = choices.get("covariates")
    return {
        "focus": comparison.grouping.labels(comparison.groups[comparison.focus]),
        "of": quantity_shown(comparison, choices),
        "covariates": ticked(comparison.study, chosen if isinstance(chosen, list) else None),
    }


def usual_arguments(shown: Comparison) -> list[Json]:
    """With each group as the focus, for each amount, and with each choice of a few ticks."""
    study = shown.study
    asked = [arguments_for(shown.at(focus=shown.groups[group]), {}) for group in shown.others]
    asked += [arguments_for(shown, {"of": name}) for name in list(study.amounts)[:_MOST_AMOUNTS]]
    names = ticked(study, None)
    # Not for an amount: answers that are each safe could together give one person's away.
    if study.has_decision and len(names) <= _MOST_COVARIATES_TO_TICK:
        for size in range(len(names)):
            for some in combinations(names, size):
                asked.append(arguments_for(shown, {"covariates": list(some)}))
    return asked
