"""The warning of a few rows that carry much of a group's weight."""

import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest

import fairwidgets as fw


def warning_for(weights_of_b, lazy=False, **arguments):
    weight = np.append(np.ones(1000), weights_of_b)
    rows = pd.DataFrame(
        {
            "score": np.random.default_rng(0).random(len(weight)),
            "g": np.repeat(["a", "b"], [1000, len(weights_of_b)]),
            "w": weight,
        }
    )
    data = pl.LazyFrame(rows.to_dict("list")) if lazy else rows
    with warnings.catch_warnings(record=True) as given:
        warnings.simplefilter("always")
        fw.Audit(data, score="score", group="g", weight="w", **arguments)
    return " ".join(str(each.message) for each in given if "few rows" in str(each.message))


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize("scale", [1, 1e-4])
def test_a_few_heavy_rows_are_named_with_their_share(lazy, scale):
    assert "b (10%)" in warning_for(scale * np.repeat([1, 100], [3600, 4]), lazy)


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize(
    "weights",
    [np.random.default_rng(0).lognormal(sigma=0.8, size=500), np.repeat([1, 100], [5000, 60])],
    ids=["a survey", "many heavy rows"],
)
def test_ordinary_weights_get_no_warning(weights, lazy):
    assert not warning_for(weights, lazy)


def test_a_withheld_group_is_not_named():
    weights = np.repeat([1, 500], [39, 1])
    assert "'b" in warning_for(weights)
    assert "'b" not in warning_for(weights, min_group_size=50)
