"""Until the user chooses, everything shown takes its pair, metric and direction from one place."""

import json
import re
import warnings
from unittest import mock

import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw
from fairwidgets.cli.summary import summary
from fairwidgets.core.results.findings import shown
from fairwidgets.sharing.document import Outline, document
from fairwidgets.wire import catalogue
from tests.samples.amounts import audit_with_amounts
from tests.widgets.views import Snapshot

RACES = ["Ash", "Birch", "Cedar", "Dogwood", "Unknown"]
# These search or rank all groups, and so may name any.
OF_EVERY_GROUP = {"Findings", "Subgroups", "AdverseImpact", "Disparities", "Criteria"}


def people(seed, lowered="Cedar", size=6000):
    """Ash is the largest and Birch the next. Dogwood is tiny. One group's scores are too low."""
    rng = np.random.default_rng(seed)
    race = rng.choice(RACES, size, p=[0.45, 0.3, 0.195, 0.005, 0.05])
    merit = rng.normal(size=size)
    score = merit + rng.normal(0, 0.6, size) - 0.7 * (race == lowered)
    return pd.DataFrame(
        {
            "race": race,
            "sex": rng.choice(["Female", "Male"], size),
            "branch": rng.choice(["north", "south"], size),
            "score": 1 / (1 + np.exp(-score)),
            "other": 1 / (1 + np.exp(-merit - rng.normal(size=size))),
            "y": merit + rng.normal(0, 0.6, size) > 0,
        }
    )


def audit_of(frame, **settings):
    usual = {"score": "score", "outcome": "y", "group": "race", "cutoff": 0.5}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", fw.DataWarning)
        return fw.Audit(frame, covariates="branch", **usual | settings)


def lender(**settings):
    return audit_of(people(0), favorable=True, **settings)


def random_audit(seed):
    rng = np.random.default_rng(seed)

    def any_of(*choices):
        return choices[rng.integers(len(choices))]

    return audit_of(
        people(seed, lowered=any_of("Ash", "Birch", "Cedar", "Cedar", "nobody")),
        score=any_of("score", ["score", "other"]),
        outcome=any_of("y", "y", "y", None),
        group=any_of("race", "race", ["race", "sex"]),
        favorable=any_of(True, False, None, None),
        cutoff=any_of(0.3, 0.5, 0.7),
    )


def leads(audit):
    coordinator = audit._coordinator
    views = [name for name in catalogue.results() if not catalogue.why_not(coordinator, name)]
    said = {name: Snapshot(getattr(fw, name)(audit)).lead for name in views}
    audit.close()
    return said


def in_view(audit):
    comparison = audit._coordinator.shown
    return comparison.keys[comparison.focus], comparison.state.metric


@pytest.mark.parametrize("seed", range(12))
def test_every_lead_speaks_of_the_leading_finding(seed):
    audit = random_audit(seed)
    focus, metric = in_view(audit)
    first = audit.findings().iloc[0]
    if first["group"] in audit.groups and first["group"] != audit.reference:
        assert focus == first["group"]
    if first["group"] in RACES and first["metric"] in audit._comparison.study.metrics:
        assert metric == first["metric"]

    said = leads(audit)
    has_outcome = audit._comparison.study.outcome is not None
    favorable = not has_outcome if audit.favorable is None else audit.favorable
    assert said == leads(audit.copy(focus=focus, metric=metric, favorable=favorable))

    comparison = audit._coordinator.shown
    pair = {comparison.labels[group] for group in comparison.pair}
    for name in said.keys() - OF_EVERY_GROUP:
        assert {label for label in comparison.labels if label in said[name]} <= pair, name

    # Sentences that differ only in their figures and groups must be about the same groups.
    any_group = "|".join(map(re.escape, comparison.labels))
    named_by_words = {}
    for lead in said.values():
        for sentence in re.split(r"(?<=\.) ", lead):
            words = re.sub(rf"{any_group}|[\d.,]+", "", sentence)
            named = set(re.findall(any_group, sentence))  # In either order.
            if "small number" not in words:
                assert named_by_words.setdefault(words, named) == named, sentence


@pytest.mark.filterwarnings("ignore::fairwidgets.DataWarning")
@pytest.mark.parametrize("seed", range(12))
def test_with_amounts_the_view_the_summary_and_the_report_give_the_finding(seed):
    audit = audit_with_amounts(seed)
    coordinator, found = audit._coordinator, audit.findings()
    first_page = document(coordinator, coordinator, Outline())["brief"]
    assert found.sentence[0].startswith(first_page["headline"])
    assert found.sentence[0] in summary(audit, None, False, "highest", [])
    if found.group[0] in audit.groups and found.group[0] != audit.reference:
        assert in_view(audit)[0] == found.group[0]

    on_amounts = found[found.kind.isin(["amount", "same_score"])]
    assert len(on_amounts)
    assert "within" not in " ".join([*on_amounts.sentence, *on_amounts.verdict])
    assert not found[found.kind == "within"].metric.isin(["fees", "rate"]).any()
    # The view opens on the first of them. Its figures are the same, in either order.
    first = on_amounts.iloc[0]
    lead = Snapshot(fw.Amounts(audit)).lead
    assert f"“{first.metric}”" in lead
    sides = [first.group, audit.reference]
    if found.kind[0] == first.kind and all(side in audit.groups for side in sides):
        for figure in re.findall(r"\d[\d.,]*\d", first.sentence.split(". That")[0]):
            assert figure in lead
        for verdict in re.findall(r"(?:works against|under-serves) [^.]+", first.sentence):
            assert verdict in lead
    audit.close()


