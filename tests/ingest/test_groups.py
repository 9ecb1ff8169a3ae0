"""Group columns: nobody vanishes, values keep their type, and limits are stated."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw


def audit_of(group, **settings):
    return fw.Audit(score=np.linspace(0, 1, len(group)), group=group, **settings)


def sizes(group, **settings):
    return list(audit_of(group, **settings).metrics()["n"].items())


@pytest.mark.parametrize("dtype", [object, "string", "category"])
@pytest.mark.parametrize("nothing", [None, np.nan, pd.NA])
def test_a_missing_group_is_a_group(dtype, nothing):
    group = pd.Series(["a", nothing, "b", "a"], dtype=dtype)
    assert sizes(group) == [("a", 2), ("b", 1), ("(missing)", 1)]


@pytest.mark.parametrize(
    ("low", "high"),
    [
        (0, 1),
        (1, 5),
        (False, True),
        (0.5, 1.5),
        (date(2020, 1, 1), date(2021, 1, 1)),
        (pd.Timestamp("2020-01-01"), pd.Timestamp("2021-01-01")),
    ],
)
@pytest.mark.parametrize("wrap", [list, pd.Series, pd.Categorical])
def test_groups_keep_their_type_and_match_by_value(low, high, wrap):
    audit = audit_of(wrap([high, low, low, low]), reference=high)
    assert audit.groups == [low, high]
    assert audit.reference == high
    assert type(audit.reference) is type(high)
    assert audit.rows(group=high).index.tolist() == [0]


def test_a_category_keeps_its_order_and_drops_unused_levels():
    group = pd.Categorical(["low", "high", "low"], categories=["low", "medium", "high"])
    assert sizes(group) == [("low", 2), ("high", 1)]


def test_spellings_in_a_frame_are_warned_of():
    with pytest.warns(fw.DataWarning, match="'Female', 'female', ' Female'"):
        assert len(sizes(["Female", "female", " Female"])) == 3


@pytest.mark.parametrize("name", ["score", "count", "tp", "group", "n", "metric", "index"])
def test_a_group_column_may_share_a_name_with_ours(name):
    frame = pd.DataFrame({"s": [0.9, 0.1, 0.8], "y": [1, 0, 0], name: ["a", "a", "b"]})
    audit = fw.Audit(frame, score="s", outcome="y", group=name, covariates=name)
    assert audit.confusion().to_numpy().tolist() == [[1, 0, 0, 1], [0, 1, 0, 0]]
    assert audit.disparities().loc[("b", "fpr"), "value"] == 1
    assert audit.confusion(by=name).to_numpy().sum() == 3


def test_crossed_groups_with_similar_names_stay_apart():
    long = "x" * 200
    first, second = [f"{long} · a", long, long], ["b", "a · b", "a · c"]
    audit = fw.Audit(score=[0.9, 0.1, 0.2], group={"first": first, "second": second})
    assert set(audit.groups) == set(zip(first, second, strict=True))
    assert audit.metrics()["n"].tolist() == [1, 1, 1]


def test_markup_in_names_is_only_text():
    names = ["<img src=x onerror=f()>", "</script>", "a.b[0]", "__proto__", "=1+1", "NA", "None"]
    assert sizes(names, reference="=1+1", missing={"group": []}) == [
        (name, 1) for name in sorted(names)
    ]


@pytest.mark.parametrize(
    ("mistake", "nearest"),
    [
        ({"score": "decile_scor"}, "decile_score"),
        ({"reference": "Caucasion"}, "Caucasian"),
        ({"metric": "selection_rat"}, "selection_rate"),
        ({"bins": {"rce": 2}}, "race"),
    ],
)
def test_a_misspelling_gets_the_nearest_name(compas, mistake, nearest):
    with pytest.raises(fw.InputError, match=f"Did you mean '{nearest}'"):
        fw.Audit(compas, **{"score": "decile_score", "group": "race"} | mistake)


def test_bins_are_right_closed_and_drop_nobody():
    ages = [18, 25, 26, 45, 46, 90, np.nan]
    expected = [("<=25", 2), ("26-45", 2), (">45", 2), ("(missing)", 1)]
    assert sizes(ages, bins={"group": [25, 45]}) == expected


def test_quantile_bins_match_pandas():
    values = np.random.default_rng(0).normal(size=400)
    expected = pd.qcut(values, 4).value_counts().tolist()
    assert [n for _, n in sizes(values, bins={"group": 4})] == expected


@pytest.mark.parametrize("bins", [[3, 1], [], "4", 0, 2.5, True, [1, np.nan]])
def test_bad_bins_are_refused(bins):
    with pytest.raises(fw.InputError, match="bins"):
        audit_of([1, 2, 3], bins={"group": bins})


@pytest.mark.parametrize("rows", [2_001, 200_000])
def test_an_id_column_is_refused(rows):
    with pytest.raises(fw.InputError, match=r"limit is 2,000 groups.*bins="):
        audit_of(np.arange(rows))


ROWS = np.arange(60_000)


@pytest.mark.parametrize(
    ("columns", "limit"),
    [
        ({"group": [ROWS % 50, ROWS // 50 % 50]}, "limit is 2,000"),
        ({"covariates": ROWS % 201}, "limit is 200 strata"),
        ({"score": [ROWS] * 21}, "limit is 20 models"),
        ({"group": ROWS % 1000, "covariates": ROWS // 1000}, "limit is 50,000"),
    ],
)
def test_each_limit_is_stated(columns, limit):
    with pytest.raises(fw.InputError, match=limit):
        fw.Audit(**{"score": ROWS, "group": ROWS % 2} | columns)


def test_five_hundred_crossed_groups():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame({"a": ROWS % 25, "b": ROWS // 25 % 20, "s": rng.random(len(ROWS))})
    table = fw.Audit(frame, score="s", group=["a", "b"]).metrics()
    expected = (frame["s"] > 0.5).groupby([frame["a"], frame["b"]]).sum()
    assert len(table) == 500
    assert table["flagged"].to_dict() == expected.to_dict()
