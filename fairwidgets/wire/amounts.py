"""All that a view of an amount shows: its sentence, charts and table. The page only draws them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from fairwidgets.charts import amounts as charts
from fairwidgets.charts.estimates import EstimateRow, estimates
from fairwidgets.charts.figure import Figure, series_of
from fairwidgets.charts.spans import SpanRow, spans
from fairwidgets.coordinator import Coordinator
from fairwidgets.core.arrays import floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.amount import FEWEST_SHOWN
from fairwidgets.core.errors import one_of
from fairwidgets.core.results.amounts.by_percentile import by_percentile, fewest_in_band
from fairwidgets.core.results.amounts.gaps import AmountGaps, amount_gaps, check_kind, main_kind
from fairwidgets.core.results.amounts.histogram import histograms
from fairwidgets.core.results.amounts.people import people_with
from fairwidgets.core.results.findings.amount_claims import AmountPair
from fairwidgets.core.results.findings.ranking import judged_in_python
from fairwidgets.core.results.findings.shown import leading_amount
from fairwidgets.core.schema import FLAG, TEXT, Json, among, many, nullable, record
from fairwidgets.text import amount_tables, amount_words, numbers, sentences
from fairwidgets.text import strata as strata_words
from fairwidgets.text.amount_tables import Table
from fairwidgets.text.estimated import words
from fairwidgets.wire.drawn import FIGURE, TABLE, sent_figure, sent_table

# The kinds of `Audit.amounts` that a view shows. "error" has the absolute error too. The mean among
# those flagged is not one: at one cutoff less that at the next, it would be one person's amount.
SHOWN_KINDS = ("same_score", "mean", "error")
# How many groups a chart starts with where each has a row, and the most that it can take.
FIRST_ROWS, MOST_ROWS, MOST_LINES = 5, 20, 8
_MOST_STRATA = 24

_MAY_BE_CHANCE_AMONG_ALL = "Allowing for all the comparisons made, it may be chance."
_OF_BARS = (
    "Bars leave out the extremes; means do not. A mark is a mean, and dashes are the reference's."
)
_OF_INTERVALS = "Lines are {level} intervals."
_OF_BANDS = (
    "A mark is the mean of {least} {counted} or more, rounded so as to give nobody away. Shading "
    "shows {level} intervals. The upright line is the cutoff."
)
_TOO_FEW = "Too few {counted} for {marks}: {groups}."
_OF_ERRORS = "Errors mean something only if {model} is in the unit of “{name}”."
_NEEDS_ROWS = "{what} needs the rows, and this audit holds only totals."
_OF_STRATA = "A missing mark means that one of the two has nobody there, or too few to show."
_FIRST_STRATA = "Only the first {count} strata are drawn. The table has all."

_PAIR = {"amount": TEXT, "focus": many(TEXT)}
ARGUMENTS = _PAIR | {"kind": among(*SHOWN_KINDS), "favorable": nullable(FLAG)}
STRATA_ARGUMENTS = _PAIR | {"by": TEXT}
_CHARTS = record({"figures": many(FIGURE), "key": TEXT})
ANSWER = record(
    {
        "headline": TEXT,
        "detail": TEXT,
        "charts": _CHARTS,
        # The same with as many groups as they can hold, if that is more.
        "fuller_charts": nullable(_CHARTS),
        "table": TABLE,
        "may_predict": FLAG,
    }
)


class Drawn(NamedTuple):
    headline: str
    # The gap's size, and what it must not be read without.
    detail: str
    # Given the groups to draw: the charts, and how to read them.
    figures: Callable[[Sequence[int]], list[Figure]]
    key: Callable[[Sequence[int]], str]
    table: Table

    @property
    def lead(self) -> str:
        return sentences.joined(self.headline, self.detail)


def usual_amount(comparison: Comparison) -> str:
    first, *others = comparison.study.amounts
    return leading_amount(comparison) if others else first


def usual_kind(coordinator: Coordinator) -> str:
    return "mean" if coordinator.rows is None else main_kind(coordinator.study)


def checked_kind(coordinator: Coordinator, kind: object) -> str:
    name = check_kind(coordinator.comparison, one_of("kind", kind, SHOWN_KINDS))
    if name != "mean":
        coordinator.study.need_known_groups(f"The kind {name!r}")
        coordinator.need_rows(f"The kind {name!r}")
    return name


def checked_amount(coordinator: Coordinator, name: object) -> str:
    coordinator.study.need_amounts("This view")
    return one_of("amount", str(name), list(coordinator.study.amounts))


def drawn(coordinator: Coordinator, comparison: Comparison, name: str, kind: str) -> Drawn:
    of_means = _two_estimates if comparison.is_estimated else _spread
    draw = {"mean": of_means, "same_score": _along_score, "error": _errors}
    return draw[checked_kind(coordinator, kind)](
        coordinator, comparison, checked_amount(coordinator, name)
    )


def _gaps(coordinator: Coordinator, comparison: Comparison, name: str, kind: str) -> AmountGaps:
    return amount_gaps(comparison, name, kind, coordinator.rows, least=FEWEST_SHOWN)


def _words(comparison: Comparison, name: str, kind: str, gaps: AmountGaps) -> tuple[str, str]:
    headline, rest = amount_words.lead_parts(comparison, name, kind, gaps)
    _, low, high = gaps.gap.take(comparison.focus)
    if (low > 0 or high < 0) and _is_doubted(comparison, name, kind):
        rest = sentences.joined(rest, _MAY_BE_CHANCE_AMONG_ALL)
    cautions = amount_words.cautions(comparison, name, gaps, comparison.pair)
    return headline, sentences.joined(rest, cautions)


def _is_doubted(comparison: Comparison, name: str, kind: str) -> bool:
    """Whether the findings, which allow for their whole search, leave the pair's gap out."""
    for claim in judged_in_python(comparison):
        pair = claim.basis
        if isinstance(pair, AmountPair) and pair.comparison.grouping is comparison.grouping:
            judged = pair.name, pair.kind, pair.comparison.groups[pair.group]
            if judged == (name, kind, comparison.groups[comparison.focus]):
                return not claim.is_real
    return False


