"""Awkward scores get a usable scale, and the same counts in memory, on a grid and in an engine."""

import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.scale import scale_of, scale_of_parts

N = 4000
SCORES = {
    "constant": lambda r: np.full(N, 0.3),
    "zero": lambda r: np.zeros(N),
    "huge constant": lambda r: np.full(N, 1e30, dtype="float32"),
    "two values": lambda r: r.choice([-1.5, 2.0], N),
    "neighbouring floats": lambda r: r.choice([1.0, np.nextafter(1.0, 2)], N),
    "neighbouring float32": lambda r: r.choice(np.float32([1, 1.0000001]), N),
    "a run of floats": lambda r: 1 + r.integers(0, 3000, N) * 2.0**-52,
    "a short run of floats": lambda r: 1 + r.integers(0, 30, N) * 2.0**-52,
    "a run of float32": lambda r: (1000 + r.random(N) / 100).astype("float32"),
    "tiny": lambda r: r.random(N) * 1e-40,
    "huge": lambda r: r.normal(0, 1e60, N),
    "narrow and far": lambda r: 1e9 + r.random(N) / 1000,
    "negative": lambda r: -r.lognormal(3, 1, N),
    "whole numbers": lambda r: r.integers(300, 851, N).astype(float),
    "hundredths": lambda r: r.integers(0, 101, N) / 100,
    "float32": lambda r: r.random(N).astype("float32"),
    "float32 ends": lambda r: np.append(r.uniform(0.3, 0.7, N - 2), [0.3, 0.7]).astype("float32"),
    "mostly zero": lambda r: r.random(N) * (r.random(N) < 0.1),
    "ties in the middle": lambda r: np.where(r.random(N) < 0.3, 0.4567891, r.random(N)),
    "many decades": lambda r: 10 ** r.uniform(-200, 0, N),
    "close to one": lambda r: 1 - 10 ** r.uniform(-15, 0, N),
    "one outlier": lambda r: np.append(r.random(N - 1), 1e12),
}


@pytest.fixture(params=SCORES)
def scores(request):
    return SCORES[request.param](np.random.default_rng(0))


def flagged(scores, cutoffs, inclusive):
    cutoffs = np.asarray(cutoffs).astype(scores.dtype)[:, None]
    return (scores >= cutoffs if inclusive else scores > cutoffs).sum(axis=1)


def check_scale(scale, scores, inclusive):
    assert (np.diff(scale.stops) > 0).all()
    assert len(scale.stops) <= 1100
    assert flagged(scores, scale.stops[[0, -1]], inclusive).tolist() == [len(scores), 0]
    for edges in (scale.bars, scale.bands):
        assert np.isin(edges, scale.stops).all()
        assert edges[[0, -1]].tolist() == scale.stops[[0, -1]].tolist()
    assert scale.exact([scale.low, scale.high]).tolist() == [scores.min(), scores.max()]
    assert scale.exact(scale.median) == np.median(scores.astype(float)).astype(scores.dtype)


@pytest.mark.parametrize("inclusive", [False, True])
def test_scale(scores, inclusive):
    everyone = Distribution(np.sort(scores).astype(float))
    check_scale(scale_of(everyone, scores.dtype.name, inclusive), scores, inclusive)


@pytest.mark.parametrize("people", [40_000, 40_001])
def test_scale_from_a_sample_of_each_part(scores, people):
    rng = np.random.default_rng(1)
    scores = rng.choice(scores, people)
    # One part holds only low scores, one a single person, and one nobody.
    scores[:15_000] = np.sort(scores)[:15_000]
    runs = np.split(scores.astype(float), [15_000, 15_001, 15_001, 39_000])
    parts = [Distribution(np.sort(run)) for run in runs]
    check_scale(scale_of_parts(parts, scores.dtype.name, False), scores, False)


@pytest.mark.filterwarnings("ignore::fairwidgets.DataWarning")
@pytest.mark.parametrize(("engine", "inclusive"), [("polars", False), ("duckdb", True)])
def test_in_an_engine(scores, lazy, inclusive):
    data = lazy(pd.DataFrame({"s": scores, "g": "all"}))
    audit = fw.Audit(data, score="s", group="g", inclusive=inclusive)
    scale = audit._comparison.scale
    check_scale(scale, scores, inclusive)
    cutoffs = np.union1d(scale.stops, [scale.median, float(str(scores[1]))])
    sweep = audit.sweep(cutoffs.tolist())
    assert sweep.flagged.tolist() == flagged(scores, cutoffs, inclusive).tolist()


def test_a_cutoff_just_under_the_lowest_score_is_not_answered_by_a_stand_in():
    scores = np.linspace(0.0019, 0.9, 500)
    counts = fw.Audit(score=scores, group=["all"] * 500)._comparison.tally.as_counts([])
    with pytest.raises(fw.InputError, match="needs the rows"):
        counts.exact_at([0.0015])
