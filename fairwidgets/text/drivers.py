"""Where a gap comes from, in words."""

import math
from typing import NamedTuple

import pandas as pd

from fairwidgets.core.arrays import NOISE
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import EVERYONE
from fairwidgets.core.counts.names import quoted
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.explanations.drivers import Split
from fairwidgets.core.results.explanations.quantity import MeanAmount, Quantity, Rate
from fairwidgets.text import amount_words, numbers, rounding, sentences
from fairwidgets.text.sentences import Lead

CAVEAT = (
    "This describes the gap, and does not show its cause. A covariate may itself be unfair, or "
    "stand in for the group. What is unexplained may go with something that is not listed."
)
_ALLOWING = "Allowing for {covariates}, it is {size} {direction}."
_NONE_LEFT = "Allowing for {covariates}, it is the same."
_MAY_BE_CHANCE = "That may be chance."
_BOTH_MAY_BE_CHANCE = "Both gaps may be chance."
_ENTANGLED = "These data cannot tell the group apart from {covariates}."
_WITHHELD = (
    "The parts are withheld: someone stands so far apart in {covariates} that their “{name}” could "
    "be worked out."
)
_LARGEST = "Of the covariates, {covariate} accounts for the most: {size}."
_UNDEFINED = "{subject} is undefined for {focus} or for {reference}, so there is no gap to split."
_ONE_GROUP = "With one group there is no gap to split."


class Wording(NamedTuple):
    """How one quantity and its gaps are written."""

    # On an axis, after "Gap in": "false positive rate".
    name: str
    # In a sentence: "the false positive rate".
    subject: str
    digits: numbers.Digits
    # After a gap's size: " points".
    unit: str = ""

    def size(self, gap: float) -> str:
        return self.digits.size(abs(gap)) + self.unit


def wording_of(comparison: Comparison, quantity: Quantity, split: Split) -> Wording:
    if isinstance(quantity, Rate):
        name = quantity.metric.title.lower() if quantity.name in METRICS else quantity.name
        return Wording(
            name=name,
            subject=f"the {name}",
            digits=rounding.metric_digits(comparison, quantity.name),
            unit=sentences.gap_unit(quantity.metric),
        )
    if isinstance(quantity, MeanAmount):
        column, digits = quantity.name, amount_words.digits_of(quantity.gaps(comparison))
    else:
        # No other view gives a gap in the mean score. The whole gap's interval gets three digits.
        reach = split.table[["gap", "low", "high"]].iloc[-1].abs().fillna(0).max()
        column, digits = comparison.state.model, numbers.on_scale(10 * reach)
    subject = amount_words.subject(comparison, column, "mean")
    return Wording(name=f"mean {column}", subject=subject, digits=digits)


def why_nothing_to_split(comparison: Comparison, quantity: Quantity) -> str:
    if isinstance(quantity, Rate) and quantity.metric.why_unknowable:
        return sentences.unknowable(quantity.metric)
    if comparison.focus == comparison.reference:
        return _ONE_GROUP
    if isinstance(quantity, MeanAmount):
        return amount_words.why_no_gap(comparison, quantity.name, "mean", quantity.gaps(comparison))
    if not comparison.counts.people.total()[list(comparison.pair)].all():
        return sentences.of_pair(comparison, "")  # It says who is gone, and why.
    return ""


def lead(comparison: Comparison, quantity: Quantity, split: Split) -> Lead:
    """`split` is the focus's."""
    if reason := why_nothing_to_split(comparison, quantity):
        return Lead(reason)
    wording = wording_of(comparison, quantity, split)
    parts, unexplained, total = split.table.iloc[:-2], split.table.iloc[-2], split.table.iloc[-1]
    if math.isnan(total["gap"]):
        subject = sentences.capitalised(wording.subject)
        return Lead(sentences.say(comparison, _UNDEFINED, subject=subject))

    whole, cautions = _whole_gap(comparison, wording, total), _cautions(comparison, quantity)
    if split.is_withheld or parts.empty:
        covariates = sentences.first_few(parts.index.tolist())
        withheld = _WITHHELD.format(covariates=covariates, name=quantity.name)
        detail = sentences.joined(withheld if split.is_withheld else "", cautions)
        return Lead(sentences.joined(whole, _doubt(total)), detail)

    allowing = _allowing_for(wording, parts, unexplained)
    if _doubt(total) and _doubt(unexplained):
        headline = sentences.joined(whole, allowing, _BOTH_MAY_BE_CHANCE)
    else:
        headline = sentences.joined(whole, _doubt(total), allowing, _doubt(unexplained))
    return Lead(headline, sentences.joined(_largest(wording, parts, total), cautions))


def _cautions(comparison: Comparison, quantity: Quantity) -> str:
    if isinstance(quantity, MeanAmount):
        gaps = quantity.gaps(comparison)
        return amount_words.cautions(comparison, quantity.name, gaps, comparison.pair)
    rests_on = quantity.metric.rests_on if isinstance(quantity, Rate) else [EVERYONE]
    return sentences.of_pair(comparison, "", rests_on)


def is_sure(figure: "pd.Series[float]") -> bool:
    """Whether its interval leaves out zero."""
    return bool(figure["low"] > 0 or figure["high"] < 0)


def _whole_gap(comparison: Comparison, wording: Wording, total: "pd.Series[float]") -> str:
    subject = sentences.capitalised(wording.subject)
    who, others = (sentences.members(comparison, group) for group in comparison.pair)
    if abs(total["gap"]) <= NOISE:
        return amount_words.NO_GAP.format(subject=subject, who=who, others=others)
    return _of_gap(amount_words.ONE_GAP, wording, total, subject=subject, who=who, others=others)


def _allowing_for(wording: Wording, parts: pd.DataFrame, unexplained: "pd.Series[float]") -> str:
    if math.isnan(unexplained["gap"]):
        entangled = parts.index[parts["gap"].isna()].tolist()
        return _ENTANGLED.format(covariates=sentences.first_few(entangled))
    covariates = sentences.first_few(parts.index.tolist())
    if abs(unexplained["gap"]) <= NOISE:
        return _NONE_LEFT.format(covariates=covariates)
    return _of_gap(_ALLOWING, wording, unexplained, covariates=covariates)


def _of_gap(sentence: str, wording: Wording, figure: "pd.Series[float]", **blanks: str) -> str:
    direction = amount_words.HIGHER if figure["gap"] > 0 else amount_words.LOWER
    return sentence.format(size=wording.size(figure["gap"]), direction=direction, **blanks)


def _doubt(figure: "pd.Series[float]") -> str:
    return _MAY_BE_CHANCE if abs(figure["gap"]) > NOISE and not is_sure(figure) else ""


def _largest(wording: Wording, parts: pd.DataFrame, total: "pd.Series[float]") -> str:
    """Only where there is a gap to account for, and one part stands clear of the others."""
    if len(parts) < 2 or parts["gap"].isna().any() or not is_sure(total):
        return ""
    ranked = parts.sort_values("gap", ascending=bool(total["gap"] < 0))
    first, second = ranked.iloc[0], ranked.iloc[1]
    widens_gap = is_sure(first) and first["gap"] * total["gap"] > 0
    if not widens_gap or first["low"] <= second["gap"] <= first["high"]:
        return ""
    return _LARGEST.format(covariate=quoted(str(first.name)), size=wording.size(first["gap"]))
