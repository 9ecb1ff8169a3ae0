"""A finding's evidence, and the view behind its link, are about that very finding."""

import pytest

from tests.samples.cases import sent_to_page
from tests.samples.with_rows import at_random
from tests.widgets.same_claim import assert_evidence_agrees, assert_lead_agrees

pytestmark = pytest.mark.xdist_group("mirror")


@pytest.mark.parametrize("seed", range(30))
def test_on_random_audits(ask_deno, seed):
    sample = at_random(seed)
    findings = ask_deno(evidence=sent_to_page(sample.audit))
    sentences = sample.audit.findings()["sentence"]
    for place, (claim, finding) in enumerate(zip(sample.claims, findings, strict=True)):
        headline, evidence, link = finding["headline"], finding["evidence"], finding["link"]
        assert sentences.str.startswith(headline).any(), place
        assert_evidence_agrees(sample, claim, headline, evidence)
        said = sentences[sentences.str.startswith(headline)].iloc[0]
        assert ("Taken alone" in said) == (claim.verdict != claim.verdict_alone)
        if link:
            assert not link["error"]
            assert link["after"] == link["before"]  # The same people, with the same decisions.
            assert_lead_agrees(sample, claim, headline, evidence, link["view"], link["lead"])
        else:
            assert not _must_have_a_link(sample, claim)
    sample.audit.close()


def _must_have_a_link(sample, claim):
    """A rate of two of the groups in force, or of a subgroup, can always be shown."""
    in_force = {factor.name for factor in sample.audit._comparison.grouping.factors}
    is_in_force = claim.against is None or set(sample.levels(claim.who)) == in_force
    return is_in_force and not claim.is_spared and claim.metric != "delta"
