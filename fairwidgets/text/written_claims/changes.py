"""A change in a gap, as a finding shows it: who, since when, and from what to what."""

from collections.abc import Sequence

from fairwidgets.core.arrays import divide
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.metrics import Metric
from fairwidgets.core.results.findings.change_claims import (
    Change,
    change_of,
    followed_rates,
)
from fairwidgets.core.results.findings.claim import Claim, Side, distance_from_zero
from fairwidgets.core.results.over_time.changes import Series, histories
from fairwidgets.core.results.over_time.series import timeline_of
from fairwidgets.text import numbers, rounding, sentences
from fairwidgets.text.over_time import periods
from fairwidgets.text.written_claims.parts import Link, Remark, Row, SideRow, Written

_MEASURE = "the change in {rate}"
_SHARES = "{when}, {among}{own} of {who} {event}, against {base} of {others}."
_VALUES = "{when}, {rate} was {own} for {who}, against {base} for {others}."
_PAIR = "{own} against {base}"
_BEFORE = "{when} it was {pair}, and over {all_periods} {whole}."
_NARROWED = "The gap has narrowed: {when} it is {pair}."
_RATIO = "The ratio went from {before} to {after}{latest}."
_LATEST = ", and was {ratio} in {period}"
_MOVED = "With {level} confidence the gap moved by at least {size} points."
_VERDICTS = {
    "outside": "{when} it {is_or_was} beyond the tolerance.",
    "inconclusive": "{when} it may {be} beyond the tolerance, or within it.",
    "within": "{when} it {is_or_was} within the tolerance.",
}
_NO_CHANGE = "No change in a gap in {rate} stands out over the {count} for {groups}."
_ONLY_ALONE = (
    "Taken alone, the gap in {rate} has changed for {groups}. Allowing for the whole search, that "
    "may be chance."
)
_TOO_FEW = "Too few {unit}s to look for a change in {rate}: {groups}."
# In the small picture, the longer interval ends this far along.
_FILLED = 0.95


def written(claim: Claim) -> Written:
    change = change_of(claim)
    comparison, metric = change.comparison, change.whole.metric
    own, other = _sides(change)
    digits, stretch = digits_of(change), stretch_of(claim)
    when = when_was(change, stretch)
    return Written(
        name=metric.name,
        measure=_MEASURE.format(rate=metric.name_in_sentence),
        verdict="outside" if claim.verdict == "outside" else "real",
        headline=_headline(claim, when),
        size=sentences.joined(_other_stretch(claim), _ratios(claim)),
        certainty=_certainty(claim, when),
        cautions=sentences.rests_on_few(
            comparison, {own: claim.own.out_of, other: claim.other.out_of}
        ),
        heading=f"{metric.title}, {when}",
        own=_side_row(claim, comparison.labels[own], claim.own),
        other=_side_row(claim, comparison.labels[other], claim.other),
        gap=_in_points("Gap, in points", *claim.gap, digits=digits),
        relative=_in_points("Change in the gap", *change.shift, digits=digits),
        link=_link(change),
    )


def stretch_of(claim: Claim) -> Series:
    """The periods that the claim's own figures are of."""
    change = change_of(claim)
    return change.after if claim.kind == "change" else change.before


def _sides(change: Change) -> tuple[int, int]:
    group, reference = change.group, change.comparison.reference
    return (reference, group) if change.is_reversed else (group, reference)


def digits_of(change: Change) -> numbers.Digits:
    wider = max((change.before.rates(), change.after.rates()), key=lambda two: abs(two[0] - two[1]))
    name = change.whole.metric.name
    return rounding.metric_digits(change.comparison, name, numbers.Rates(*wider))


def when_was(change: Change, stretch: Series) -> str:
    """Such as "since September 2024". One that stops short of the last period gives its end."""
    timeline = timeline_of(change.comparison.study)
    first, last = stretch.periods[[0, -1]].tolist()
    if first == last:
        return f"{'on' if timeline.unit == 'day' else 'in'} {periods.name_of(timeline, first)}"
    if last == len(timeline.periods.levels) - 1:
        return f"since {periods.name_of(timeline, first)}"
    return f"from {periods.span_of(timeline, first, last)}"


def _headline(claim: Claim, when: str) -> str:
    change = change_of(claim)
    comparison, metric, digits = change.comparison, change.whole.metric, digits_of(change)
    phrases, (own, other) = comparison.study.words.phrases, _sides(change)
    blanks = {
        "when": when,
        "who": sentences.members(comparison, own),
        "others": sentences.members(comparison, other),
        "own": digits.value(claim.own.value),
        "base": digits.value(claim.other.value),
    }
    if not metric.event:
        return _VALUES.format(rate=metric.name_in_sentence, **blanks)
    among = f"of {phrases[f'those_{metric.given}']}, " if metric.given else ""
    return _SHARES.format(among=among, event=phrases[f"were_{metric.event}"], **blanks)


