"""The claims that only Python can judge. A page asks for them, and ranks them with its own.

An analysis that makes such claims is a row of `_ANALYSES`. Its words are a row of the same name in
`text/written_claims`.
"""

from collections.abc import Callable
from typing import NamedTuple

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.study import Study
from fairwidgets.core.results.findings.amount_claims import amount_claims
from fairwidgets.core.results.findings.change_claims import change_claims
from fairwidgets.core.results.findings.claim import Claim
from fairwidgets.core.results.findings.estimated_claims import estimated_claims
from fairwidgets.core.results.findings.stage_claims import stage_claims
from fairwidgets.core.stats.intervals import shared_confidence


class _Analysis(NamedTuple):
    applies: Callable[[Study], bool]
    # A claim for each comparison that it makes, real or not. Their intervals hold together at the
    # confidence given.
    claims: Callable[[Comparison, float], list[Claim]]
    follows_cutoffs: bool = False


_ANALYSES = {
    "amounts": _Analysis(lambda study: bool(study.amounts), amount_claims),
    "stages": _Analysis(lambda study: bool(study.stages), stage_claims),
    "changes": _Analysis(
        lambda study: study.timeline is not None, change_claims, follows_cutoffs=True
    ),
    "estimated": _Analysis(
        lambda study: study.estimated is not None and study.has_decision,
        estimated_claims,
        follows_cutoffs=True,
    ),
}


def analyses_of(study: Study) -> list[str]:
    return [name for name, analysis in _ANALYSES.items() if analysis.applies(study)]


def follow_cutoffs(study: Study) -> bool:
    """Whether a page must ask for the claims again at each new cutoff."""
    return any(_ANALYSES[name].follows_cutoffs for name in analyses_of(study))


def python_claims(comparison: Comparison, confidence: float) -> list[Claim]:
    """Every one that was judged. The analyses share the chance of error equally."""
    names = analyses_of(comparison.study)
    level = shared_confidence(confidence, len(names))
    return [claim for name in names for claim in _ANALYSES[name].claims(comparison, level)]
