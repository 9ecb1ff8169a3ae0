"""What `Audit.check(by=)` returns: every gap, judged within each period or stratum."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from fairwidgets.audit import gate
from fairwidgets.audit.checked_amounts import CheckedAmounts, split_names
from fairwidgets.coordinator import Coordinator
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.factor import WITHHELD
from fairwidgets.core.errors import InputError
from fairwidgets.core.results.gaps.disparities import metric_names
from fairwidgets.core.results.over_time.series import is_period, timeline_of
from fairwidgets.core.tables import stack
from fairwidgets.text import numbers, rounding, sentences
from fairwidgets.text.blocks import Block
from fairwidgets.text.named_table import with_names
from fairwidgets.text.over_time import periods

_MUST_WAIT = "must wait for outcomes"
_WHERE = "Outside where {by} is {levels}."


class CheckByStratum(gate.Check):
    def __init__(
        self,
        coordinator: Coordinator,
        by: str,
        models: Sequence[str],
        metrics: str | Sequence[str] | None,
        require: str | None,
        correction: str | None,
    ) -> None:
        # The check of the whole refuses what cannot be checked at all, and looks for changes.
        whole = coordinator.comparison
        super().__init__(whole, models, metrics, require, correction)
        asked, self._amount_names = split_names(whole, metrics)
        self._names, self._by = metric_names(whole, asked), str(by)
        self._is_by_period = is_period(whole.study, by)
        self._strata = {model: self._strata_of(coordinator, model) for model in models}

        if not all(self._strata.values()):
            raise InputError(f"Every level of {self._by!r} is withheld, so no gap can be checked.")
        alone = {model: self._judged(model, together=0) for model in models}
        together = sum(_comparisons(table) for table in alone.values())
        if self._has_gaps and not together:
            raise InputError(
                f"No level of {self._by!r} has both the reference and another group, so no gap "
                "can be checked."
            )
        corrected = {model: self._judged(model, together) for model in models}
        self._tables = corrected if correction else alone
        self.gaps = stack(self._tables, "model") if len(models) > 1 else self._tables[models[0]]
        self._legend = sentences.verdict_legend(whole, together if correction else 0)
        if self._has_gaps:
            self._conclude(stack(corrected, "model"), together, require)

    def _strata_of(self, coordinator: Coordinator, model: str) -> dict[Hashable, Comparison]:
        under_model = Coordinator(
            coordinator.study, coordinator.comparison.at(model=model).state, coordinator.rows
        )
        if self._amount_names:
            divided, rows = under_model.divisible_with_rows(self._by)
            divided = Comparison(divided.study, divided.state, rows=rows)
        else:
            divided = under_model.divisible_by(self._by)
        # Each group's pool holds other strata, so there is nothing in it to compare.
        return {
            level: stratum
            for level, stratum in divided.strata(self._by).items()
            if level != WITHHELD and any(stratum.buckets)
        }

    def _judged(self, model: str, together: int) -> pd.DataFrame:
        tables = {}
        for level, stratum in self._strata[model].items():
            amounts = CheckedAmounts(stratum, self._amount_names, together, may_be_empty=True)
            table = gate._table(stratum, self._names, together, amounts)
            tables[level] = self._without_errors(table) if level in self._waiting() else table
        return stack(tables, self._by)

    def _waiting(self) -> list[Hashable]:
        if not self._is_by_period:
            return []
        timeline = timeline_of(self._comparison.study)
        return [timeline.periods.levels[code] for code in np.flatnonzero(timeline.awaits_outcomes)]

    def _without_errors(self, table: pd.DataFrame) -> pd.DataFrame:
        metrics = self._comparison.study.metrics
        early = [name for name in self._names if metrics[name].needs_outcome]
        must_wait = table.index.get_level_values("metric").isin(early)
        table = table.copy()
        table.loc[must_wait, table.select_dtypes("number").columns] = np.nan
        table.loc[must_wait & (table["verdict"] != "reference"), "verdict"] = "inconclusive"
        table.loc[must_wait, "note"] = _MUST_WAIT
        return table

    def _conclude(self, corrected: pd.DataFrame, together: int, require: str | None) -> None:
        whole, verdicts = self._comparison, self.gaps["verdict"]
        found = set(verdicts)
        verdict = next((each for each in ("outside", "inconclusive") if each in found), "within")
        levels = self.gaps.index[verdicts == "outside"].get_level_values(self._by).unique()
        said = [gate._conclusion(self.gaps, corrected, verdict, together)]
        if names := list(map(str, levels)):
            said.append(_WHERE.format(by=self._by, levels=sentences.first_few(names)))
        if self._is_by_period:
            said += [periods.waiting(whole, whole.study.metrics[name]) for name in self._names]
        conclusion = sentences.joined(*dict.fromkeys(said))
        conclusion = self._changes.with_conclusion(verdict, conclusion, is_pooled=False)
        verdict = self._changes.with_verdict(verdict)

        unjudged = [said for each in self._amounts.values() for said in each.real_with_no_ratio()]
        self.verdict = verdict
        self._passes = (verdict == "within" if require else verdict != "outside") and not unjudged
        required = gate.REQUIRED if require and verdict == "inconclusive" else ""
        self._of_gaps = sentences.joined(conclusion, required, *unjudged)

    def _blocks(self) -> list[Block]:
        blocks: list[Block] = [self._conclusion]
        if not self._has_gaps:
            return blocks
        for model, context in self._contexts.items():
            blocks += [context, self._shown_by_stratum(model)]
        notes = periods.on_periods(self._comparison) if self._is_by_period else []
        return [*blocks, sentences.joined(*notes, self._legend)]

    def _shown_by_stratum(self, model: str) -> pd.DataFrame:
        """Without the reference's own rows, since there is a table's worth for each stratum."""
        as_ratio, shown = rounding.ratio_format(self._comparison), []
        for level, stratum in self._strata[model].items():
            table = self._tables[model]
            table = table[table.index.get_level_values(0) == level].droplevel(0)
            table = with_names(stratum, table, renamed=sentences.small_names(stratum))
            table = table[table["verdict"] != "reference"]
            ratios = table[["ratio", "ratio_low", "ratio_high"]].to_numpy()
            columns = {
                "group": table.index.get_level_values("group"),
                "metric": table.index.get_level_values("metric"),
                "ratio": [numbers.with_interval(ratio, as_ratio) for ratio in ratios],
                "verdict": table["verdict"].tolist(),
                "note": table["note"].tolist(),
            }
            shown.append(pd.DataFrame(columns, index=pd.Index([str(level)] * len(table))))
        whole = pd.concat(shown).rename_axis(self._by)
        return whole if any(whole["note"]) else whole.drop(columns="note")


def _comparisons(table: pd.DataFrame) -> int:
    return int((table["difference"].notna() & (table["verdict"] != "reference")).sum())


def checked(
    coordinator: Coordinator,
    models: Sequence[str],
    metrics: str | Sequence[str] | None,
    *,
    by: str | None,
    require: str | None,
    correction: str | None,
) -> gate.Check:
    if by is None:
        return gate.Check(coordinator.comparison, models, metrics, require, correction)
    return CheckByStratum(coordinator, by, models, metrics, require, correction)