def test_views_follow_the_findings_and_a_program_reads_what_it_always_did():
    audit = lender()
    assert in_view(audit) == ("Cedar", "fnr")
    assert (audit.focus, audit.metric) == ("Birch", "fpr")
    assert audit.check().gaps.index.unique("metric").tolist() == ["fpr"]
    assert fw.Exercise(audit, "Close the gap.", gap=0.001)._goal["scope"]["focus"] == ["Birch"]
    audit.close()


def test_a_choice_holds_even_if_it_is_the_default_and_none_gives_it_up():
    audit = lender(metric="fpr", focus="Birch")
    assert in_view(audit) == ("Birch", "fpr")
    audit.metric = "ppv"
    audit.metric = None
    assert (in_view(audit), audit.metric) == (("Birch", "fnr"), "fpr")
    audit.focus = None
    assert in_view(audit) == ("Cedar", "fnr")


def test_the_pair_shows_a_finding_whose_victim_is_the_reference():
    assert in_view(audit_of(people(0), favorable=False)) == ("Cedar", "fpr")


def test_a_finding_about_one_column_is_shown_by_one_of_its_crossed_groups():
    (race, _), metric = in_view(lender(group=["race", "sex"]))
    assert (race, metric) == ("Cedar", "fnr")


def test_with_no_finding_it_is_the_largest_group_and_the_harmful_error():
    audit = audit_of(people(0, lowered="nobody"), favorable=True)
    assert audit.findings().kind[0] == "none"
    assert in_view(audit) == ("Birch", "fnr")


def test_a_program_that_shows_nothing_searches_for_nothing():
    with mock.patch.object(shown, "find", wraps=shown.find) as find:
        audit = lender()
        audit.cutoff = 0.6
        audit.disparities()
        assert find.call_count == 0
        leads(audit)
        assert find.call_count == 1


def test_a_note_shows_what_its_author_saw_and_pins_it_only_if_it_must(tmp_path):
    path = tmp_path / "notes.json"
    audit = lender(notes=path)
    audit.annotate("Cedar is refused.")
    audit.update(focus="Birch", metric="ppv")
    audit.restore(0)
    assert in_view(audit) == ("Cedar", "fnr")
    assert (audit.focus, audit.metric) == ("Birch", "fpr")

    later = audit_of(people(0, lowered="Birch"), favorable=True, notes=path)
    assert in_view(later) == ("Birch", "fnr")
    later.restore(0)
    assert in_view(later) == ("Cedar", "fnr")


def test_a_note_does_not_state_a_direction_that_was_assumed():
    audit = audit_of(people(0))
    audit.restore(audit.annotate("Seen."))
    assert audit.favorable is None


def test_a_file_of_an_earlier_release_opens_on_fpr_and_the_largest_group(tmp_path):
    audit = lender()
    audit.annotate("Old.")
    path = audit.save(tmp_path / "audit.json")
    assert in_view(fw.load(path)) == ("Cedar", "fnr")

    document = json.loads(path.read_text())
    assert not document.get("requires")
    del document["state"]["metric_chosen"], document["notes"][0]["unchosen"]
    document["notes"][0]["state"] = document["state"]
    path.write_text(json.dumps(document))
    loaded = fw.load(path)
    assert in_view(loaded) == ("Birch", "fpr")
    loaded.update(focus=None, metric=None)
    loaded.restore(0)
    assert in_view(loaded) == ("Birch", "fpr")


def test_the_commands_summary_is_about_the_leading_finding():
    text = summary(lender(score=["score", "other"]), None, False, "highest", [])
    assert "False negative rate against Ash" in text
    assert "Birch group" not in text


def test_an_assumed_direction_is_said_once_and_is_the_same_for_adverse_impact(tmp_path):
    audit, assumed = audit_of(people(0)), "Being flagged is taken as a harm."
    for view in (fw.Explorer(audit), fw.People(audit), fw.AdverseImpact(audit, ll144=True)):
        assert " ".join(Snapshot(view).texts).count(assumed) == 1
    assert summary(audit, None, False, "reference", []).count(assumed) == 1

    sheets = pd.read_excel(audit.to_excel(tmp_path / "audit.xlsx"), None, engine="openpyxl")
    assert set(sheets["Adverse impact"]["benefit"]) == {"not flagged"}
    assert "It counts as a harm." in sheets["About"].to_csv()
    with pytest.warns(fw.DataWarning, match="flagged was taken as the benefit"):
        assert set(audit.adverse_impact()["benefit"]) == {"flagged (assumed)"}
    audit.close()


def test_a_finding_says_so_where_the_gap_taken_alone_gets_a_verdict():
    hired = np.arange(800) % 400 < np.repeat([200, 130], 400)
    hired = np.append(hired, np.arange(2400) % 2 == 0)
    audit = fw.Audit(prediction=hired, group=np.repeat(list("ABCDEFGH"), 400), favorable=True)
    assert "The gap is beyond the tolerance." in leads(audit)["Disparities"]
    said = "may be within the tolerance. Taken alone it would be beyond it, but this audit"
    assert said in audit.findings().sentence[0]
    assert said in summary(audit, None, False, "highest", [])


def test_a_small_group_is_marked_wherever_it_gets_a_verdict():
    audit = audit_of(people(0).query("race != 'Unknown'"), favorable=True)
    assert "Dogwood (small)" in leads(audit)["Disparities"]
    assert "Dogwood (small)" in repr(audit.check())
    rows = summary(audit, None, False, "highest", []).splitlines()
    assert {row[:15] for row in rows if row.startswith("Dogwood")} == {"Dogwood (small)"}
