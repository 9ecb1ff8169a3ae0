"""Adverse impact in words: the gap that the page is about, and then what the rule makes of it."""

import math
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import NOISE, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.grouping import Codes
from fairwidgets.core.counts.names import members_name
from fairwidgets.core.counts.withholding import has_withheld_groups
from fairwidgets.core.results.selection.adverse_impact import (
    FOUR_FIFTHS,
    group_table,
)
from fairwidgets.core.results.selection.local_law_144 import (
    ABOVE,
    TOO_SMALL,
    Median,
    categories,
    category_tables,
    selected_as,
)
from fairwidgets.core.stats.correlation import correlation_of
from fairwidgets.core.stats.effective_size import Proportion
from fairwidgets.core.stats.intervals import wilson
from fairwidgets.core.stats.significance import proportions_p
from fairwidgets.text import numbers, rounding, sentences
from fairwidgets.text.estimated.selection import under_the_rule
from fairwidgets.text.tables import with_formats

PAIR = "{own} of {who} {event}, against {base} of {others}{hidden}."
WERE = "were {side}"
# 1.4% against 0.7% denied is 98.6% against 99.3% approved, which passes.
HIDDEN = ": {ratio} times as often, though the rule counts those {selected}"
RULE = "{who} below four fifths of {benchmark} ({top}, {rate} {selected}){doubt}."
NONE_BELOW, NO_CATEGORY_BELOW = "No group is", "No category is"
ONE_BELOW, SEVERAL_BELOW = "{group} ({ratio}) is", "{group} ({ratio}) and {count} more are"
BENCHMARK_NAMES = {"highest": "the highest rate", "reference": "the reference's rate"}
RESTS_ON_FEW = ", but that rests on only {people} {counted} in {group}"
MAY_BE_CHANCE = ", though that may be chance"
BY_CHANCE = "Chance alone could explain that."
SMALLER_GAP = (
    "But the gap for {group}{size} is beyond chance, and under 29 CFR 1607.4(D) a smaller gap may "
    "still be adverse impact where it is significant, statistically and practically."
)
SIZE, SHORTFALL = " (a ratio of {ratio}{shortfall})", ", and {people} {counted} short"
IN_TABLES = "In {count} of {total} tables, a category is below four fifths."
SOME_UNRATED = "Categories under 2% are not in the ratios."
SOME_WITHHELD = "Small groups are withheld, and are not in the ratios."
NOBODY = "Nobody in {where} is {selected}, so there are no impact ratios."
NOBODY_WHERE = {"highest": "any known group", "reference": "the reference group"}
ALONE = "Impact ratios compare two known groups, and there are not two here."


class Row(NamedTuple):
    """A group that has a rate, and takes part in the ratios."""

    label: str
    # Its people, as a sentence names them.
    members: str
    people: float
    rate: float
    size: float
    # The rate's `batch_pulls`, which show how it moves with another.
    pulls: tuple[float, ...]
    ratio: float
    # Against the benchmark, which itself has none.
    p_value: float
    is_below: bool
    to_parity: float


class Section(NamedTuple):
    """One table of ratios."""

    rows: list[Row]
    # The focus and the reference, if both are among its rows.
    pair: list[Row]

    @property
    def benchmark(self) -> Row | None:
        untested = (row for row in self.rows if math.isnan(row.p_value))
        return next((row for row in untested if not math.isnan(row.ratio)), None)

    @property
    def below(self) -> list[Row]:
        return [row for row in self.rows if row.is_below]


class _Table(NamedTuple):
    # The columns that form its groups.
    columns: tuple[str, ...]
    groups: Sequence[Codes]
    rows: list[dict[Hashable, Any]]


class Layout(NamedTuple):
    against: str = "highest"
    ll144: bool = False
    median: Median | None = None
    exclude_small: bool = False


def lead(comparison: Comparison, layout: Layout) -> str:
    if comparison.is_estimated:
        return sentences.joined(
            sentences.metric_lead(comparison, "selection_rate"),
            under_the_rule(
                comparison, group_table(comparison, layout.against), BENCHMARK_NAMES[layout.against]
            ),
        )
    tables = _tables(comparison, layout)
    is_trimmed = any(row["note"] == TOO_SMALL for table in tables for row in table.rows)
    return sentences.joined(
        _finding(comparison, layout, _sections(comparison, tables)),
        SOME_UNRATED if is_trimmed else "",
        SOME_WITHHELD if has_withheld_groups(comparison.study) else "",
    )


