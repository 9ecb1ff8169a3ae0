"""The browser and Python say the same things, and write the same notes."""

import pytest

import fairwidgets as fw
from fairwidgets.core.state import portable
from fairwidgets.core.state.fields import initial_state
from fairwidgets.notes.entries import figures_of
from fairwidgets.text import sentences
from tests.mirror.agreement import close_to

pytestmark = pytest.mark.xdist_group("mirror")


def test_sentences(case):
    audit, browser = case
    now = audit._now
    assert browser["sentences"] == [audit.rule, sentences.filters(now), sentences.exclusions(now)]
    assert browser["leads"] == {name: sentences.metric_lead(now, name) for name in browser["leads"]}


def test_a_notes_figures(case):
    audit, browser = case
    expected = figures_of(audit._now)
    assert browser["note"]["rule"] == expected["rule"]
    for own, group in zip(browser["note"]["groups"], expected["groups"], strict=True):
        assert own["group"] == group["group"]
        assert own["counts"] == close_to(group["counts"])
        assert own["delta"] == [None if d is None else close_to(d) for d in group["delta"]]


@pytest.mark.filterwarnings("ignore:A cutoff of")
def test_copied_code_restores_the_state(case):
    audit, browser = case
    study = audit._now.study
    fresh = fw.Audit._of(study, initial_state(study))
    exec(browser["code"], {"fw": fw, "audit": fresh, "squared": audit.policy})
    assert portable.encode(study, fresh._now.state) == portable.encode(study, audit._now.state)