def _of_intervals(comparison: Comparison) -> str:
    return _OF_INTERVALS.format(level=sentences.confidence_level(comparison))


def _spread(coordinator: Coordinator, comparison: Comparison, name: str) -> Drawn:
    gaps = _gaps(coordinator, comparison, name, "mean")
    rows, digits = coordinator.rows, amount_words.digits_of(gaps)
    spread = None if rows is None else histograms(comparison, rows, name)
    title = amount_words.title(comparison, name, "mean")

    def figures(groups: Sequence[int]) -> list[Figure]:
        if spread is not None:
            return [charts.distributions(comparison, name, spread, gaps, groups)]
        signed, gap_title = numbers.signed(digits.size), _gap_title(comparison, name)
        return [
            charts.by_group(comparison, title, gaps.mean, digits.value, groups),
            charts.by_group(comparison, gap_title, gaps.gap, signed, groups, centre=0),
        ]

    def key(groups: Sequence[int]) -> str:
        if rows is None:
            what = "A distribution" if comparison.study.decided else "The gap at the same score"
            return sentences.joined(_of_intervals(comparison), _NEEDS_ROWS.format(what=what))
        if spread is None:
            return _of_intervals(comparison)
        barless = [group for group in groups if gaps.people[group] and not spread.bars[group]]
        return sentences.joined(_OF_BARS, _too_few(comparison, barless, "bars"))

    headline, detail = _words(comparison, name, "mean", gaps)
    table = amount_tables.of_groups(comparison, {title: gaps})
    return Drawn(headline=headline, detail=detail, key=key, figures=figures, table=table)


