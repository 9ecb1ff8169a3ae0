"""Seeded audits, each awkward for the browser in its own way."""

import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd

import fairwidgets as fw
from fairwidgets.ingest.files.value_labels import labelled
from fairwidgets.wire import counts, drivers, messages, questions, stored_answers, trend
from tests.samples.awkward import AWKWARD, with_unclear_names
from tests.samples.funnels import tiers, uneven_hiring
from tests.samples.over_time import awaiting_outcomes, year_of_loans
from tests.samples.overlapping import survey, surveyed
from tests.samples.simple import quiet_audit, repayers
from tests.samples.sources import in_duckdb

HOSTILE = ["</script><b>", "a.b[0]", "__proto__", "$rows", 'say "hi"\\ 😀']


def people(seed=0, size=900):
    rng = np.random.default_rng(seed)
    position = rng.choice(3, size, p=[0.5, 0.3, 0.2])
    risk = rng.beta(2 + position, 3)
    return pd.DataFrame(
        {
            "g": np.array(list("abc"))[position],
            "sex": rng.choice(["f", "m", None], size, p=[0.47, 0.5, 0.03]),
            "risk": risk,
            "tenths": risk.round(1),
            "hundredths": risk.round(2),
            "decile": np.ceil(10 * risk),
            "logit": 40 * np.log(risk / (1 - risk)),
            "hired": (risk > 0.5).astype(int),
            "y": (rng.random(size) < risk).astype(int),
            "stratum": rng.choice(["low", "mid", "high"], size),
            "site": rng.integers(0, 60, size),
            "w": rng.gamma(2, size=size),
            "n": rng.integers(1, 3000, size),
        }
    )


def audit_of(score, frame=None, **settings):
    defaults = {"score": score, "outcome": "y", "group": "g", "covariates": "stratum"}
    return quiet_audit(people() if frame is None else frame, **defaults | settings)


def with_odd_groups():
    """One person; only negatives; only positives; equal scores; absent from two strata."""
    frame = people(1, 300)
    frame.loc[0, "g"] = "one"
    frame.loc[1:6, ["g", "y"]] = "negatives", 0
    frame.loc[7:9, ["g", "y"]] = "positives", 1
    frame.loc[10:17, ["g", "risk", "decile", "stratum"]] = "same", 0.9, 9, "low"
    return frame


def with_recent_decisions():
    """A quarter have no outcome yet, whatever their score; nor has anyone in one small group."""
    frame = people(9, 1500)
    frame.loc[:11, "g"] = "new"
    return frame.assign(y=frame.y.mask((frame.n < 750) | (frame.g == "new")))


def with_outcomes_only_if(hired):
    frame = people(10, 1500)
    return frame.assign(y=frame.y.where(frame.hired == hired))


def with_few_clusters():
    frame = people()
    return frame.assign(site=frame["site"].mask(frame["g"] == "b", 100 + frame["site"] % 8))


def with_ties():
    frame = people(2)
    frame.loc[::3, "risk"] = frame["tenths"]
    return frame


def crowded():
    """So many buckets go with seven digits, which hold sixteenths exactly."""
    return people(4, 3000).assign(w=lambda frame: np.ceil(16 * frame["w"]) / 16)


def with_unknowns():
    return people(9).replace({"g": {"a": "Prefer not to say"}, "sex": {"f": "N/A"}})


def as_float32(frame):
    return frame.astype({"risk": "float32", "tenths": "float32"})


def with_hostile_names():
    frame = people(3, 400)
    frame["g"] = np.resize(HOSTILE, len(frame))
    frame["stratum"] = np.resize(HOSTILE[1:], len(frame))
    return frame.rename(columns={"decile": "__proto__", "stratum": "</script>", "g": "a.b[0]"})


def with_labelled_codes():
    labels = {0: "Low", 2: "Medium", 5: "High", 7: "Very high"}
    frame = people(11)
    return frame.assign(band=labelled(pd.cut(frame.risk, 4, labels=[*labels]).astype(int), labels))


