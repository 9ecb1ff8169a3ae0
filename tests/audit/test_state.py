"""An audit's state: its defaults, assignments to it, and those who observe it."""

import copy

import ipywidgets
import numpy as np
import pytest

import fairwidgets as fw
from tests.samples.simple import people


def settings(audit):
    return {name: getattr(audit, name) for name in audit.trait_names()}


@pytest.fixture
def two_models():
    frame = people(1)
    return fw.Audit(frame.assign(t=np.ceil(frame.s * 10)), score=["s", "t"], outcome="y", group="g")


def test_defaults(compas):
    audit = fw.Audit(compas, score="decile_score", outcome="two_year_recid", group="race")
    assert audit.cutoff == compas.decile_score.median()
    assert (audit.reference, audit.focus) == ("African-American", "Caucasian")
    assert (audit.tolerance, audit.confidence, len(audit.groups)) == (0.8, 0.95, 6)


def test_observers_hear_each_change_once_and_see_the_new_results(audit):
    heard = []

    def listen(change):
        false_positives = audit.confusion().loc["African-American", "fp"]
        heard.append((change.name, change.old, change.new, false_positives))

    audit.observe(listen)
    audit.cutoff = 7
    audit.cutoff = 7
    assert heard == [("cutoff", 4, 7, 284)]


def test_observers_hear_of_settings_that_follow_from_another(audit):
    heard = []
    audit.observe(lambda change: heard.append(change.new), "reference")
    audit.groups = ["Asian", "Hispanic"]
    assert heard == ["Hispanic"]


def test_links_work_both_ways(audit):
    slider = ipywidgets.IntSlider(min=1, max=10)
    picker = ipywidgets.SelectMultiple(options=audit.groups)
    ipywidgets.link((audit, "cutoff"), (slider, "value"))
    ipywidgets.link((audit, "groups"), (picker, "value"))
    assert slider.value == 4
    slider.value, picker.value = 7, ("Asian", "Caucasian")
    assert (audit.cutoff, audit.groups) == (7, ["Asian", "Caucasian"])
    audit.update(cutoff=2, groups=["Other", "Caucasian"])
    assert (slider.value, picker.value) == (2, ("Other", "Caucasian"))


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("cutoff", "high", "finite number"),
        ("cutoff", np.nan, "finite number"),
        ("cutof", 7, "Did you mean 'cutoff'"),
        ("reference", "Caucasion", "Did you mean 'Caucasian'"),
        ("groups", [], "at least one"),
        ("groups", ["Asian", "Martian"], "Martian"),
        ("group_by", "sex", "no group column"),
        ("group_cutoffs", {"Asian": 3, "Other": None}, "'Other'"),
        ("group_cutoffs", 3, "dict"),
        ("where", {"c_charge_degree": ["X"]}, "'X'"),
        ("where", {"c_charge_degree": []}, "keeps nobody"),
        ("metric", "fprr", "Did you mean 'fpr'"),
        ("model", "other", "no model"),
        ("focus", "Caucasian", "is the reference"),
        ("tolerance", 1.25, "between"),
        ("confidence", 95, "between"),
    ],
)
def test_a_rejected_assignment_changes_nothing(audit, name, value, message):
    before, heard = settings(audit), []
    audit.observe(heard.append)
    with pytest.raises(fw.InputError, match=message):
        setattr(audit, name, value)
    with pytest.raises(fw.InputError):
        audit.update(**{"cutoff": 9, "confidence": 0.9, name: value})
    assert (settings(audit), heard) == (before, [])


def test_editing_a_setting_in_place_is_refused_and_not_lost(audit):
    with pytest.raises(fw.InputError, match="Assign"):
        audit.group_cutoffs["Asian"] = 3
    with pytest.raises(fw.InputError, match="Assign"):
        audit.groups.remove("Asian")
    audit.group_cutoffs |= {"Asian": 3}
    assert audit.rule == "Rated high risk when decile_score > 4 (> 3 for Asian)"


@pytest.mark.parametrize("copied", [lambda policy: policy, copy.deepcopy])
def test_a_policy_cannot_be_edited_around_its_checks(audit, copied):
    amounts = {"F": 24, "M": 6}
    audit.policy = copied(fw.MinMax(0, amounts, by="c_charge_degree"))
    amounts["F"] = -100
    with pytest.raises(fw.InputError, match="Assign"):
        audit.policy.t_max["F"] = -100
    with pytest.raises(AttributeError):
        audit.policy.t_max |= {"F": -100}
    assert audit.policy.t_max == {"F": 24, "M": 6}


def test_each_model_keeps_its_own_cutoffs(two_models):
    two_models.update(cutoff=0.3, group_cutoffs={"b": 0.6})
    first = two_models.confusion()
    two_models.model = "t"
    assert (two_models.cutoff, two_models.group_cutoffs) == (5, {})
    two_models.update(cutoff=3, group_cutoffs={"b": 6})
    assert two_models.confusion().equals(first)
    two_models.model = "s"
    assert (two_models.cutoff, two_models.group_cutoffs) == (0.3, {"b": 0.6})


def test_models_are_compared_each_at_its_own_cutoff(two_models):
    two_models.cutoff = {"s": 0.3, "t": 7}
    table, frame = two_models.compare_models(), people(1).query("y == 0")
    for model, cutoff in (("s", 0.3), ("t", 0.7)):
        fpr = (frame.s > cutoff).groupby(frame.g).mean()
        assert table.loc[model].gap.tolist() == pytest.approx((fpr - fpr["a"]).tolist())


def test_a_function_policy_follows_the_model(two_models):
    two_models.update(policy=np.sqrt, model="t")
    expected = np.sqrt(np.ceil(people(1).query("g == 'b' and y == 0").s * 10)).mean()
    assert two_models.impact().loc[("b", 0), "mean"] == pytest.approx(expected)
    assert two_models.policy is np.sqrt
