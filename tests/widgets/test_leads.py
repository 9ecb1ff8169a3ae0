"""Each view's lead says what its own table says. The mirror tests hold the page to the same."""

import math
import re

import pytest

import fairwidgets as fw
from fairwidgets.core.words import words_from
from fairwidgets.text.sentences import GAP_VERDICTS
from fairwidgets.wire import catalogue
from tests.samples.awkward import AWKWARD
from tests.samples.cases import CASES
from tests.samples.simple import audit_of, people
from tests.widgets.views import Snapshot

ABOUT_THE_PAIR = sorted(
    set(catalogue.results()) - {"AdverseImpact", "Amounts", "Findings", "Subgroups", "Trend"}
)


@pytest.fixture(scope="module", params=AWKWARD)
def odd(request):
    audit = AWKWARD[request.param]()
    yield audit
    audit.close()


def shown(view, audit):
    """The lead, its first sentence's figures, and the table under it."""
    widget, comparison = view(audit), audit._comparison
    lead = widget._lead(comparison)
    first = re.split(r"\. (?=[A-Z])", lead)[0]
    figures = [
        float(text) for text in re.findall(r"(?<![\w.])−?\d+(?:\.\d+)?", first.replace("−", ""))
    ]
    return lead, figures, widget._table(comparison)


def pair(audit):
    return list(dict.fromkeys([audit.focus, audit.reference]))


def sizes(audit):
    return audit.metrics().n[pair(audit)]


def is_comparable(audit):
    return len(pair(audit)) == 2 and sizes(audit).all()


@pytest.mark.parametrize("name", catalogue.results())
def test_no_lead_has_a_hole_or_an_impossible_figure(odd, name):
    lead = Snapshot(getattr(fw, name)(odd)).lead
    assert not re.search(r"\bnan\b|–|∞|\{|−\S*%|\b0\.0+ (higher|lower|points could)", lead)
    assert all(float(share) <= 100 for share in re.findall(r"([\d.]+)%", lead))


@pytest.mark.parametrize("name", ABOUT_THE_PAIR)
def test_nothing_is_claimed_of_nobody_and_little_of_a_few(odd, name):
    lead, figures, _ = shown(getattr(fw, name), odd)
    if not sizes(odd).all():
        assert figures == []
    elif sizes(odd).min() < 50 and (figures or name == "Criteria"):
        assert re.search(r"(small number of people:|too few to tell: \d of) \d in g1", lead)


@pytest.mark.parametrize("view", [fw.ConfusionTables, fw.RocCurves])
def test_a_metric_is_quoted_as_it_is(odd, view):
    lead, figures, _ = shown(view, odd)
    values = odd.metrics().loc[pair(odd), "auc" if view is fw.RocCurves else odd.metric]
    if values.isna().any():
        assert "undefined" in lead
    else:
        unit = 1 if view is fw.RocCurves else 100
        assert figures == pytest.approx((unit * values).tolist(), abs=unit * 0.0051)


def test_no_two_views_open_alike(audit):
    leads = [Snapshot(getattr(fw, name)(audit)).lead.split(". ")[0] for name in catalogue.results()]
    assert len(set(leads)) == len(leads)


def test_disparities(odd):
    lead, _, table = shown(fw.Disparities, odd)
    verdicts = table.verdict.droplevel("metric").drop(odd.reference)
    if is_comparable(odd) and "undefined" not in lead:
        assert re.match(rf"Of those .*? of {odd.focus} defendants", lead)
        assert GAP_VERDICTS[verdicts[odd.focus]] in lead
    else:
        assert "The gap" not in lead
    verdicts = verdicts.drop(odd.focus, errors="ignore")
    for verdict in ("outside", "within", "inconclusive"):
        part = re.search(rf"{verdict}(?: tolerance)? for ([^;.]*?)(?: and (\d+) more)?[;.]", lead)
        groups, more = (re.findall(r"g\d+", part[1]), int(part[2] or 0)) if part else ([], 0)
        assert set(verdicts[groups]) <= {verdict}
        assert len(groups) + more == (verdicts == verdict).sum()


