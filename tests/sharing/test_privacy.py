import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import fairwidgets as fw
from fairwidgets.sharing.export import shareable

SECRETS = ["Zanzibar", "Yukon", "Quarry"]
LARGE = ["east", "north", "south"]


@pytest.fixture
def saved(tmp_path):
    return lambda audit, least=20: audit.save(tmp_path / "audit.json", min_group_size=least)


@pytest.fixture
def telling(build, path):
    """An audit whose state and notes name small groups and strata wherever they can."""
    policy = fw.MinMax({"town": 0, "farm": 1, "Quarry": 2}, 9, by="site")
    audit = build(notes=path, reference="Zanzibar", where={"site": ["Quarry"]})
    audit.annotate("one", group="Yukon", cell="tp")
    audit.update(
        groups=["north", "south", "Zanzibar", "Yukon"],
        reference="north",
        focus="Yukon",
        group_cutoffs={"Zanzibar": 0.123456},
        where={"site": ["Quarry", "town"]},
        policy=policy,
    )
    audit.annotate("two", group="north", cell="tp")
    document = json.loads(path.read_text())
    for part in ("state", "figures", "anchor"):
        document["notes"][1][part]["extra"] = document["notes"][1]["extra"] = "Yukon"
    path.write_text(json.dumps(document))
    return audit


def test_withheld_names_are_not_in_the_saved_bytes(telling, saved):
    secrets = [*SECRETS, "0.123456", telling._comparison.study.fingerprint]
    assert all(secret in saved(telling, None).read_text() for secret in secrets)
    text = saved(telling).read_text()
    assert [secret for secret in secrets if secret in text] == []
    assert "Groups of fewer than 20 people are withheld" in text
    assert "Zanzibar" in telling.notes[0].figures.index


@pytest.mark.parametrize("stale", [False, True])
def test_a_withholding_audit_shows_no_more_of_older_notes(telling, build, people, path, stale):
    stored = json.loads(path.read_text())
    audit = build(people.iloc[int(stale) :], notes=path, min_group_size=20)
    entries = audit._coordinator.notes.entries()
    assert [secret for secret in SECRETS if secret in json.dumps(entries)] == []
    assert [note.data_changed for note in audit.notes] == [stale, stale]
    assert [len(note.figures) for note in audit.notes] == [0, 0 if stale else 2]
    audit.notes.delete(0)
    audit._coordinator.notes.apply({"op": "add", "note": entries[0], "index": 0})
    assert json.loads(path.read_text()) == stored


def test_the_counts_of_withheld_people_leave_no_trace(build, people, saved):
    def document(data):
        audit = build(data, score="points", cutoff=5, group=["team", "shift"], group_by="shift")
        audit.annotate("By shift, which the withheld are part of.")
        written = json.loads((path := saved(audit)).read_text())
        path.unlink()
        return written | {"notes": [note | {"id": "", "time": ""} for note in written["notes"]]}

    hidden = people.team.isin(SECRETS)
    others = people.assign(event=people.event ^ hidden, points=people.points.mask(hidden, 6))
    assert document(people) == document(others.iloc[:-2])


@pytest.mark.parametrize("weight", [None, "w"])
def test_remaining_groups_are_exact_under_a_function_policy(build, people, saved, weight):
    audit = build(policy=np.sqrt, weight=weight, cutoff=0.4321987)
    audit.annotate("Look.")
    loaded = fw.load(saved(audit))
    assert loaded.groups == LARGE
    assert_frame_equal(loaded.confusion(), audit.confusion().loc[LARGE])
    assert_frame_equal(loaded.notes[0].figures, audit.notes[0].figures.loc[LARGE])
    east = people[(people.team == "east") & people.event]
    mean = np.average(np.sqrt(east.risk), weights=weight and east.w)
    assert loaded.impact().loc[("east", 1), "mean"] == pytest.approx(mean)
    columns = ["delta", "low", "high"]
    assert np.allclose(loaded.impact()[columns], audit.impact().loc[LARGE, columns], equal_nan=True)


@given(st.lists(st.integers(0, 30), min_size=12, max_size=12), st.integers(2, 25))
def test_no_cell_is_small_and_no_total_moves(sizes, least):
    index = pd.MultiIndex.from_product([list("abc"), list("uv"), list("xy")])
    table = index.to_frame(index=False, name=["g", "c", "d"]).assign(n=sizes, s=0.5)
    table.loc[0, "n"] += least
    table = table[table.n > 0]
    audit = fw.Audit(table, score="s", group="g", covariates=["c", "d"], count="n", cutoff=0.5)
    totals = table.groupby("g").n.sum()
    shared = fw.Audit._of(shareable(shareable(audit._coordinator, 2), least))
    assert shared._comparison.tally.people.min() >= least
    assert shared.metrics().n.to_dict() == totals[totals >= least].to_dict()


def test_the_number_withheld_is_given_only_when_it_is_not_small_itself(build):
    assert build(min_group_size=8).excluded == {"withheld: in a group of fewer than 8": 11}
    few = build(min_group_size=5)
    assert few.excluded == {}
    assert "fewer than 5 people in all" in few._comparison.study.withheld


def test_a_readers_notes_on_withheld_counts_are_not_stale(build, saved, path):
    audit = build()
    audit.annotate("mine")
    reader = fw.load(saved(fw.load(saved(audit, 5)), 20), notes=path)
    reader.annotate("theirs")
    assert audit.notes.merge(path) == 1
    assert [note.data_changed for note in [*reader.notes, *audit.notes]] == [False] * 4
    assert [len(note.figures) for note in audit.notes] == [5, 3]


def test_losing_the_reference_or_the_filter_is_announced(build, saved):
    with pytest.warns(fw.DataWarning, match="reference and the filter"):
        loaded = fw.load(saved(build(reference="Yukon", where={"site": ["Quarry"]})))
    assert (loaded.reference, loaded.where) == ("north", {})


def test_text_that_names_a_withheld_group_is_announced(build, saved):
    audit = build()
    audit.annotate("Yukon has four people.")
    with pytest.warns(fw.DataWarning, match="names 'Yukon'"):
        saved(audit)


@pytest.mark.parametrize("least", [0, "5", True, 1000])
def test_an_unusable_minimum_writes_nothing(build, saved, tmp_path, least):
    with pytest.raises(fw.InputError, match="min_group_size"):
        saved(build(), least)
    assert not list(tmp_path.iterdir())


def test_the_report_is_made_from_the_withheld_audit(telling, tmp_path):
    whole = telling.to_html(tmp_path / "report.html").read_text("utf-8")
    assert all(secret in whole for secret in SECRETS)
    page = telling.to_html(tmp_path / "report.html", min_group_size=20).read_text("utf-8")
    assert [secret for secret in SECRETS if secret in page] == []
