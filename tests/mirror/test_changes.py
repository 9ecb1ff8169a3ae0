"""A change made on a page leads to the same state there as in Python."""

import numpy as np
import pytest

from fairwidgets.core.state import portable
from tests.samples.cases import CROSSED, audit_of, sent_to_page

pytestmark = pytest.mark.xdist_group("mirror")


def random_patch(rng, audit):
    """One thing that a user could do on the page, in the audit's present state."""
    comparison = audit._comparison

    def any_of(choices):
        return choices[rng.integers(len(choices))]

    labels = comparison.grouping.labels
    every = [labels(codes) for codes in comparison.grouping.buckets]
    compared = [labels(codes) for codes in comparison.groups]
    others = [compared[group] for group in comparison.others]
    return any_of(
        [
            {"group_by": any_of([["g"], ["sex"], ["g", "sex"]])},
            {"groups": [group for group in every if rng.random() < 0.6] or None},
            {"reference": any_of(compared)},
            {"focus": any_of([*others, None])},
            {"metric": any_of(["fpr", "ppv"])},
            {"metric_chosen": False},
            {"selection": [any_of(compared), "fp"]},
            {"group_cutoffs": [[audit.model, any_of(every), 3]]},
            {"model": any_of(["decile", "tenths"]), "where": [["stratum", ["low"]]]},
        ]
    )


@pytest.mark.parametrize("seed", range(5))
def test_a_run_of_changes(ask_deno, seed):
    audit, rng = audit_of(["decile", "tenths"], **CROSSED), np.random.default_rng(seed)
    sent, patches, states = sent_to_page(audit), [], []
    for _ in range(80):
        patches.append(random_patch(rng, audit))
        audit._coordinator.patch(patches[-1])
        states.append(portable.encode(audit._comparison.study, audit._comparison.state))
    assert ask_deno(audit=sent, patches=patches) == states
