"""An engine gives the numbers that memory gives."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.metrics import roc_auc_score

import fairwidgets as fw
from fairwidgets.ingest.engines import counting, slot_totals
from fairwidgets.ingest.engines.query import Query

COLUMNS = {"score": "s", "outcome": "y", "group": "g"}


@pytest.fixture
def queries(monkeypatch):
    """The number of lines that each query brought back."""
    sizes, collect = [], Query.count

    def counting(*arguments):
        found = collect(*arguments)
        sizes.append(len(found))
        return found

    monkeypatch.setattr(Query, "count", counting)
    return sizes


@pytest.mark.parametrize("inclusive", [False, True])
def test_continuous_scores(scored, both, same_at_every_stop, queries, inclusive):
    counted, held = both(scored, **COLUMNS, inclusive=inclusive, favorable=True)
    same_at_every_stop(counted, held)
    for cutoff in (0.29, 0.57, 0.58):
        counted.cutoff = cutoff
        flagged = scored.s >= cutoff if inclusive else scored.s > cutoff
        assert counted.metrics().flagged.to_dict() == flagged.groupby(scored.g).sum().to_dict()
    median_rule = [audit.adverse_impact(layout="ll144") for audit in (counted, held)]
    assert_frame_equal(*median_rule)
    # An engine has stops of its own, and so compares within slightly different slices.
    assert_frame_equal(counted.copy(cutoff=0.5).criteria(), held.criteria(), rtol=0.02)
    assert counted._comparison.scale.median == scored.s.median()
    means = ["cohens_d", "mean_negative", "mean_positive"]
    assert_frame_equal(counted.distances()[means], held.distances()[means], rtol=1e-10)
    # Two looks at the first rows, the count and the median. Nothing above counted again.
    assert len(queries) == 4


def test_auc_of_a_rare_outcome_is_labelled_and_within_its_bound(both, same_at_every_stop):
    rng = np.random.default_rng(1)
    score = 1 / (1 + np.exp(-rng.normal(-9, 2, 30_000)))
    outcome = rng.random(len(score)) < 3 * score
    frame = pd.DataFrame({"s": score, "y": outcome, "g": "all"})
    counted, held = both(frame, **COLUMNS)
    same_at_every_stop(counted, held)
    row = counted.metrics().loc["all"]
    assert abs(row.auc - roc_auc_score(outcome, score)) <= row.auc_error < 0.002
    assert "approximate" in counted.disparities("auc").note.iloc[0]


def test_few_distinct_scores_are_exact(compas, both):
    columns = ["decile_score", "two_year_recid", "race", "sex", "priors_count", "age"]
    counted, held = both(
        compas[columns].astype({"race": str, "sex": str}),
        score="decile_score",
        outcome="two_year_recid",
        group=["race", "sex"],
        covariates=["priors_count", "age"],
        bins={"priors_count": [0, 3, 6, 10], "age": 4},
    )
    assert counted._comparison.tally.edges is None
    assert counted._comparison.study.fingerprint == held._comparison.study.fingerprint
    for by in ("priors_count", "age"):
        assert_frame_equal(counted.metrics(by=by), held.metrics(by=by))
    assert_frame_equal(counted.impact(lambda s: s**2), held.impact(lambda s: s**2))


def test_models_counts_weights_and_exclusions(scored, both, same_at_every_stop):
    rng = np.random.default_rng(2)
    n = len(scored)
    frame = scored.assign(
        t=(scored.s * 900 - 300 + rng.normal(0, 30, n)).astype("float32"),
        y=scored.y.map({0: "GOOD", 1: "BAD"}),
        k=rng.integers(0, 4, n).astype(float),
        w=rng.random(n),
    )
    faults = [("s", np.nan), ("s", np.inf), ("t", -np.inf), ("t", np.nan), ("y", None)]
    for column, value in [*faults, ("k", np.nan), ("w", np.nan), ("w", 0), ("g", None)]:
        frame.loc[rng.choice(n, 200), column] = value
    frame.loc[0, ["s", "g"]] = np.nan, "only left out"
    counted, held = both(
        frame, score=["s", "t"], outcome="y", positive="BAD", group="g", count="k", weight="w"
    )
    assert len(counted.excluded) == 5
    assert counted.metrics()["outcome_unknown"].sum() > 0
    assert counted.groups == ["a", "b", "c", "(missing)"]
    for model in ("s", "t"):
        counted.model = held.model = model
        assert counted.cutoff == held.cutoff
        same_at_every_stop(counted, held)
        assert_frame_equal(counted.impact()[["mean"]], held.impact()[["mean"]])
    assert_frame_equal(counted.disparities("fpr"), held.disparities("fpr"))


def test_float32_scores_equal_the_cutoffs_that_people_type(scored, both, same_at_every_stop):
    counted, held = both(scored.astype({"s": "float32"}), **COLUMNS)
    same_at_every_stop(counted, held)


def test_decisions_with_awkward_names_and_values(both):
    frame = pd.DataFrame(
        {
            "a.b": ["yes", "no", None, "yes", "no", "yes"],
            'say "x"': ["no", "no", "yes", "yes", None, "no"],
            "^.*$": ["o'k", 'q"; --', "o'k", "`a.b`", "o'k", None],
            "`count`": pd.array([1, None, 2, 1, 2, 2], dtype="Int64"),
            "fault": [1.0, np.nan, 0.0, 1.0, 0.0, 1.0],
        }
    )
    counted, held = both(
        frame,
        prediction={"first": "a.b", "second": "fault"},
        outcome='say "x"',
        group="^.*$",
        covariates="`count`",
    )
    assert_frame_equal(counted.confusion(by="`count`"), held.confusion(by="`count`"))
    # Only rows that are held say whom both models flag.
    paired = ["gap_difference_low", "gap_difference_high", "note"]
    assert_frame_equal(*(each.compare_models().drop(columns=paired) for each in (counted, held)))


def test_quantile_bins_of_a_continuous_column_with_no_outcome(scored, both, monkeypatch):
    monkeypatch.setattr(slot_totals, "MOST_CLOSE_ROWS", 10)
    rng = np.random.default_rng(3)
    income = rng.lognormal(10, 2, len(scored))
    income[:3] = np.nan, np.inf, -np.inf
    frame = scored.assign(s=scored.s.round(1), income=income, k=rng.integers(1, 5, len(scored)))
    counted, held = both(frame, score="s", group="income", bins={"income": 5}, count="k")
    assert len(counted.groups) == 6
    assert_frame_equal(counted.metrics(), held.metrics())


def test_first_rows_that_mislead(scored, both, same_at_every_stop, monkeypatch, queries):
    monkeypatch.setattr(counting, "PREVIEW_ROWS", 100)
    monkeypatch.setattr(counting, "MOST_VALUES", 50)
    monkeypatch.setattr(counting, "UNCHECKED_LINES", 500)
    frame = scored.assign(s=np.exp(12 * scored.s)).sort_values("s", ignore_index=True)
    frame.loc[:200, "s"] = 0
    counted, held = both(frame, **COLUMNS)
    same_at_every_stop(counted, held)
    assert counted.metrics().auc_error.max() < 0.005
    assert len(queries) <= 11


def test_a_cutoff_between_stops_is_counted_again(scored, both, queries):
    counted, held = both(scored, **COLUMNS)
    queries.clear()
    cutoff = float(scored.s[1])
    counted.cutoff = held.cutoff = cutoff
    assert_frame_equal(counted.confusion(), held.confusion())
    counted.cutoff = 0.5
    counted.cutoff = cutoff
    assert len(queries) == 1
    cutoffs = np.linspace(0.001, 0.99, 23).tolist()
    assert_frame_equal(counted.sweep(cutoffs), held.sweep(cutoffs))
    with pytest.raises(fw.InputError, match="rows"):
        counted.rows()


@pytest.mark.parametrize("engine", ["polars", "duckdb"])
def test_a_crowded_median_is_closed_in_on(scored, both, same_at_every_stop, monkeypatch):
    monkeypatch.setattr(slot_totals, "MOST_CLOSE_ROWS", 1)
    counted, held = both(scored.assign(s=scored.s * 100), **COLUMNS)
    assert_frame_equal(counted.confusion(), held.confusion())
    same_at_every_stop(counted, held)