def written_selections(comparison: Comparison, layout: Layout, table: pd.DataFrame) -> pd.DataFrame:
    """A table of adverse impact, rounded as its lead is."""
    digits = _digits(comparison, layout, _sections(comparison, _tables(comparison, layout)))
    if comparison.state.favorable is False:  # The lead speaks of those who get the harm.
        table = table.copy()
        place = list(table.columns).index("selection_rate")
        table.insert(place, "not_selected", 1 - table["selection_rate"])
    rates = dict.fromkeys(("not_selected", "selection_rate"), digits.value)
    ratio = numbers.ratio_format(FOUR_FIFTHS)
    ratios = ("impact_ratio", "impact_ratio_linear", "ratio_low", "ratio_high")
    return with_formats(table, rates | dict.fromkeys(ratios, ratio))


def _tables(comparison: Comparison, layout: Layout) -> list[_Table]:
    if not layout.ll144:
        rows = group_table(comparison, layout.against).to_dict("records")
        return [_Table(comparison.state.group_by, comparison.groups, rows)]
    found = category_tables(comparison, layout.median, layout.exclude_small).values()
    tables = []
    for columns, table in zip(categories(comparison), found, strict=True):
        grouping = comparison.study.grouping(columns)
        known = [codes for codes in grouping.buckets if codes not in grouping.unknown]
        tables.append(_Table(columns, known, table.to_dict("records")[: len(known)]))
    return tables


def _sections(comparison: Comparison, tables: Sequence[_Table]) -> list[Section]:
    sections = []
    for table in tables:
        grouping = comparison.study.grouping(table.columns)
        rows = {
            codes: Row(
                label=grouping.label(codes),
                members=members_name(grouping.levels(codes), comparison.study.words.people),
                people=cells.get("people", cells["n"]),
                rate=cells["selection_rate"],
                size=cells["effective_size"],
                pulls=cells["pulls"],
                ratio=cells["impact_ratio"],
                p_value=cells["p_value"],
                is_below=cells["below_four_fifths"] is True,
                to_parity=cells["to_parity"],
            )
            for codes, cells in zip(table.groups, table.rows, strict=True)
            if not cells["note"] and not math.isnan(cells["selection_rate"])
        }
        sides = [comparison.groups[group] for group in comparison.pair]
        pair = [rows[codes] for codes in sides if codes in rows]
        is_ours = table.columns == comparison.state.group_by and len(pair) == 2
        sections.append(Section(list(rows.values()), pair if is_ours else []))
    return sections


def _digits(comparison: Comparison, layout: Layout, sections: Sequence[Section]) -> numbers.Digits:
    if layout.median is None:
        return rounding.metric_digits(comparison, "selection_rate")
    pairs = []
    for section in sections:
        if section.benchmark:
            pairs += rounding.rates_against(
                _rates(section.rows), section.rows.index(section.benchmark)
            )
    return numbers.rate_digits(pairs)


def _rates(rows: Sequence[Row]) -> Proportion:
    return Proportion(floats([row.rate for row in rows]), floats([row.size for row in rows]))


def _finding(comparison: Comparison, layout: Layout, sections: list[Section]) -> str:
    rated = [section for section in sections if section.benchmark and len(section.rows) > 1]
    if not rated:
        if all(math.isnan(row.p_value) for section in sections for row in section.rows):
            return ALONE
        selected = selected_as(comparison, layout.median)
        return NOBODY.format(where=NOBODY_WHERE[layout.against], selected=selected)

    # One table is put in words: by preference one with a sure shortfall, and the page's own.
    section = min(
        rated,
        key=lambda each: (
            not any(_is_significant(comparison, row) for row in each.below),
            not each.below,
            not each.pair,
        ),
    )
    digits = _digits(comparison, layout, sections)
    pair, is_sure = _opening_pair(comparison, section)
    pair = sorted(pair, key=lambda row: round(row.rate, 9))  # The worse off first, as in a finding.
    failing = sum(1 for each in rated if each.below)
    return sentences.joined(
        _pair_sentence(comparison, layout, pair, digits),
        _rule_sentence(comparison, layout, section, pair, is_sure, digits),
        _smaller_gap(comparison, layout, section, pair),
        IN_TABLES.format(count=failing, total=len(rated)) if failing and len(rated) > 1 else "",
    )


def _is_significant(comparison: Comparison, row: Row) -> bool:
    return row.p_value < 1 - comparison.state.confidence


def _differ(comparison: Comparison, pair: Sequence[Row], tests: int) -> bool:
    """Whether two rates differ by more than chance, as one of so many tests."""
    own, base = pair
    weighted = comparison.study.has_effective_sizes
    correlation = float(correlation_of(floats(own.pulls), floats(base.pulls)))
    p_value = proportions_p(own.rate, own.size, base.rate, base.size, weighted, correlation)
    return p_value * tests < 1 - comparison.state.confidence


