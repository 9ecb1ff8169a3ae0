"""The sentence on a gap within the strata of a covariate, for a rate or for an amount."""

import numpy as np

from fairwidgets.core.arrays import NOISE, Floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.text import sentences

LEAD = (
    "{subject} is {direction} for {focus} than for {reference} in {count} of {total} strata of "
    "{by}."
)
LEAD_SAME = (
    "{subject} is the same for {focus} as for {reference} in every stratum of {by} that has both."
)
LEAD_UNDEFINED = "No stratum of {by} has both groups to compare."


def can_compare(comparison: Comparison, differences: Floats) -> bool:
    return bool(np.isfinite(differences).any()) and comparison.focus != comparison.reference


def lead(comparison: Comparison, subject: str, by: str, differences: Floats) -> str:
    """`differences` has the focus less the reference in each stratum, or NaN."""
    if not can_compare(comparison, differences):
        return LEAD_UNDEFINED.format(by=by)
    higher, lower = (differences > NOISE).sum(), (differences < -NOISE).sum()
    return sentences.say(
        comparison,
        LEAD if higher or lower else LEAD_SAME,
        subject=subject,
        direction="higher" if higher >= lower else "lower",
        count=max(higher, lower),
        total=np.isfinite(differences).sum(),
        by=by,
    )