def published_table():
    """A summary, in which those of unknown group have no number selected."""
    frame = people(12).replace({"g": {"c": "Unknown"}}).fillna({"sex": "Declined"})
    table = frame.groupby(["g", "sex", "stratum"], as_index=False)["hired"].agg(["size", "sum"])
    return table.assign(sum=table["sum"].mask((table.g == "Unknown") | (table.sex == "Declined")))


def loaded(audit):
    with tempfile.TemporaryDirectory() as folder:
        return fw.load(audit.save(Path(folder, "audit.json")))


def two_models():
    audit = audit_of(["decile", "risk"], cutoff={"decile": 6, "risk": 0.41237})
    audit.group_cutoffs = {"b": 3}
    audit.update(model="risk", group_cutoffs={"c": 0.62341}, policy=squared)
    return audit


def squared(score):
    return 10 * score**2


BY_STRATUM = ({"low": 0, "mid": 6, "high": 12}, {"low": 6, "mid": 6, "high": 36})
BETWEEN = {"cutoff": 0.412345, "group_cutoffs": {"b": 0.551234}}
FORMULAS = {"profit": "(18 * tp - 82 * fp) / n", "missed": "fn / n"}
CROSSED = {"group": ["g", "sex"]}

CASES = {
    **AWKWARD,
    "compas": lambda: fw.Audit(
        fw.datasets.compas(),
        score="decile_score",
        outcome="two_year_recid",
        group="race",
        covariates=["c_charge_degree"],
        labels=("high risk", "rearrested", "defendants"),
        cutoff=4,
        reference="Caucasian",
        policy=fw.MinMax(0, 24, unit="months"),
    ),
    "stages": uneven_hiring,
    "stages_harm": lambda: uneven_hiring(cutoff="screen", favorable=False, reference="women"),
    "tiers": tiers,
    "deciles_between": lambda: audit_of("decile", cutoff=4.5, group_cutoffs={"c": 6.2}),
    "deciles_inclusive": lambda: audit_of(
        "decile", inclusive=True, cutoff=5, group_cutoffs={"b": 5.5}, policy=squared
    ),
    "nobody_flagged": lambda: audit_of("decile", cutoff=99, group_cutoffs={"b": -99}),
    "everyone_flagged": lambda: audit_of(
        "risk", inclusive=True, weight="w", cutoff=-1, group_cutoffs={"b": 2}
    ),
    "hundredths": lambda: audit_of("hundredths", policy=fw.Interpolation(2, 9), confidence=0.9),
    "continuous": lambda: audit_of("risk", policy=fw.Interpolation(0, 5, scale=(-1, 2))),
    "negative_scores": lambda: audit_of("logit", cutoff=-0.00001, tolerance=0.6, metric="mcc"),
    "between_stops": lambda: audit_of("risk", **BETWEEN, confidence=0.9999),
    "reference_between": lambda: audit_of("risk", group_cutoffs={"a": 0.412345}),
    "ties": lambda: audit_of("risk", with_ties(), cutoff=0.3),
    "ties_inclusive": lambda: audit_of("risk", with_ties(), cutoff=0.3, inclusive=True),
    "float32": lambda: audit_of("risk", as_float32(with_ties()), cutoff=0.3),
    "float32_widened": lambda: audit_of(
        "tenths", as_float32(people()), cutoff=float(np.float32(0.7))
    ),
    "float32_inclusive": lambda: audit_of(
        "tenths", as_float32(people()), cutoff=float(np.float32(0.3)), inclusive=True
    ),
    "weights": lambda: audit_of(
        "decile", weight="w", policy=fw.MinMax(*BY_STRATUM, by="stratum"), focus="c"
    ),
    "weights_between": lambda: audit_of("risk", weight="w", **BETWEEN, policy=squared),
    "counts": lambda: audit_of(
        "decile", count="n", policy=fw.Interpolation(*BY_STRATUM, by="stratum")
    ),
    "odd_groups": lambda: audit_of("decile", with_odd_groups()),
    "odd_groups_weighted": lambda: audit_of("risk", with_odd_groups(), weight="w", cutoff=0.81234),
    "odd_reference": lambda: audit_of(
        "decile", with_odd_groups(), reference="negatives", policy=fw.Interpolation(0, 1)
    ),
    "empty_reference": lambda: audit_of(
        "risk", with_odd_groups(), reference="same", where={"stratum": ["mid"]}, **BETWEEN
    ),
    "one_group": lambda: audit_of("decile", groups=["b"]),
    "crossed": lambda: audit_of(
        "risk", **CROSSED, group_cutoffs={("a", "m"): 0.61234}, where={"stratum": ["low", "mid"]}
    ),
    "crossed_by_one": lambda: audit_of(
        "decile", **CROSSED, group_by="sex", groups=["m", "f"], group_cutoffs={"f": 3}
    ),
    "numeric_groups": lambda: audit_of(
        "decile", group="risk", bins={"risk": 3}, covariates="hired", where={"hired": [1]}
    ),
    "overlapping": lambda: surveyed(
        score=["risk", "other"], covariates="site", weight="w", cutoff={"risk": 0.456}
    ),
    "overlapping_crossed": lambda: surveyed(
        survey().assign(y=lambda frame: frame.y.mask(frame.quarter == 4)),
        group=["sex", fw.Overlapping("race")],
        groups=[("f", "A"), ("m", "B"), ("f", "C")],
        min_group_size=20,
    ),
    "two_models": two_models,
    "thinned": lambda: audit_of(
        "risk", crowded(), covariates=["stratum", "site"], weight="w", **BETWEEN
    ),
    "thinned_levels": lambda: audit_of(
        "hundredths", crowded(), covariates=["stratum", "site"], weight="w", cutoff=0.41
    ),
    "two_models_no_outcome": lambda: audit_of(["decile", "risk"], outcome=None, favorable=True),
    "few_clusters": lambda: audit_of("risk", with_few_clusters(), cluster="site"),
    "high_rates": repayers,
    "decided": lambda: audit_of(None, prediction="hired", **CROSSED),
    "no_outcome": lambda: audit_of("risk", outcome=None, **CROSSED, inclusive=True, favorable=True),
    "decided_no_outcome": lambda: audit_of(None, prediction="hired", outcome=None, covariates=None),
    "loaded": lambda: loaded(audit_of("risk", with_ties(), **BETWEEN, policy=squared)),
    "in_a_database": lambda: audit_of("risk", in_duckdb(people(5, 5001)), **BETWEEN),
    "withheld": lambda: audit_of(
        "decile", **CROSSED, min_group_size=35, policy=fw.MinMax(*BY_STRATUM, by="stratum")
    ),
    "a_harm": lambda: audit_of("risk", **CROSSED, favorable=False, where={"stratum": ["low"]}),
    "unknown_labels": lambda: audit_of("decile", with_unknowns(), **CROSSED, favorable=True),
    "unknown_largest": lambda: audit_of(
        "decile", with_unknowns(), missing={"sex": []}, group=["g"], covariates="sex"
    ),
    "telling_weights": lambda: audit_of(
        "risk",
        people(6, 3000).assign(w=lambda f: 1 + 9 * (f.risk > 0.7)),
        weight="w",
        policy=fw.Interpolation(*BY_STRATUM, by="stratum"),
    ),
    "misstated": lambda: audit_of("risk", people(7, 6000).assign(y=lambda f: f.y * (f.n < 400))),
    "uneven": lambda: audit_of(
        "risk", people(8, 9000).assign(risk=lambda f: f.risk.where(f.g != "b", 1 - f.risk))
    ),
    "clusters": lambda: audit_of("risk", cluster="site", **BETWEEN, metric="f1"),
    "clusters_weighted": lambda: audit_of(
        "decile", with_odd_groups(), cluster="site", weight="w", policy=fw.Interpolation(0, 3)
    ),
    "formulas": lambda: audit_of("decile", formulas=FORMULAS, metric="profit"),
    "formulas_of_models": lambda: audit_of(
        ["decile", "risk"], formulas=FORMULAS, metric="profit", cluster="site"
    ),
    "own_rate": lambda: audit_of("decile", formulas=FORMULAS, metric="missed", favorable=True),
    "recent": lambda: audit_of(
        ["risk", "decile"], with_recent_decisions(), **CROSSED, cutoff={"risk": 0.4567}
    ),
    "recent_weighted": lambda: audit_of(
        "risk", with_recent_decisions(), weight="w", cluster="site", policy=squared
    ),
    "recent_withheld": lambda: loaded(
        audit_of("decile", with_recent_decisions(), min_group_size=90, formulas=FORMULAS)
    ),
    "only_the_hired": lambda: audit_of(
        None, with_outcomes_only_if(hired=1), prediction="hired", favorable=True
    ),
    "only_the_released": lambda: audit_of(
        ["risk", "decile"], with_outcomes_only_if(hired=0), policy=fw.Interpolation(0, 24)
    ),
    "labelled_codes": lambda: loaded(audit_of("band", with_labelled_codes(), cutoff="Medium")),
    "published": lambda: audit_of(
        None,
        published_table(),
        **CROSSED,
        outcome=None,
        selected="sum",
        count="size",
        where={"stratum": ["low", "mid"]},
    ),
    "drift": lambda: audit_of(
        "score",
        awaiting_outcomes(year_of_loans([1, 1, 1, 0.5, 0.5, 0.4], monthly=200), "2024-06-01"),
        outcome="repaid",
        group="group",
        covariates="region",
        cutoff=0.5,
        period="date",
        bins={"date": "month"},
    ),
    "each_its_own": lambda: audit_of("decile", group_cutoffs={"a": 3, "b": 4, "c": 7}),
    "unclear_names": lambda: audit_of(
        "decile",
        with_unclear_names(people(9, 3000)),
        group=["in_a", "in_b", "kind"],
        covariates="county",
        labels=("stopped", "charged", "drivers"),
        group_cutoffs={(1, 0, "Smith, Jones"): 3, (0, 1, "Other"): 6},
        where={"county": ["Lewis and Clark", "1"]},
    ),
    "hostile": lambda: audit_of(
        "__proto__",
        with_hostile_names(),
        group="a.b[0]",
        covariates="</script>",
        group_cutoffs=dict.fromkeys(HOSTILE[1:], 3),
        where={"</script>": HOSTILE[2:]},
        policy=fw.MinMax(0, dict.fromkeys(HOSTILE[1:], 7), by="</script>", unit='"days"'),
    ),
}


def is_thinned(audit):
    now = audit._comparison
    tallies = now.study.tallies.values()
    return any(len(counts.browser_stops(now.study, t)) < len(t.scale.stops) for t in tallies)


def mean_score_slack(audit):
    now = audit._comparison
    between = np.diff(counts.browser_stops(now.study, now.tally)).max()
    return 1e-6 if now.scale.levels is not None else between / 2 + 1e-9


def sent_to_page(audit):
    """As for a report, with no regression but the one without which `Drivers` is empty."""
    coordinator = audit._coordinator
    quick = questions.for_exact_figures(coordinator.comparison)
    if coordinator.study.covariates:
        quick.append(("drivers", drivers.arguments_for(coordinator.shown, {})))
    if coordinator.study.timeline is not None:
        quick.append(("trend", trend.arguments_for(coordinator.shown)))
    with mock.patch.object(stored_answers, "_usual", return_value=quick):
        return messages.stored_audit(coordinator)