def _two_estimates(coordinator: Coordinator, comparison: Comparison, name: str) -> Drawn:
    """Estimated groups get no distributions: weighting would blur them, with nothing to say so."""
    gaps = _gaps(coordinator, comparison, name, "mean")
    form = numbers.signed(amount_words.digits_of(gaps).size)

    def figures(groups: Sequence[int]) -> list[Figure]:
        rows = [
            SpanRow(series, words.two_means(gaps, "gap", group))
            for group, series in zip(groups, series_of(comparison, groups), strict=True)
        ]
        return [spans(rows, charts.amount_axis(_gap_title(comparison, name)), form, centre=0)]

    headline, detail = _words(comparison, name, "mean", gaps)
    return Drawn(
        headline=headline,
        detail=detail,
        key=lambda _: words.key(comparison),
        figures=figures,
        table=amount_tables.of_estimated_groups(comparison, gaps),
    )


def _too_few(comparison: Comparison, groups: Sequence[int], marks: str) -> str:
    if not groups:
        return ""
    names = sentences.first_few([comparison.labels[group] for group in groups])
    return _TOO_FEW.format(counted=sentences.counted(comparison), marks=marks, groups=names)


def _gap_title(comparison: Comparison, name: str) -> str:
    return f"Gap to {comparison.labels[comparison.reference]} in mean {name}"


def _along_score(coordinator: Coordinator, comparison: Comparison, name: str) -> Drawn:
    gaps = _gaps(coordinator, comparison, name, "same_score")
    bands = by_percentile(comparison, coordinator.need_rows("A mean by score"), name)
    of_bands = _OF_BANDS.format(
        least=fewest_in_band(comparison),
        counted=sentences.counted(comparison),
        level=sentences.confidence_level(comparison),
    )

    def key(groups: Sequence[int]) -> str:
        lineless = [group for group in groups if not bands[group]]
        return sentences.joined(of_bands, _too_few(comparison, lineless, "a line"))

    headline, detail = _words(comparison, name, "same_score", gaps)
    return Drawn(
        headline=headline,
        detail=detail,
        key=key,
        figures=lambda groups: [charts.along_score(comparison, name, bands, groups)],
        table=amount_tables.of_bands(comparison, name, bands),
    )


def _errors(coordinator: Coordinator, comparison: Comparison, name: str) -> Drawn:
    found = {
        kind: _gaps(coordinator, comparison, name, kind) for kind in ("absolute_error", "error")
    }
    by_title = {amount_words.title(comparison, name, kind): found[kind] for kind in found}

    def figures(groups: Sequence[int]) -> list[Figure]:
        return [
            charts.by_group(
                comparison, title, gaps.mean, amount_words.digits_of(gaps).value, groups, centre=0
            )
            for title, gaps in by_title.items()
        ]

    gaps = found["absolute_error"]
    headline, size = amount_words.lead_parts(comparison, name, "absolute_error", gaps)
    if size:  # Without who is worse off: larger amounts have larger errors, and that harms nobody.
        gap = floats(gaps.gap.take(comparison.focus))
        standardized = gaps.standardized[comparison.focus]
        size = amount_words.size(
            comparison, amount_words.digits_of(gaps), gap.tolist(), standardized
        )
    detail = sentences.joined(size, amount_words.cautions(comparison, name, gaps, comparison.pair))
    in_unit = _OF_ERRORS.format(model=comparison.state.model, name=name)
    return Drawn(
        headline=headline,
        detail=detail,
        key=lambda _: sentences.joined(_of_intervals(comparison), in_unit),
        figures=figures,
        table=amount_tables.of_groups(comparison, by_title),
    )


