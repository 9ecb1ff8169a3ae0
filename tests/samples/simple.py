"""Seeded people for the property tests, and short ways to build an audit."""

import warnings

import numpy as np
import pandas as pd

import fairwidgets as fw

SEEDS = range(6)


def people(seed, size=400, groups="abc"):
    """Groups that differ in size and risk. Even seeds have tied scores, odd ones continuous."""
    rng = np.random.default_rng(seed)
    shares = np.arange(len(groups), 0, -1) + 1.0
    position = rng.choice(len(groups), size, p=shares / shares.sum())
    risk = rng.beta(2 + position, 3)
    return pd.DataFrame(
        {
            "g": np.array(list(groups))[position],
            "s": risk if seed % 2 else risk.round(1),
            "y": (rng.random(size) < risk).astype(int),
            "stratum": rng.choice(["low", "high"], size),
            "w": rng.gamma(2, size=size),
        }
    )


def audit_of(frame, **settings):
    defaults = {"reference": "a", "covariates": "stratum", "cutoff": 0.5, "favorable": True}
    return fw.Audit(frame, score="s", outcome="y", group="g", **defaults | settings)


def quiet_audit(data, **settings):
    """For a sample that is odd on purpose, and would be warned of."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", fw.DataWarning)
        return fw.Audit(data, **settings)


def from_cells(**groups):
    """An audit of decisions, from each group's (tp, fp, fn, tn). The first is the reference."""
    rows = [
        (group, decision, outcome, count)
        for group, cells in groups.items()
        for decision, outcome, count in zip((1, 1, 0, 0), (1, 0, 1, 0), cells, strict=True)
    ]
    table = pd.DataFrame(rows, columns=["g", "p", "y", "n"])
    first = next(iter(groups))
    return fw.Audit(table, prediction="p", outcome="y", group="g", count="n", reference=first)


def repayers():
    """At each score, B defaults four times as often as A."""
    rows = [
        (group, score, repaid, round(5000 * (1 - rate if repaid else rate)))
        for group, rates in (("A", (0.04, 0.02)), ("B", (0.16, 0.08)))
        for score, rate in zip((0.96, 0.98), rates, strict=True)
        for repaid in (0, 1)
    ]
    table = pd.DataFrame(rows, columns=["g", "s", "y", "n"])
    return fw.Audit(
        table,
        score="s",
        outcome="y",
        group="g",
        count="n",
        cutoff=0.97,
        favorable=True,
        reference="A",
    )
