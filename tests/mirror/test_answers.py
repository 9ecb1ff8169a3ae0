"""Whatever answer a page has kept, after any run of changes, is the one that Python gives now."""

import json

import numpy as np
import pytest

from fairwidgets.core.errors import collect_warnings
from fairwidgets.core.state.fields import FIELDS
from fairwidgets.core.tables import records
from fairwidgets.widgets.requests import respond
from fairwidgets.wire import estimated, messages
from fairwidgets.wire.questions import QUESTIONS, answer
from tests.mirror.agreement import assert_same
from tests.samples.cases import audit_of
from tests.samples.estimated import lender

pytestmark = pytest.mark.xdist_group("mirror")

MODELS = ["tenths", "hundredths"]
# Each field is changed once in a round, in a random order.
ROUNDS = 3
FOLLOW_CUTOFFS = {"adjusted", "drivers", "gap_differences", "matched_cutoffs"}
# These need an audit of their own.
OF_ESTIMATED_GROUPS = {"estimated_gaps", "estimated_selection"}


def random_value(rng, field, audit):
    """A portable value for one field, of so few that a run often comes back to an earlier one."""
    comparison = audit._comparison

    def any_of(choices):
        return choices[rng.integers(len(choices))]

    labels = comparison.grouping.labels
    every = [labels(codes) for codes in comparison.grouping.buckets]
    compared = [labels(codes) for codes in comparison.groups]
    others = [compared[group] for group in comparison.others]
    in_months = {"by": None, "ranges": [["", 6, 24]], "unit": "months", "scale": None}
    choices = {
        "model": MODELS,
        "cutoffs": [[[model, cutoff]] for model in MODELS for cutoff in (0.3, 0.6)],
        "group_by": [["g"], ["sex"]],
        "groups": [None, every[:2]],
        "reference": compared,
        "focus": others,
        "group_cutoffs": [[[model, any_of(every), 0.4]] for model in MODELS],
        "where": [[], [["stratum", ["low", "mid"]]]],
        "cutoffs_chosen": [[], MODELS[:1], MODELS],
        "metric_chosen": [True, False],
        "metric": ["fpr", "fnr", "ppv"],
        "policy": [in_months | {"kind": kind} for kind in ("minmax", "interpolation")],
        "tolerance": [0.5, 0.8, 0.95],
        "confidence": [0.8, 0.95],
        "favorable": [True, False],
        "tab": ["Calibration", "ModelComparison"],
        "selection": [[group, "fp"] for group in compared],
    }
    return any_of(choices[field])


def every_question(audit):
    comparison = audit._comparison
    focus = comparison.grouping.labels(comparison.groups[comparison.focus])
    asked = [
        ("auc", {}),
        ("calibration", {"tolerance": 0.8, "confidence": 0.95}),
        ("calibration_summary", {}),
        ("calibration_test", {}),
        ("filtered_median", {}),
        ("funnel", {"tolerance": 0.8, "favorable": True}),
        ("means", {}),
        ("python_claims", {"tolerance": 0.8, "favorable": None}),
        ("python_claims_at_cutoffs", {"tolerance": 0.8, "favorable": None}),
        ("matched_cutoffs", {}),
        ("capacity", {"target": "flagged", "amount": 100}),
        ("adjusted", {"metric": "fpr", "covariates": ["stratum"]}),
        ("drivers", {"focus": focus, "of": "fpr", "covariates": ["stratum"]}),
        ("cheapest", {"criterion": "fpr", "within": 0.1, "cost_ratio": 1, "maximize": None}),
        ("randomised", {"criterion": "fpr", "cost_ratio": 1}),
        ("gap_differences", {"metric": "fpr", "focus": focus, "match": False}),
        ("gap_differences", {"metric": "fpr", "focus": focus, "match": True}),
    ]
    of_amounts = [
        ("amounts", {"amount": "w", "focus": focus, "kind": "same_score", "favorable": True}),
        ("amounts_in_strata", {"amount": "w", "focus": focus, "by": "stratum"}),
    ]
    trend = ("trend", {"focus": focus, "metric": "fpr", "tolerance": 0.8, "favorable": True})
    every = [*asked, *of_amounts, trend]
    assert {name for name, _ in every} | OF_ESTIMATED_GROUPS == QUESTIONS.keys()
    if comparison.study.timeline is not None:  # Its page asks for the claims at the cutoffs.
        return [*(each for each in asked if each[0] != "python_claims"), trend]
    return asked + of_amounts if comparison.study.amounts else asked