def test_cutoff_sweep(odd):
    lead, _, _ = shown(fw.CutoffSweep, odd)
    if span := re.search(r"runs from (?:roughly )?(\S+) to (\S+) points", lead.replace("−", "-")):
        rates = odd.sweep()[odd.metric]
        gaps = 100 * (rates[odd.focus] - rates[odd.reference])
        assert gaps.min() - 0.05 <= float(span[1]) <= float(span[2]) <= gaps.max() + 0.05
    assert bool(span) == bool(
        is_comparable(odd) and odd.metrics()[odd.metric][pair(odd)].notna().all()
    )


def test_people(odd):
    lead, _, table = shown(fw.People, odd)
    table = table.loc[pair(odd)]
    wronged, rest = table.fp, table.tn
    if odd._coordinator.shown.state.metric == "fnr":
        wronged, rest = table.fn, table.tp
    rates = 100 * wronged / (wronged + rest)
    if rates.isna().any():
        assert "undefined" in lead
        return
    written = [float(rate) for rate in re.findall(r"([\d.]+)%", lead)]
    assert written == pytest.approx(rates.tolist(), abs=0.51)
    if drawn := re.match(r"Of 100 .*?, (\d+) .*?, and (\d+) of those", lead):
        of_a_hundred = [(100 * part / table.n).iloc[0] for part in (wronged + rest, wronged)]
        assert list(map(int, drawn.groups())) == pytest.approx(of_a_hundred, abs=1)


def test_impact(odd):
    lead, figures, table = shown(fw.ImpactReadout, odd)
    delta = table.loc[(odd.focus, 0), "delta"]
    if not is_comparable(odd) or math.isnan(delta):
        assert figures == []
    elif abs(delta) < 0.0005:
        assert "as likely" in lead
    else:
        assert figures == pytest.approx([100 * abs(delta)], abs=0.05)
        assert ("more likely" if delta > 0 else "less likely") in lead


def test_criteria(odd):
    lead, _, table = shown(fw.Criteria, odd)
    if is_comparable(odd):
        for criterion, verdict in table.loc[odd.focus, "verdict"].items():
            said = re.search(
                rf"{criterion.replace('_', ' ')}[^;]* (?:is|are) (\w+)", lead.split(".")[0]
            )
            assert said[1] == verdict
    others = {group for (group, _), found in table.verdict.items() if found == "outside"} - {
        odd.focus
    }
    named = re.search(r"outside tolerance for (.*?)(?: and (\d+) more)?\.", lead)
    groups, more = (re.findall(r"g\d+", named[1]), int(named[2] or 0)) if named else ([], 0)
    assert set(groups) <= others
    assert len(groups) + more == len(others)


def test_calibration(odd):
    lead, figures, _ = shown(fw.Calibration, odd)
    if lead.startswith("There are too few to tell"):
        assert any(odd.confusion().loc[[odd.focus, odd.reference]].eval("tp + fn") < 5)
        return
    ratios = odd.criteria().ratio.dropna()
    expected = [ratios[key] for key in [(odd.focus, "calibration")] if key in ratios]
    assert figures == pytest.approx(expected, abs=0.0051)


def test_adverse_impact(odd):
    lead, _, table = shown(fw.AdverseImpact, odd)
    ratios = table.impact_ratio[table.p_value.notna()]
    if ratios.empty:
        assert "not two" in lead
        return
    below = (table.below_four_fifths == "yes").sum()
    named = re.search(r"(g\d+) \(([\d.]+)\) (?:is|and (\d+) more are) below four fifths", lead)
    assert bool(named) == (below > 0) == ("No group is below" not in lead)
    if named:
        assert 1 + int(named[3] or 0) == below
        assert float(named[2]) == pytest.approx(ratios[named[1]], abs=0.0051)
        is_unsure = table.p_value[ratios.index[ratios < 0.8]].min() >= 0.05
        assert is_unsure or "chance" not in lead.lower()
        assert not is_unsure or re.search("[Cc]hance|rests on only", lead)


