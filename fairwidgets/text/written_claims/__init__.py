"""Words for the claims that only Python has: a row for each analysis in `python_claims.py`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.findings.claim import Claim
from fairwidgets.core.results.findings.python_claims import analyses_of
from fairwidgets.text.written_claims import amounts, changes, estimated, stages
from fairwidgets.text.written_claims.parts import Remark, Written


class _Wording(NamedTuple):
    # The kinds of claim that the analysis makes.
    kinds: tuple[str, ...]
    written: Callable[[Claim], Written]
    # Given all its claims, real or not.
    remarks: Callable[[Comparison, Sequence[Claim]], list[Remark]]


_WORDING = {
    "amounts": _Wording(("amount", "same_score"), amounts.written, amounts.remarks),
    "stages": _Wording(("funnel", "stage"), stages.written, stages.remarks),
    "changes": _Wording(("change", "past_change"), changes.written, changes.remarks),
    "estimated": _Wording(
        ("gap", "adverse_impact", "criterion"), estimated.written, estimated.remarks
    ),
}


def written(claim: Claim) -> Written:
    [wording] = [each for each in _WORDING.values() if claim.kind in each.kinds]
    return wording.written(claim)


def remarks(comparison: Comparison, claims: Sequence[Claim]) -> list[Remark]:
    said = []
    for name in analyses_of(comparison.study):
        wording = _WORDING[name]
        said += wording.remarks(comparison, [each for each in claims if each.kind in wording.kinds])
    return said