def within_strata(coordinator: Coordinator, comparison: Comparison, name: str, by: str) -> Drawn:
    """The gap between the pair's means, in each stratum of a covariate."""
    name = checked_amount(coordinator, name)
    whole = _gaps(coordinator, comparison, name, "mean")
    strata = {
        label: _gaps(coordinator, stratum, name, "mean")
        for label, stratum in comparison.labelled_strata(by).items()
    }
    digits = numbers.finest(map(amount_words.digits_of, [whole, *strata.values()]))
    [series] = series_of(comparison, [comparison.focus])
    rows = [
        EstimateRow(label, series, floats(gaps.gap.take(comparison.focus)))
        for label, gaps in list(strata.items())[:_MOST_STRATA]
    ]
    title = f"Mean {name}: {series.label} less {comparison.labels[comparison.reference]}"
    figure = estimates(rows, charts.amount_axis(title), numbers.signed(digits.size), centre=0)
    differences = floats([gaps.gap.value[comparison.focus] for gaps in strata.values()])
    subject = sentences.capitalised(amount_words.subject(comparison, name, "mean"))
    withheld = np.sum([gaps.withheld for gaps in strata.values()], axis=0)
    return Drawn(
        headline=strata_words.lead(comparison, subject, by, differences),
        detail=amount_words.cautions(
            comparison, name, whole._replace(withheld=withheld), comparison.pair
        ),
        key=lambda _: sentences.joined(
            _of_intervals(comparison),
            _OF_STRATA if np.isnan(differences).any() else "",
            _FIRST_STRATA.format(count=_MOST_STRATA) if len(strata) > _MOST_STRATA else "",
        ),
        figures=lambda _: [figure],
        table=amount_tables.of_strata(comparison, name, by, strata, digits),
    )


def may_predict(coordinator: Coordinator, comparison: Comparison, name: str) -> bool:
    """Whether the score could be a guess at the amount itself, so that a page offers its errors.

    It must do better than guessing the mean amount for everyone.
    """
    if usual_kind(coordinator) == "mean" or coordinator.rows is None:
        return False
    everyone = comparison.at(where=(), groups=None).once_each
    people = people_with(everyone, coordinator.rows, name)
    if not len(people.amount):
        return False
    return bool(np.mean((people.score - people.amount) ** 2) < np.var(people.amount))


def arguments_for(coordinator: Coordinator, shown: Comparison, choices: Json) -> Json:
    """Those that a page gives, with these choices made."""
    usual = usual_kind(coordinator)
    return _amount_and_focus(shown, choices) | {
        # A note from another audit can name a kind that this one cannot have.
        "kind": usual if usual == "mean" else choices.get("kind") or usual,
        "favorable": None if "favorable" in shown.filled_in else shown.state.favorable,
    }


def strata_arguments_for(shown: Comparison, choices: Json) -> Json:
    by = choices.get("by") or shown.study.covariates[0].name
    return _amount_and_focus(shown, choices) | {"by": by}


def _amount_and_focus(shown: Comparison, choices: Json) -> Json:
    focus = shown.grouping.labels(shown.groups[shown.focus])
    chosen = choices.get("amount")
    is_known = chosen in list(shown.study.amounts)
    return {"amount": chosen if is_known else usual_amount(shown), "focus": focus}


def _with_focus(comparison: Comparison, focus: list[str]) -> Comparison:
    return comparison.at(focus=comparison.grouping.find_labels(focus))


def _sent(shown: Drawn, first: list[int], most: list[int], may_predict: bool = False) -> Json:
    def charts_of(groups: list[int]) -> Json:
        return {"figures": list(map(sent_figure, shown.figures(groups))), "key": shown.key(groups)}

    return {
        "headline": shown.headline,
        "detail": shown.detail,
        "charts": charts_of(first),
        "fuller_charts": charts_of(most) if most != first else None,
        "table": sent_table(shown.table.values, shown.table.texts),
        "may_predict": may_predict,
    }


def answer_rows(
    coordinator: Coordinator,
    comparison: Comparison,
    amount: str,
    focus: list[str],
    kind: str,
    favorable: bool | None,
) -> list[Json]:
    comparison = _with_focus(comparison, focus).at(favorable=favorable)
    ranked = comparison.ranked
    first, most = ranked[:FIRST_ROWS], ranked[:MOST_ROWS]
    if kind == "same_score":
        first, most = comparison.pair, ranked[:MOST_LINES]
    shown = drawn(coordinator, comparison, amount, kind)
    return [_sent(shown, first, most, may_predict(coordinator, comparison, amount))]


def strata_rows(
    coordinator: Coordinator, comparison: Comparison, amount: str, focus: list[str], by: str
) -> list[Json]:
    comparison = _with_focus(comparison, focus)
    shown = within_strata(coordinator, comparison, amount, by)
    return [_sent(shown, comparison.pair, comparison.pair)]
