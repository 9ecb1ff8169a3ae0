"""A cutoff that nobody gave is never passed off as the author's rule."""

import json

import openpyxl
import pytest

import fairwidgets as fw
from tests.samples.simple import people

NOT_GIVEN = "no cutoff was given"


def audit_of(**settings):
    frame = people(1).assign(t=lambda frame: frame.s**2)
    return fw.Audit(frame, score=["s", "t"], outcome="y", group="g", **settings)


def is_said(audit):
    return NOT_GIVEN in fw.ConfusionTables(audit)._snapshot()


@pytest.mark.parametrize(("settings", "times"), [({}, 1), ({"cutoff": {"s": 0.5, "t": 0.25}}, 0)])
def test_every_output_says_it_once(settings, times, tmp_path):
    audit = audit_of(**settings)
    assert audit.rule == "Flagged when s > 0.5"
    assert audit.annotate("Seen.").rule == audit.rule
    assert repr(audit.check()).count(NOT_GIVEN) == 2 * times  # It judges both models.
    assert fw.Explorer(audit)._snapshot().count(NOT_GIVEN) == times
    report = audit.to_html(tmp_path / "a.html").read_text("utf-8")
    assert (f"0.5 (a default: {NOT_GIVEN})" in report) == bool(times)
    about = openpyxl.load_workbook(audit.to_excel(tmp_path / "a.xlsx"))["About"]
    assert str(list(about.values)).count(NOT_GIVEN) == times


def test_it_is_said_of_each_model_until_its_cutoff_is_set():
    audit = audit_of()
    audit.cutoff = audit.cutoff
    assert not is_said(audit)
    audit.model = "t"
    assert is_said(audit)
    assert is_said(audit.copy())
    audit._coordinator.patch({"cutoffs": [["s", 0.5], ["t", 0.3]]})  # As a drag does.
    assert not is_said(audit)


def test_it_is_not_said_where_the_default_applies_to_nobody():
    audit = audit_of()
    audit.group_cutoffs = dict.fromkeys(audit.groups, 0.3)
    assert not is_said(audit)
    assert NOT_GIVEN not in fw.AdverseImpact(audit_of(), ll144=True)._snapshot()


def test_a_file_keeps_it_and_an_earlier_file_is_taken_at_its_word(tmp_path):
    path = audit_of().save(tmp_path / "audit.json")
    assert is_said(fw.load(path))
    saved = json.loads(path.read_text("utf-8"))
    assert not saved.get("requires")
    del saved["state"]["cutoffs_chosen"]
    path.write_text(json.dumps(saved), "utf-8")
    assert not is_said(fw.load(path))