def fresh_answer(audit, name, arguments):
    """From the whole state, so that a question which reads a field that it ignores is caught."""
    with collect_warnings() as said:
        rows = QUESTIONS[name].rows(audit._coordinator, audit._comparison, **arguments)
    return json.loads(json.dumps({"rows": records(rows), "warning": " ".join(said)}))


@pytest.mark.parametrize("seed", range(3))
def test_a_kept_answer_is_never_stale(ask_deno, seed):
    more = [{"amount": "w"}, {"period": "hired"}, {}][seed]
    audit = audit_of(MODELS, **more, group=["g", "sex"], group_by="g")
    rng = np.random.default_rng(seed)
    coordinator = audit._coordinator
    sent = messages.stored_audit(coordinator, [{"match": False}, {"match": True}])
    steps, expected = [], []
    for _ in range(ROUNDS):
        for field in rng.permutation(list(FIELDS)).tolist():
            coordinator.patch({field: random_value(rng, field, audit)})
            asked = every_question(audit)
            steps.append({"current": messages.current(coordinator), "asked": asked})
            expected.append([fresh_answer(audit, *question) for question in asked])

    replies = {}
    for shown, answers in zip(ask_deno(audit=sent, steps=steps), expected, strict=True):
        for page, fresh in zip(shown, answers, strict=True):
            request = page["request_in_notebook"]
            if request["id"] not in replies:
                replies[request["id"]] = respond(coordinator, request)["reply"]
            assert_same(replies[request["id"]], fresh, request["type"])
            if "rows" in page["in_report"]:
                assert_same(page["in_report"], fresh, request["type"])
    assert len(replies) < len(steps) * len(asked) * 0.6, "The page kept too few answers."


def test_an_answer_on_estimated_groups_rests_on_no_field_that_it_ignores():
    audit = lender(focus="Asian", metric="fpr", tolerance=0.5, favorable=False)
    asked = estimated.asked_with(lender()._coordinator.shown, {})
    assert {name for name, _ in asked} == OF_ESTIMATED_GROUPS
    for name, arguments in asked:
        kept = answer(audit._coordinator, audit._comparison, name, arguments)
        assert json.loads(json.dumps(kept)) == fresh_answer(audit, name, arguments)


@pytest.mark.parametrize(
    ("patch", "lost"),
    [
        ({"tab": "Calibration"}, set()),
        ({"metric": "fnr", "tolerance": 0.9, "favorable": True}, set()),
        ({"cutoffs": [["tenths", 0.3]]}, FOLLOW_CUTOFFS),
        ({"group_cutoffs": [["tenths", ["b"], 0.3]]}, FOLLOW_CUTOFFS),
    ],
)
def test_a_report_loses_only_the_answers_that_a_change_bears_on(ask_deno, patch, lost):
    audit = audit_of(MODELS)
    sent = messages.stored_audit(audit._coordinator, [{}])
    asked = [(stored["question"], stored["arguments"]) for stored in sent["answers"]]
    assert {"auc", "calibration_test", "adjusted"} <= {name for name, _ in asked}
    audit._coordinator.patch(patch)
    step = {"current": messages.current(audit._coordinator), "asked": asked}
    (shown,) = ask_deno(audit=sent, steps=[step])
    pairs = zip(asked, shown, strict=True)
    assert {name for (name, _), page in pairs if "error" in page["in_report"]} == lost
