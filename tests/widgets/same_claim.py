"""What it means for a finding, its evidence and a fuller view to show one claim."""

import re

import pytest

from fairwidgets.text.sentences import GAP_VERDICTS


def _is_rounded(text, value):
    digits = text.rstrip("%").replace("−", "-").replace(",", "")
    step = 10 ** -len(digits.partition(".")[2])
    scale = 100 if text.endswith("%") else 1
    return float(digits) == pytest.approx(scale * value, abs=0.501 * step)


def _without_rates(text):
    return re.sub(r"[\d.]+%", "%", text)


def _has_in_order(text, parts):
    return re.search(".*".join(rf"(?<![\w.]){re.escape(part)}(?!\d)" for part in parts), text)


def assert_evidence_agrees(sample, claim, headline, evidence):
    own, other = evidence["own"], evidence["other"]
    assert [own["counted"], other["counted"]] == sample.counted(claim)
    for side, people in ((own, claim.who), (other, claim.against)):
        names = sample.levels(people).values() if people else ["everyone else"]
        for name in names:
            assert name.lower() in side["name"].lower()
            assert name in headline
    assert _is_rounded(own["value"], claim.own.value)
    assert _is_rounded(other["value"], claim.other.value)
    assert _has_in_order(headline, _quoted(claim, evidence)), headline


def _quoted(claim, evidence):
    """The figures that the finding's sentence gives."""
    if claim.metric == "calibration":
        return [evidence["ratio"]["value"]]
    return [evidence["own"]["value"], evidence["other"]["value"]]


def assert_lead_agrees(sample, claim, headline, evidence, view, lead):
    """`lead` is what the view behind the link opens with."""
    who = next(iter(sample.levels(claim.who).values()))
    if view == "Subgroups":
        assert lead.startswith(f"{headline} {GAP_VERDICTS[claim.verdict]}")
        return
    against = next(iter(sample.levels(claim.against).values()))
    first_sentence = re.split(r"\. (?=[A-Z])", lead)[0]
    assert _has_in_order(first_sentence, [who, against]), lead
    if view == "ImpactReadout":
        assert _has_in_order(first_sentence, [evidence["gap"]["value"].lstrip("+−")]), lead
        return
    # Against another reference, a view may need more digits for its other groups, or fewer.
    exact = [claim.ratio] if view == "Calibration" else [claim.own, claim.other]
    quoted = re.findall(r"\d[\d.]*%?(?= of | times)", first_sentence)
    assert len(quoted) >= len(exact), lead
    assert all(map(_is_rounded, quoted, [each.value for each in exact])), (headline, lead)
    if view == "AdverseImpact":
        assert claim.is_spared
        assert claim.verdict != "outside" or "below four fifths" in lead
        return
    assert GAP_VERDICTS[claim.verdict_alone] in lead
    if view == "Disparities":
        assert _without_rates(lead).startswith(_without_rates(headline))
