"""The same people give the same results, however they are stored."""

from importlib.util import find_spec

import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fairwidgets as fw

pytestmark = pytest.mark.filterwarnings("ignore::fairwidgets.DataWarning")

PERSON = st.fixed_dictionaries(
    {
        "s": st.none() | st.integers(0, 10).map(lambda k: k / 10),
        "y": st.sampled_from([0, 1, 0, 1, None]),
        "g": st.sampled_from(["a", "b", "c", None]),
        "age": st.integers(18, 24),
        "n": st.integers(0, 4),
    }
)
USABLE = {"s": 0.3, "y": 1, "g": "a", "age": 20, "n": 1}
PEOPLE = st.lists(PERSON, min_size=4, max_size=25).map(lambda people: [*people, USABLE])
few = settings(max_examples=12)


def results(data, **extra):
    names = {"score": "s", "outcome": "y", "group": "g", "covariates": "age"}
    audit = fw.Audit(data, **names, bins={"age": 3}, cutoff=0.3, **extra)
    tables = [audit.metrics(), audit.confusion(by="age"), audit.disparities("fpr")]
    return audit.excluded, audit.reference, [*tables, audit.sweep(), audit.calibration()]


def assert_same(found, expected):
    assert found[:2] == expected[:2]
    for table, wanted in zip(found[2], expected[2], strict=True):
        pd.testing.assert_frame_equal(table, wanted, rtol=1e-9, atol=1e-12)


def stored_every_way(people):
    frame, polars = pd.DataFrame(people), pl.DataFrame(people)
    yield pd.DataFrame(people, dtype=object)
    yield frame.convert_dtypes()
    yield frame.astype("category")
    yield frame.astype({"s": "float32", "y": "boolean", "age": "uint8"})
    yield frame.assign(y=frame["y"].map({0: "no", 1: "yes"}))
    yield polars
    yield polars.cast({"s": pl.Float32, "y": pl.Boolean, "g": pl.Categorical})
    yield polars.cast({"s": pl.Decimal(4, 2), "g": pl.Enum(["a", "b", "c"])})
    if find_spec("pyarrow"):
        yield polars.to_arrow()
        yield polars.cast({"s": pl.Float32}).to_pandas(use_pyarrow_extension_array=True)


@few
@given(PEOPLE)
def test_counts_match_a_plain_loop(people):
    table = fw.Audit(
        pd.DataFrame(people), score="s", outcome="y", group="g", cutoff=0.3
    ).confusion()
    expected = table * 0
    for person in people:
        if None not in (person["s"], person["y"]):
            cell = [["tn", "fn"], ["fp", "tp"]][person["s"] > 0.3][person["y"]]
            expected.loc[person["g"] or "(missing)", cell] += 1
    pd.testing.assert_frame_equal(table, expected)


@few
@given(PEOPLE, st.integers(0, 99), st.sampled_from([{}, {"count": "n"}, {"weight": "n"}]))
def test_row_order_changes_nothing(people, seed, extra):
    frame = pd.DataFrame(people)
    assert_same(results(frame.sample(frac=1, random_state=seed), **extra), results(frame, **extra))


@few
@given(PEOPLE)
def test_library_and_dtype_change_nothing(people):
    expected = results(pd.DataFrame(people))
    for data in stored_every_way(people):
        assert_same(results(data), expected)


@few
@given(PEOPLE)
def test_a_frequency_table_equals_its_rows(people):
    table = pd.DataFrame(people)
    assert_same(results(table, count="n"), results(table.loc[table.index.repeat(table["n"])]))
