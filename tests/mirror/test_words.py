"""The browser and Python say the same things, and write the same notes."""

import json
import math

import numpy as np
import pytest

import fairwidgets as fw
from fairwidgets.coordinator import Coordinator
from fairwidgets.core.state import portable
from fairwidgets.core.state.changes import initial_state
from fairwidgets.notes.entries import figures_of
from fairwidgets.text import numbers, sentences, setting
from tests.mirror.agreement import close_to

pytestmark = pytest.mark.xdist_group("mirror")


def test_sentences(case):
    audit, browser = case
    now = audit._comparison
    assert browser["sentences"] == [audit.rule, setting.filters(now), setting.exclusions(now)]
    assert browser["leads"] == {name: sentences.metric_lead(now, name) for name in browser["leads"]}


def test_a_notes_figures(case):
    audit, browser = case
    expected = figures_of(audit._comparison)
    assert browser["note"]["rule"] == expected["rule"]
    for own, group in zip(browser["note"]["groups"], expected["groups"], strict=True):
        assert own["group"] == group["group"]
        assert own["counts"] == close_to(group["counts"])
        assert own["delta"] == [None if d is None else close_to(d) for d in group["delta"]]


@pytest.mark.filterwarnings("ignore:A cutoff of")
def test_copied_code_restores_the_state(case):
    audit, browser = case
    study = audit._comparison.study
    # A loaded audit knows its function by name, as another load of the same file would.
    functions = audit._coordinator.functions
    fresh = fw.Audit._of(Coordinator(study, initial_state(study), functions=functions))
    exec(browser["code"], {"fw": fw, "audit": fresh, "squared": audit.policy})
    # The code gives every cutoff.
    given = audit._comparison.at(cutoffs_chosen=tuple(study.tallies))
    assert portable.encode(study, fresh._comparison.state) == portable.encode(study, given.state)


def test_markdown_is_the_same(stored, ask_deno):
    audit = stored[0].copy()
    audit.annotate(
        "<b>[x](y)\n- item\r\n\n\n    1. code\u2028===\x1f\ufeff https://www.a.test $1",
        author="p|q\nr",
    )
    audit.annotate("Pinned.", view="Disparities", group=audit.reference, metric="selection_rate")
    sent = stored[1] | {"notes": {"entries": audit._coordinator.notes.entries()}}
    assert ask_deno(audit=sent, markdown=True) == audit.notes.to_markdown()


def test_numbers_are_written_alike(ask_deno):
    halves = [0.5, 2.5, 0.125, 0.0625, 0.005, 0.995, 1234.5, 0.798, 1.2504, 0.99996]
    values = [0, 1, 4e-4, 0.9996, 1e-9, 1e15, math.nan, math.inf, *halves]
    values += np.random.default_rng(0).lognormal(0, 4, 200).tolist()
    values += [-value for value in values]
    formats = [
        numbers.count,
        numbers.decimal,
        numbers.percent,
        numbers.signed(numbers.in_percent(1).size),
    ]
    formats += [numbers.fixed(0), numbers.share, numbers.fine_share]
    formats += [numbers.ratio_format(0.8), numbers.in_percent(0).size, numbers.in_units(2).size]
    as_text = [json.dumps(value) for value in values]
    assert ask_deno(numbers=as_text) == [[form(value) for value in values] for form in formats]


def test_rates_get_the_same_digits(ask_deno):
    rng = np.random.default_rng(0)
    rare = 10 ** rng.uniform(-6, 0, (300, 2))
    rates = [*rare, *(1 - rare), *(rng.integers(0, 401, (300, 2)) / 400)]
    pairs = [numbers.Rates(*pair.tolist(), error=10 ** rng.uniform(-6, -1)) for pair in rates]
    expected = []
    for own, base, error in pairs:
        digits = numbers.rate_digits([numbers.Rates(own, base, error)])
        gap = digits.size(own - base)
        expected.append([digits.value(own), digits.value(base), gap, digits.at_least(own)])
    assert ask_deno(rates=[pair._asdict() for pair in pairs]) == expected
