import pytest

from fairwidgets.core.results.alternatives.trade_off import TIED, forced
from tests.samples.simple import SEEDS, audit_of, people


@pytest.mark.parametrize("seed", SEEDS)
def test_equation_2_6_gives_each_rate_from_the_other_two(seed):
    table = audit_of(people(seed), weight="w" if seed > 2 else None).metrics()
    for row in table.itertuples():
        odds = row.prevalence / (1 - row.prevalence)
        assert row.fpr == pytest.approx(odds * (1 - row.ppv) / row.ppv * (1 - row.fnr))
        for rate in TIED:
            found = forced(rate, row.prevalence, row.fpr, row.fnr, row.ppv)
            assert found == pytest.approx(getattr(row, rate))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_reported_cutoffs_leave_the_reported_gap(seed):
    audit = audit_of(people(seed))
    for row in audit.trade_off().loc["b"].itertuples():
        audit.update(cutoff=row.reference_cutoff, group_cutoffs={"b": row.cutoff})
        kept = audit.metrics()[list(TIED)].drop(columns=row.gives_up)
        gap = (kept.loc["b"] - kept.loc["a"]).abs().max()
        assert row.remaining_gap == pytest.approx(gap)
        assert row.reached == (gap <= 0.02)