def _opening_pair(comparison: Comparison, section: Section) -> tuple[list[Row], bool]:
    """The page's pair, unless its gap is not sure and another is; and whether it is sure."""
    rows = section.rows
    if section.pair and _differ(comparison, section.pair, tests=1):
        return section.pair, True
    # A small group's luck makes it neither the surely best placed nor the surely worst.
    low, high = wilson(*_rates(rows), comparison.z)
    best = rows[int(np.argmax(low.round(9)))]
    worst = min(
        (at for at, row in enumerate(rows) if row is not best),
        key=lambda at: round(float(high[at]), 9),
    )
    for own in [*section.pair[:1], rows[worst]]:
        if own.rate < best.rate and _differ(comparison, [own, best], math.comb(len(rows), 2)):
            return [own, best], True
    return section.pair or [rows[worst], best], False


def _pair_sentence(
    comparison: Comparison, layout: Layout, pair: list[Row], digits: numbers.Digits
) -> str:
    """As the findings put it: of those who are flagged, unless a harm spares only a minority."""
    is_harm, words = comparison.state.favorable is False, comparison.study.words
    own, base = (1 - row.rate if is_harm else row.rate for row in pair)
    hidden = ""
    if (
        is_harm
        and _passes(own=1 - own, base=1 - base)
        and min(own, base) > 0
        and not _passes(own, base)
    ):
        hidden = HIDDEN.format(
            ratio=rounding.ratio_format(comparison)(own / base),
            selected=selected_as(comparison, layout.median),
        )
    event = WERE.format(side=ABOVE) if layout.median else words.phrases["were_flagged"]
    if is_harm and not layout.median and own + base > 1 + NOISE:
        own, base, event = 1 - own, 1 - base, words.phrases["were_clear"]
    who, others = (row.members for row in pair)
    return PAIR.format(
        own=digits.value(own),
        who=who,
        event=event,
        base=digits.value(base),
        others=others,
        hidden=hidden,
    )


def _passes(own: float, base: float) -> bool:
    return min(own, base) >= (FOUR_FIFTHS - NOISE) * max(own, base)


def _rule_sentence(
    comparison: Comparison,
    layout: Layout,
    section: Section,
    pair: list[Row],
    is_sure: bool,
    digits: numbers.Digits,
) -> str:
    """Who is below the line. Any doubt is tied to the ratio that it is about."""
    top, below = section.benchmark, section.below
    assert top is not None
    who, doubt, by_chance = NO_CATEGORY_BELOW if layout.ll144 else NONE_BELOW, "", ""
    involved = pair
    if below:
        named = min(
            below,
            key=lambda row: (
                not _is_significant(comparison, row),
                row not in pair,
                round(row.ratio, 9),
            ),
        )
        who = (SEVERAL_BELOW if len(below) > 1 else ONE_BELOW).format(
            group=named.label,
            ratio=numbers.ratio_format(FOUR_FIFTHS)(named.ratio),
            count=len(below) - 1,
        )
        involved = [named, top]
        if not _is_significant(comparison, named):
            doubt, by_chance = (MAY_BE_CHANCE, "") if is_sure else ("", BY_CHANCE)
    smaller = min(involved, key=lambda row: row.people)
    if smaller.people < sentences.SMALL_GROUP:
        doubt = RESTS_ON_FEW.format(
            people=numbers.count(smaller.people),
            counted=sentences.counted(comparison),
            group=smaller.label,
        )
    rule = RULE.format(
        who=who,
        benchmark=BENCHMARK_NAMES[layout.against],
        top=top.label,
        rate=digits.value(top.rate),
        selected=selected_as(comparison, layout.median),
        doubt=doubt,
    )
    return sentences.joined(rule, by_chance)


def _smaller_gap(comparison: Comparison, layout: Layout, section: Section, pair: list[Row]) -> str:
    """Passing four fifths is no clearance, where the gap is sure."""
    worse, better = pair
    tests = math.comb(len(section.rows), 2) if layout.against == "highest" else 1
    if worse.is_below or any(_is_significant(comparison, row) for row in section.below):
        return ""
    if not _passes(worse.rate, better.rate) or not _differ(comparison, pair, tests):
        return ""
    size = ""
    if better is section.benchmark:  # The table then has these figures.
        people = SHORTFALL.format(
            people=numbers.count(worse.to_parity), counted=sentences.counted(comparison)
        )
        size = SIZE.format(
            ratio=numbers.ratio_format(FOUR_FIFTHS)(worse.ratio),
            shortfall="" if comparison.study.weighted else people,  # Weights have no set scale.
        )
    return SMALLER_GAP.format(group=worse.label, size=size)
