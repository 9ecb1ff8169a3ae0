"""The browser and Python propose the same cutoffs.

With very many cells the browser has fewer stops to search. Its figures must then still be Python's
for the cutoffs that it names.
"""

import numpy as np
import pytest

import fairwidgets as fw
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.alternatives.equalize import EQUALIZED
from fairwidgets.core.results.alternatives.trade_off import TIED
from fairwidgets.text import sentences, setting
from tests.mirror.agreement import assert_rows_match, close_to
from tests.samples.cases import is_thinned

pytestmark = pytest.mark.xdist_group("mirror")
SEARCHED = ["cutoff", "reference_cutoff", "remaining_gap"]


def gap_at(now, names, group, cutoff, reference_cutoff):
    cells = now.counts_across(np.array([cutoff, reference_cutoff])).weight
    own, base = cells[group, 0], cells[now.reference, 1]
    return np.max([abs(METRICS[name].value(own) - METRICS[name].value(base)) for name in names])


def test_trade_off(case):
    audit, browser = case
    now = audit._comparison
    if not now.study.knows_errors:
        assert "trade_off" not in browser
        return
    rows, table = browser["trade_off"], audit.trade_off()
    derived = ["gives_up", "gap", "possible", "reached"]
    assert_rows_match(rows, table, only_python=derived + SEARCHED * is_thinned(audit))
    for row, group, given_up in zip(rows, np.repeat(now.others, 3), table["gives_up"], strict=True):
        if not np.isnan(row["cutoff"]):
            kept = set(TIED) - {given_up}
            gap = gap_at(now, kept, group, row["cutoff"], row["reference_cutoff"])
            assert row["remaining_gap"] == close_to(gap)


def test_equalize(case):
    audit, browser = case
    now = audit._comparison
    can_equalize = not (now.study.decided or now.grouping.overlaps)
    for criterion, found in browser["equalized"].items() if can_equalize else ():
        if found is None:
            with pytest.raises(fw.InputError, match="nothing to match"):
                audit.equalize(criterion)
            continue
        held = now.cutoffs[now.reference]
        gaps = [
            gap_at(now, EQUALIZED[criterion], *own, held) for own in enumerate(found["cutoffs"])
        ]
        assert found["gaps"] == close_to(gaps)
        if not is_thinned(audit):
            proposal = audit.equalize(criterion)
            assert found["cutoffs"] == list(proposal.cutoffs.values())
            assert found["rule"] == setting.rule(proposal._after)
            assert_rows_match(found["expected"], proposal.expected_gaps)
            assert found["caution"] == sentences.decides_nothing(now, proposal._after)
