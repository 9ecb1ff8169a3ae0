"""What the browser is sent: small, whatever the number of rows, and never the scores."""

import json

import numpy as np
import pytest

import fairwidgets as fw
from fairwidgets.wire import counts, messages
from tests.samples.cases import audit_of, people


def sent(audit):
    packed = counts.pack(audit._comparison.study)
    text = json.dumps(
        [messages.about(audit._coordinator), packed.layout, messages.current(audit._coordinator)]
    )
    return text, packed.data


def size(audit):
    return sum(map(len, sent(audit)))


@pytest.mark.parametrize("score", ["decile", "risk"])
def test_size_does_not_follow_the_rows(score):
    few, many = (size(audit_of(score, people(size=rows))) for rows in (3_000, 300_000))
    # A count may take two bytes where it took one.
    assert many <= 2 * few < 100_000


@pytest.mark.parametrize(
    "settings",
    [
        {"score": "risk", "count": "n", "covariates": ["site", "stratum"]},
        {"score": "risk", "weight": "w", "cutoff": 0.412345},
        {"score": ["risk", "logit"], "weight": "w"},
        {"score": "hundredths", "weight": "w"},
    ],
)
def test_hundreds_of_cells_stay_under_a_megabyte(settings):
    audit = audit_of(frame=people(size=20_000), **{"covariates": "site"} | settings)
    assert len(audit._comparison.study.buckets) >= 180
    assert size(audit) < 1_000_000


def test_continuous_scores_stay_in_python():
    frame = people(size=2_001)
    text, data = sent(audit_of("risk", frame, cutoff=0.412345))
    found = {s for s in frame["risk"] if repr(s) in text or np.float64(s).tobytes() in data}
    assert found == set(frame["risk"].agg(["min", "median", "max"]))


def test_only_a_cutoff_between_stops_is_counted_apart():
    frame = people()
    audit = audit_of("risk", frame, covariates=None)
    assert messages.current(audit._coordinator)["extra_counts"] == []
    audit.group_cutoffs = {"b": 0.412345}
    (extra,) = messages.current(audit._coordinator)["extra_counts"]
    (negatives,) = extra["below"]["negatives"]["people"]
    (positives,) = extra["below"]["positives"]["people"]
    spared = frame.query("g == 'b' and risk <= 0.412345")["y"]
    assert (negatives, positives) == ((spared == 0).sum(), spared.sum())


@pytest.mark.parametrize(
    ("settings", "others"),
    [
        ({}, set()),
        ({"count": "n"}, set()),
        ({"weight": "w"}, {"weight", "squared_weight"}),
        ({"cluster": "site"}, {"cluster_weight", "batch_weights"}),
    ],
)
def test_a_sum_that_equals_people_is_left_out(settings, others):
    (model,) = counts.pack(audit_of("decile", **settings)._comparison.study).layout["models"]
    sent_sums = {part: set(sums) for part, sums in model["steps"].items()}
    assert sent_sums == {"negatives": {"people", *others}, "positives": {"people", *others}}


@pytest.mark.parametrize(("decimals", "most"), [(9, 1_000_000), (2, 1_400_000)])
def test_weights_in_540_buckets_stay_near_a_megabyte(decimals, most):
    rng, rows = np.random.default_rng(0), 200_000
    columns = {"group": rng.integers(6, size=rows), "covariates": rng.integers(90, size=rows)}
    audit = fw.Audit(
        score=rng.random(rows).round(decimals),
        outcome=rng.random(rows) < 0.5,
        weight=rng.uniform(1, 3, rows),
        **columns,
    )
    packed = counts.pack(audit._comparison.study)
    assert len(packed.as_base64()) + len(json.dumps(packed.layout)) < most
