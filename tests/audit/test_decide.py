"""`decide`: the audited rule, applied to new rows."""

import json

import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw


@pytest.mark.parametrize("inclusive", [False, True])
def test_decisions_are_those_that_were_audited(audit_of, frame, reloaded, inclusive):
    frame = frame.assign(tenths=frame["tenths"].astype("float32")).set_axis(frame.index + 5)
    audit = audit_of(
        frame,
        score="tenths",
        group=["g", "site"],
        bins={"site": [9, 30]},
        inclusive=inclusive,
        cutoff=0.3,
        reference=None,
        group_cutoffs={("b", "10-30"): 0.6},
    )
    is_own = (frame["g"] == "b") & frame["site"].between(10, 30)
    tenths, cutoffs = (10 * frame["tenths"]).round(), np.where(is_own, 6, 3)
    expected = tenths >= cutoffs if inclusive else tenths > cutoffs
    assert expected.sum() == audit.metrics()["flagged"].sum()
    for each in (audit, reloaded(audit)):
        pd.testing.assert_series_equal(each.decide(frame), expected, check_names=False)


def test_an_unseen_group_gets_the_shared_cutoff(audit_of):
    with pytest.warns(fw.DataWarning, match="such as 'z'. They get the shared cutoff"):
        found = audit_of(group_cutoffs={"b": 0.7}).decide({"risk": [0.6, 0.6], "g": ["b", "z"]})
    assert found.tolist() == [False, True]


def test_a_missing_score_is_not_a_no(audit_of):
    with pytest.warns(fw.DataWarning, match="missing, not a no"):
        assert audit_of().decide({"risk": [0.6, None]}).tolist() == [True, pd.NA]


def test_own_cutoffs_need_the_group(audit_of):
    with pytest.raises(fw.InputError, match="needs 'g'"):
        audit_of(group_cutoffs={"b": 0.7}).decide({"risk": [0.6]})


BANDS = ["Low", "low ", "Medium", "Very high", "very_high", "not assessed"]
SPELLINGS = ["Black", "black ", "White", "WHITE", "NA", ".", "#N/A", "Declined", None]


def awkward_columns(random, size):
    """Scores and groups, each with the `missing=` and the `bins=` that go with it."""

    def some(values, dtype=None):
        return pd.Series(random.choice(np.array(values, dtype=object), size), dtype=dtype)

    tenths = np.arange(10) / 10
    scores = [
        (some([*tenths, -1], "float32"), [-1]),
        (some([*range(1, 11), 99], "int64"), [99]),
        (some([*tenths, None, np.inf], "float64"), None),
        (some(BANDS), ["Not assessed"]),
    ]
    groups = [
        (some([*range(18, 70), -9, -9, 999], "int64"), [-9, 999], [25, 40.5]),
        (some([*range(18, 70), -9], "int64"), [-9], 3),
        (some([*tenths, None], "float32"), None, [0.1, 0.3, 0.6]),
        (some([*tenths, 9.9], "float32"), [9.9], 4),
        (some([0, 1, 2, 5, -np.inf], "float64"), None, [0, 2]),
        (some(["1", "2.5", "7", "refused"]), ["refused"], [2.5]),
        (some([3], "int64"), None, 1),
        (some(SPELLINGS), ["declined"], None),
        (some(["01", "1", "1-3", "007"]), None, None),
        (some([1, 2, "1-3", "2", 9]), [9], None),
        (some([True, False, None]), None, None),
        (some([1, 2, 9], "int64"), [9], None),
    ]
    chosen = random.choice(len(groups), random.integers(1, 3), replace=False)
    return scores[random.integers(len(scores))], [groups[at] for at in chosen]


def awkward_audit(seed, folder):
    """An audit in which groups have cutoffs of their own, and the frame or file that it read."""
    random, size = np.random.default_rng(seed), 200
    (scores, not_scored), groups = awkward_columns(random, size)
    data = pd.DataFrame({"id": range(size), "risk_score": scores})
    missing, bins, named = {"risk_score": not_scored or []}, {}, {}
    is_renamed = random.random() < 0.3
    for at, (column, not_known, edges) in enumerate(groups):
        data[f"group_{at}"] = column
        name = f"Column {at}" if is_renamed else f"group_{at}"
        named[name] = f"group_{at}"
        missing[f"group_{at}"] = not_known or []
        if edges is not None:
            bins[name] = edges
    # A file must hold plain numbers where they are to be cut into bins.
    if seed % 2 and not (is_renamed or np.isinf(data.select_dtypes("number")).any(axis=None)):
        headers = [name.replace("_", " ").title() for name in data]
        data.to_csv(folder / "people.csv", index=False, header=headers)
        data = folder / "people.csv"
    audit = fw.Audit(
        data,
        score={"new": "risk_score"} if is_renamed else "risk_score",
        group=named,
        bins=bins,
        missing=missing,
        inclusive=bool(random.integers(2)),
        min_group_size=[None, 8][random.integers(2)],
    )
    audit.group_by = list(named)[random.integers(len(named)) :]
    stops = audit._comparison.scale.stops
    audit.cutoff = random.choice(stops)
    audit.group_cutoffs = {group: random.choice(stops) for group in audit.groups}
    return audit, data


@pytest.mark.filterwarnings("ignore::fairwidgets.DataWarning")
@pytest.mark.parametrize("seed", range(120))
def test_on_its_own_rows_it_flags_exactly_those_whom_the_audit_counts(seed, tmp_path, reloaded):
    audit, data = awkward_audit(seed, tmp_path)
    counted, flagged = audit.rows().index, audit.rows(cell="flagged").index
    assert len(flagged) == audit.metrics()["flagged"].sum()
    for each in (audit, reloaded(audit)):
        decisions = each.decide(data).loc[counted]
        assert decisions.notna().all()
        assert decisions[decisions].index.tolist() == flagged.tolist()


def test_new_values_meet_the_edges_and_not_the_labels():
    people = {"risk": [1, 5, 1, 5], "age": [20, 20, 40, 40]}
    audit = fw.Audit(people, score="risk", group="age", bins={"age": [25.5]}, cutoff=2)
    audit.group_cutoffs = {"<=25": 4}
    assert audit.decide({"risk": [3, 3], "age": [25.4, 25.6]}).tolist() == [False, True]
    assert audit.decide({"risk": [3, 3], "age": ["<=25", ">25"]}).tolist() == [False, True]


def test_a_file_with_no_edges_has_them_read_from_its_labels(audit_of, frame, tmp_path):
    audit = audit_of(group="site", bins={"site": [9, 30]}, reference=None)
    audit.group_cutoffs = {"10-30": 0.8}
    path = audit.save(tmp_path / "audit.json")
    document = json.loads(path.read_text())
    del document["groups"][0]["bins"]
    path.write_text(json.dumps(document))
    pd.testing.assert_series_equal(fw.load(path).decide(frame), audit.decide(frame))


def test_the_edges_of_withheld_bins_are_not_saved(tmp_path):
    people = {"risk": range(22), "pay": [10.5] * 20 + [700.5, 900.5]}
    audit = fw.Audit(people, score="risk", group="pay", bins={"pay": [50, 876.25]})
    assert "876" not in audit.save(tmp_path / "audit.json", min_group_size=5).read_text()