def test_strata(odd):
    lead, figures, table = shown(fw.Strata, odd)
    gaps = table.difference.xs(odd.focus, level="group").dropna()
    if is_comparable(odd) and gaps.any():
        assert figures == [((gaps > 0) if "higher" in lead else (gaps < 0)).sum(), len(gaps)]
    else:
        assert figures == []
        assert ("the same" in lead) == (is_comparable(odd) and len(gaps) > 0)


def test_label_bias(odd):
    _, figures, table = shown(fw.LabelBias, odd)
    row = table.loc[(odd.focus, odd.metric)]
    expected = row[["observed_gap", "vanishes_at"]].abs().dropna() * 100
    has_gap = abs(row.observed_gap) >= 0.0005
    assert figures == pytest.approx(expected.tolist() if has_gap else [], abs=0.051)


def test_score_distribution(odd):
    _, figures, table = shown(fw.ScoreDistribution, odd)
    row = table.loc[odd.focus]
    expected = [100 * row.total_variation, abs(row.cohens_d)] if is_comparable(odd) else []
    assert figures == pytest.approx(expected, abs=0.051)


def test_model_comparison(odd):
    _, figures, table = shown(fw.ModelComparison, odd)
    gaps = 100 * table.gap.xs(odd.focus, level="group").abs().dropna()
    assert figures == pytest.approx(gaps.tolist() if is_comparable(odd) else [], abs=0.051)


def test_trade_off(odd):
    _, figures, table = shown(fw.TradeOff, odd)
    expected = 100 * odd.metrics().prevalence[pair(odd)]
    assert figures == pytest.approx(expected.tolist() if is_comparable(odd) else [], abs=0.51)
    assert not ((table[["fpr", "fnr", "ppv"]] - 0.5).abs() > 0.5).any(axis=None)


@pytest.mark.parametrize("view", [fw.Criteria, fw.Calibration])
def test_groups_that_agree_on_a_wrong_probability_are_not_called_right(view):
    frame = people(1, 30_000)
    audit = audit_of(frame.assign(y=frame.y * (frame.w < 0.7)))
    assert re.search(r"with each other.*averages 4\d% where 7% had", Snapshot(view(audit)).lead)
    audit.close()


def test_a_rule_leaves_out_a_shared_cutoff_that_applies_to_nobody():
    audit = audit_of(people(1, groups="ab"), group_cutoffs={"a": 0.3, "b": 0.7})
    assert audit.rule == "Selected when s > 0.3 for a, > 0.7 for b"


def test_a_proposal_that_flags_nobody_says_so(audit):
    assert "flag nobody" in repr(audit.equalize("error_rates", within=0.02))
    assert "hardly anyone" not in repr(audit.equalize("error_rates"))
    assert "in credit" in repr(audit.equalize("fpr"))


@pytest.mark.parametrize(
    ("labels", "flagged", "negative"),
    [
        (("red flag", "repaid"), "were rated red flag", "had not repaid"),
        (("approved", "who repaid"), "were approved", "had not repaid"),
        (("elevated risk", "readmitted"), "were rated elevated risk", "were not readmitted"),
        (("laid off", "successful"), "were laid off", "were not successful"),
        (("referred", "sepsis"), "were referred", "did not have the outcome “sepsis”"),
        (("denied", "not repaid"), "were denied", "repaid"),
    ],
)
def test_the_users_words_make_sentences(labels, flagged, negative):
    phrases = words_from(labels, False).phrases
    assert (phrases["were_flagged"], phrases["were_negative"]) == (flagged, negative)


def test_the_sweeps_range_is_that_of_every_cutoff():
    audit = CASES["few_clusters"]()
    audit.update(metric="ppv", focus=audit.focus)
    sweep = audit.sweep()
    totals = sweep.groupby("cutoff")[["flagged", "n"]].sum()
    decides = (totals["flagged"] / totals["n"]).between(0.05, 0.95)
    lead = Snapshot(fw.CutoffSweep(audit)).lead
    gaps = 100 * (sweep.loc[audit.focus, "ppv"] - sweep.loc[audit.reference, "ppv"])[decides]
    span = re.search(r"from (\S+) to (\S+) points", lead.replace("−", "-"))
    assert [float(span[1]), float(span[2])] == [round(gaps.min(), 1), round(gaps.max(), 1)]
    audit.close()
