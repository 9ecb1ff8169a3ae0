"""Frames and arrays from each library: pairing rows, and leaving the user's data alone."""

import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest

import fairwidgets as fw

NAMES = {"score": "s", "outcome": "y", "group": "g"}
COLUMNS = {"s": [0.9, 0.2, 0.7, 0.6], "y": [1, 0, 0, 1], "g": ["a", "a", "b", "b"]}
CONFUSION = [[1, 0, 0, 1], [1, 1, 0, 0]]


def confusion(data, **arguments):
    return fw.Audit(data, **NAMES | arguments).confusion().to_numpy().tolist()


@pytest.fixture
def pa():
    return pytest.importorskip("pyarrow")


@pytest.mark.parametrize("index", [[3, 2, 1, 0], [10, 11, 12, 13]])
def test_a_series_with_another_index_is_never_paired_by_position(index):
    frame, score = pd.DataFrame(COLUMNS), pd.Series(COLUMNS["s"], index=index)
    with pytest.raises(fw.InputError, match="index of score= differs from that of the frame"):
        confusion(frame, score=score)
    with pytest.raises(fw.InputError, match="index of outcome= differs from that of score="):
        confusion(None, score=score, outcome=frame["y"], group=frame["g"])
    with pytest.raises(fw.InputError, match="different indexes"):
        confusion({"s": score, "y": frame["y"], "g": frame["g"]})


def test_a_repeated_index_is_fine():
    frame = pd.DataFrame(COLUMNS, index=[7, 7, 7, 3])
    assert confusion(frame, score=frame["s"]) == CONFUSION


@pytest.mark.parametrize("library", ["pandas", "pyarrow"])
def test_a_repeated_column_is_used_only_if_the_copies_agree(library):
    def with_copy(copy):
        columns, names = [*COLUMNS.values(), copy], [*COLUMNS, "s"]
        if library == "pyarrow":
            return pytest.importorskip("pyarrow").table(columns, names=names)
        return pd.DataFrame(dict(enumerate(columns))).set_axis(names, axis=1)

    assert confusion(with_copy(COLUMNS["s"])) == CONFUSION
    with pytest.raises(fw.InputError, match="'s' appears 2 times"):
        confusion(with_copy([0.0] * 4))


def test_columns_may_be_named_by_numbers_or_tuples():
    frame = pd.DataFrame(COLUMNS)
    assert confusion(frame.set_axis([0, 1, 2], axis=1), score=0, outcome=1, group=[2]) == CONFUSION
    nested = pd.concat({"x": frame}, axis=1)
    assert confusion(nested, **{role: ("x", name) for role, name in NAMES.items()}) == CONFUSION


def test_the_frame_is_unchanged_and_later_edits_do_not_reach_the_audit():
    frame = pd.DataFrame(COLUMNS).assign(w=[1.0, 2.0, 1.0, 1.0])
    before = frame.copy(deep=True)
    audit = fw.Audit(frame, **NAMES, weight="w")
    figures = audit.metrics()
    pd.testing.assert_frame_equal(frame, before)
    frame.loc[:, ["s", "w"]] = 0.0
    frame.iloc[0, 2] = "z"
    audit.update(cutoff=0.5)
    pd.testing.assert_frame_equal(audit.metrics(), figures)
    pd.testing.assert_frame_equal(audit.rows(cell="fp"), before.iloc[[2]])


@pytest.mark.parametrize("wrap", [np.asarray, lambda a: pd.Series(a, copy=False), pl.Series])
def test_later_edits_to_an_array_do_not_reach_the_audit(wrap):
    score = np.array(COLUMNS["s"])
    audit = fw.Audit(score=wrap(score), outcome=COLUMNS["y"], group=COLUMNS["g"])
    assert score.tolist() == COLUMNS["s"]
    score[:] = 0
    assert audit.rows(cell="fp")["score"].tolist() == [0.7]


def test_later_edits_to_a_polars_frame_do_not_reach_the_audit():
    frame = pl.DataFrame(COLUMNS)
    audit = fw.Audit(frame, **NAMES)
    frame[2, "s"] = 0.0
    assert audit.rows(cell="fp")["s"].to_dict() == {2: 0.7}
    assert audit.rows(cell="fn").empty


def test_arrays_and_series_from_scikit_learn(compas):
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import confusion_matrix
    from sklearn.model_selection import train_test_split

    train, test = train_test_split(compas, random_state=0)
    features, y = ["age", "priors_count"], test["two_year_recid"]
    model = LogisticRegression().fit(train[features], train["two_year_recid"])
    probabilities, decisions = model.predict_proba(test[features]), model.predict(test[features])
    men = (test["sex"] == "Male").to_numpy()
    tn, fp, fn, tp = confusion_matrix(y[men], decisions[men]).ravel()
    for given in (
        {"score": probabilities[:, 1]},
        {"score": probabilities[:, 1:]},
        {"score": model.decision_function(test[features]), "cutoff": 0},
        {"prediction": decisions},
    ):
        audit = fw.Audit(outcome=y, group=test["sex"], **given)
        assert audit.confusion().loc["Male"].tolist() == [tp, fp, fn, tn]
        assert audit.rows(group="Male").index.equals(test.index[men])


def test_polars_keeps_declared_order_and_whole_numbers_beside_nulls():
    levels = pl.Series(["low", "high", None, "low"], dtype=pl.Enum(["low", "unused", "high"]))
    frame = pl.DataFrame(COLUMNS).with_columns(
        level=levels, id=pl.Series([2**60, 2**60 + 1, None, 1])
    )
    assert fw.Audit(frame, score="s", group="level").groups == ["low", "high", "(missing)"]
    assert fw.Audit(frame, score="s", group="id").groups == [1, 2**60, 2**60 + 1, "(missing)"]


def test_arrow_chunks_may_each_have_their_own_dictionary(pa):
    chunks = [pa.array(names).dictionary_encode() for names in (["a", "a"], ["b", "b"])]
    assert confusion(pa.table(COLUMNS | {"g": pa.chunked_array(chunks)})) == CONFUSION


def test_arrow_batches_and_arrays(pa):
    assert confusion(pa.RecordBatch.from_pydict(COLUMNS)) == CONFUSION
    arrays = {role: pa.array(COLUMNS[name]) for role, name in NAMES.items()}
    assert confusion(None, **arrays) == CONFUSION


def test_nan_and_null_are_both_missing_in_arrow(pa):
    column = pa.array([1.0, float("nan"), None, 0.0])
    for values in (column, pd.arrays.ArrowExtensionArray(column)):
        with pytest.warns(fw.DataWarning):
            audit = fw.Audit(score=COLUMNS["s"], outcome=values, group=COLUMNS["g"])
        assert audit.metrics()["outcome_unknown"].sum() == 2


def test_polars_needs_no_pyarrow():
    program = f"""
import sys; sys.modules["pyarrow"] = None
import polars as pl, fairwidgets as fw
for kind in (pl.String, pl.Categorical, pl.Enum(["a", "b"])):
    audit = fw.Audit(pl.DataFrame({COLUMNS}, schema_overrides={{"g": kind}}), **{NAMES})
    print(audit.confusion().to_numpy().tolist(), audit.rows(cell="fp")["g"].tolist())
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert run.stdout == f"{CONFUSION} ['b']\n" * 3, run.stderr


@pytest.mark.parametrize("data", [np.zeros((2, 2)), [{"s": 1}], 5, pd.Series([1])])
def test_what_is_not_a_frame_is_refused(data):
    with pytest.raises(fw.InputError, match="data must be"):
        confusion(data)