def _other_stretch(claim: Claim) -> str:
    change = change_of(claim)
    as_share = digits_of(change).value

    def pair(stretch: Series) -> str:
        own, base = stretch.rates()
        return _PAIR.format(own=as_share(own), base=as_share(base))

    if claim.kind == "past_change":
        return _NARROWED.format(when=when_was(change, change.after), pair=pair(change.after))
    is_from_start = change.before.periods[0] == change.whole.periods[0]
    when = "before then" if is_from_start else when_was(change, change.before)
    unit, count = timeline_of(change.comparison.study).unit, len(change.whole.periods)
    return _BEFORE.format(
        when=sentences.capitalised(when),
        pair=pair(change.before),
        all_periods=f"both {unit}s" if count == 2 else f"all {count} {unit}s",
        whole=pair(change.whole),
    )


def _ratios(claim: Claim) -> str:
    change = change_of(claim)
    as_ratio = rounding.ratio_format(change.comparison)
    last = change.after.take(slice(-1, None))
    before, after, latest = (
        as_ratio(float(divide(*stretch.rates()))) for stretch in (change.before, change.after, last)
    )
    if numbers.DASH in (before, after):
        return ""
    period = periods.name_of(timeline_of(change.comparison.study), int(last.periods[0]))
    says_more = claim.kind == "change" and latest not in (after, numbers.DASH)
    of_latest = _LATEST.format(ratio=latest, period=period) if says_more else ""
    return _RATIO.format(before=before, after=after, latest=of_latest)


def _certainty(claim: Claim, when: str) -> str:
    change = change_of(claim)
    least = distance_from_zero(change.shift)
    moved = _MOVED.format(
        level=sentences.confidence_level(change.comparison),
        size=digits_of(change).at_least(max(least, 0)),
    )
    is_over = not when.startswith("since")
    verdict = _VERDICTS[claim.verdict].format(
        when=sentences.capitalised(when),
        is_or_was="was" if is_over else "is",
        be="have been" if is_over else "be",
    )
    return sentences.joined(moved if least >= numbers.VISIBLE_GAP else "", verdict)


def _side_row(claim: Claim, name: str, side: Side) -> SideRow:
    as_share = digits_of(change_of(claim)).value
    end = max(claim.own.high, claim.other.high) / _FILLED
    return SideRow(
        name=name,
        value=as_share(side.value),
        interval=f"{as_share(side.low)} to {as_share(side.high)}",
        counted=numbers.count(side.out_of),
        is_small=side.out_of < sentences.SMALL_GROUP,
        places=(side.value / end, side.low / end, side.high / end),
    )


def _in_points(name: str, value: float, low: float, high: float, *, digits: numbers.Digits) -> Row:
    signed = numbers.signed(digits.size)
    return Row(name, signed(value), f"{signed(low)} to {signed(high)}")


def _link(change: Change) -> Link:
    comparison = change.comparison
    return Link(
        view="Trend",
        invitation="See it over time",
        patch={
            "focus": comparison.grouping.labels(comparison.groups[change.group]),
            "metric": change.whole.metric.name,
        },
        choices={},
    )


def remarks(comparison: Comparison, claims: Sequence[Claim]) -> list[Remark]:
    """For each rate, the groups that have no finding; and what must wait."""
    rates = followed_rates(comparison)
    said = [Remark("open", rates[0].name, periods.waiting(comparison, rates[0]))]
    for rate in rates:
        found = {change_of(claim).group for claim in claims if claim.metric == rate.name}
        said += _on_rate(comparison, rate, found)
    said += [
        Remark("open", "selection_rate", sentence, is_untold=False)
        for sentence in periods.on_periods(comparison)
    ]
    return [remark for remark in said if remark.sentence]


def _on_rate(comparison: Comparison, rate: Metric, found: set[int]) -> list[Remark]:
    timeline, confidence = timeline_of(comparison.study), comparison.state.confidence
    alone = histories(comparison, rate, confidence)
    by_wording: dict[str, list[int]] = {_ONLY_ALONE: [], _NO_CHANGE: [], _TOO_FEW: []}
    for group in sorted(alone.keys() - found, key=comparison.ranks.__getitem__):
        if len(alone[group].series.periods) < 2:
            by_wording[_TOO_FEW].append(group)
        else:
            by_wording[_ONLY_ALONE if alone[group].changes else _NO_CHANGE].append(group)

    said = []
    for wording, groups in by_wording.items():
        if not groups:
            continue
        longest = max(len(alone[group].series.periods) for group in groups)
        sentence = wording.format(
            rate=rate.name_in_sentence,
            unit=timeline.unit,
            count=periods.how_many(timeline, longest),
            groups=sentences.first_few([comparison.labels[group] for group in groups]),
        )
        kind = "too_small" if wording == _TOO_FEW else "open"
        said.append(Remark(kind, rate.name, sentence, is_untold=wording != _NO_CHANGE))
    return said
