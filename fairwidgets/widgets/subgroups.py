"""Who is worst off, among all conjunctions of groups and strata."""

import pandas as pd

from fairwidgets.core import schema
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import whole_number
from fairwidgets.core.results.findings.subgroups import (
    MOST_DEPTH,
    USUAL_DEPTH,
    USUAL_MIN_SIZE,
    WORSE_SIGNS,
    Search,
    checked_side,
    explanations,
    live_depth,
    scan,
    search,
    searched_metric,
    worst_off,
)
from fairwidgets.core.results.gaps.direction import shown_rate
from fairwidgets.text import claim_words, numbers, rounding, sentences
from fairwidgets.text.named_table import subgroup_name
from fairwidgets.text.tables import written_subgroups
from fairwidgets.widgets.options import Option
from fairwidgets.widgets.view import View
from fairwidgets.wire.catalogue import Listing, Tab

LEAD = (
    "Of {searched} subgroups searched, {count} clearly worse off than everyone else, "
    "with a {side} {metric}."
)
ONE, SEVERAL = "1 is", "{count} are"
LEAD_NONE = (
    "None of the {searched} subgroups searched is clearly worse off than everyone else, "
    "taking a {side} {metric} as worse."
)
LEAD_EMPTY = "No subgroup has {least} people to count, and others to set them against."
MOST_ROWS = 12


def _metric(view: View, _: str, name: str | None) -> str | None:
    return None if name is None else searched_metric(view._coordinator.comparison, name).name


class Subgroups(View):
    """`Audit.scan`, with each subgroup folded under a broader one that explains it.

    A click on one opens its evidence. `metric`, `depth`, `min_size` and `worse` are as in
    `Audit.scan`, but a search of more than 5,000 subgroups stops at a lesser depth here.

    Examples
    --------
    >>> fw.Subgroups(audit, metric="fpr", depth=2)
    <Subgroups>
    """

    _listing = Listing("Subgroups", question="Who is worst off?", tab=Tab.WHO, place=4)

    metric = Option(None, schema.nullable(schema.TEXT), _metric)
    depth = Option(
        USUAL_DEPTH, schema.COUNT, lambda _, name, given: whole_number(name, given, 1, MOST_DEPTH)
    )
    min_size = Option(
        USUAL_MIN_SIZE, schema.COUNT, lambda _, name, given: whole_number(name, given, 1)
    )
    worse = Option(None, schema.among(None, *WORSE_SIGNS), lambda _, __, side: checked_side(side))

    def _search(self, comparison: Comparison) -> Search:
        metric = searched_metric(comparison, self.metric or shown_rate(comparison))
        depth = live_depth(comparison.study, self.depth)
        return search(
            comparison, metric, depth, self.min_size, comparison.state.confidence, self.worse
        )

    def _lead(self, comparison: Comparison) -> str:
        found = self._search(comparison)
        if found.metric.why_unknowable:
            return sentences.unknowable(found.metric)
        roots = [index for index, cause in explanations(found).items() if cause is None]
        searched, worst = numbers.count(len(found.conditions)), worst_off(found, roots)
        if not found.conditions:
            return LEAD_EMPTY.format(least=self.min_size)
        side, metric = "higher" if found.sign > 0 else "lower", found.metric.title.lower()
        if worst is None:
            return LEAD_NONE.format(searched=searched, side=side, metric=metric)
        count = int((found.sure_gaps > 0).sum())
        who = claim_words.named(comparison, found.conditions[worst])
        sides = who, found.own.value[worst], claim_words.EVERYONE_ELSE, found.rest.value[worst]
        summary = LEAD.format(
            searched=searched,
            side=side,
            metric=metric,
            count=(SEVERAL if count > 1 else ONE).format(count=numbers.count(count)),
        )
        return sentences.joined(
            summary,
            sentences.capitalised(claim_words.rate_headline(comparison, found.metric.name, *sides)),
        )

    def _written_table(self, comparison: Comparison) -> pd.DataFrame | None:
        metric = searched_metric(comparison, self.metric or shown_rate(comparison))
        digits = rounding.metric_digits(comparison, metric.name)
        table = self._table(comparison)
        return None if table is None else written_subgroups(table, digits)

    def _table(self, comparison: Comparison) -> pd.DataFrame | None:
        metric = self.metric or shown_rate(comparison)
        if not comparison.study.can_know(metric):
            return None
        depth = live_depth(comparison.study, self.depth)
        table = scan(comparison, metric, depth, self.min_size, self.worse).head(MOST_ROWS)
        names = [subgroup_name(comparison.study, where) for where in table.pop("where")]
        return table.set_axis(names)
