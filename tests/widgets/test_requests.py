"""What the kernel does with each request from a page."""

import base64
import json
import re

import pytest

import fairwidgets as fw
from fairwidgets.core import schema
from fairwidgets.core.state import portable
from fairwidgets.widgets import requests
from fairwidgets.widgets.requests import REQUESTS, respond


@pytest.fixture
def ask(audit):
    def ask(kind, **arguments):
        message = json.loads(json.dumps({"id": "7", "type": kind, **arguments}))
        response = respond(audit._coordinator, message)
        assert response["id"] == "7"
        if "reply" in response:
            schema.check(response["reply"], REQUESTS[kind].reply)
        return response

    return ask


def state_of(audit):
    return portable.encode(audit._comparison.study, audit._comparison.state)


def test_a_drag_changes_the_cutoff_and_nothing_else(audit, ask):
    policy = audit.policy = fw.MinMax(0, {"F": 24, "M": 6}, by="c_charge_degree")
    heard = []
    audit.observe(lambda change: heard.append(change.name))
    assert ask("set", patch={"cutoffs": [["decile_score", 7]]})["reply"] == {}
    ask("set", patch=state_of(audit))
    audit.restore(audit.annotate("Here."))
    assert (audit.cutoff, heard) == (7, ["cutoff"])
    assert audit.policy is policy


def test_a_selection_lasts_as_long_as_its_group_is_compared(audit, ask):
    ask("set", patch={"selection": [["Asian"], "fp"]})
    ask("set", patch={"groups": [["Asian"], ["Caucasian"]]})
    assert audit.selection == ("Asian", "fp")
    audit.groups = ["Hispanic", "Caucasian"]
    assert audit.selection is None


@pytest.mark.parametrize(
    ("kind", "arguments", "message"),
    [
        ("burn", {}, "no request 'burn'"),
        ("set", {}, "malformed.*'patch'"),
        ("set", {"patch": {"tolerance": "wide"}}, "malformed.*tolerance"),
        ("set", {"patch": {"cutoffs": [["decile_score", 7]], "tolerance": 9}}, "between"),
        ("restore", {"note": "gone"}, "no longer there"),
        ("note", {"change": {"op": "burn"}}, "malformed"),
        ("save", {"file": "../up.csv", "content": ""}, "cannot save"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(audit, ask, kind, arguments, message):
    before = state_of(audit)
    assert re.search(message, ask(kind, **arguments)["error"])
    assert state_of(audit) == before


def test_a_fault_gets_a_response_too(ask, monkeypatch, caplog):
    monkeypatch.setattr(requests, "report", None)
    assert ask("report", title="", author="", min_group_size=0, choices={})["error"].startswith(
        "Python raised TypeError"
    )
    assert "A request from a view failed" in caplog.text


@pytest.mark.parametrize(
    ("kind", "arguments", "rows"),
    [
        ("auc", {}, 2),
        ("calibration_test", {}, 4),
        ("adjusted", {"metric": "fpr", "covariates": ["sex"]}, 3),
        ("cheapest", {"criterion": "fpr", "within": 0.02, "cost_ratio": 1, "maximize": None}, 2),
        ("randomised", {"criterion": "ppv", "cost_ratio": 1}, 1),
    ],
)
def test_a_question_is_about_the_state_that_the_page_sends(audit, ask, kind, arguments, rows):
    seen = state_of(audit) | {"groups": [["African-American"], ["Caucasian"]]}
    assert len(ask(kind, state=seen, **arguments)["reply"]["rows"]) == rows
    assert len(audit.groups) == 6


def test_a_question_with_no_answer_is_an_error_and_no_reply(audit, ask):
    audit.cutoff = 10
    response = ask("adjusted", state=state_of(audit), metric="fpr", covariates=[])
    assert response.keys() == {"id", "error"}
    assert "nothing to explain" in response["error"]


def test_notes_are_changed_and_restored(audit, ask):
    audit.annotate("At four.")
    (note,) = audit._coordinator.notes.entries()
    audit.cutoff = 7
    ask("note", change={"op": "edit", "id": note["id"], "text": "Edited."})
    ask("restore", note=note["id"])
    assert (audit.cutoff, audit.notes[0].text) == (4, "Edited.")


def test_a_saved_file_never_replaces_another(ask, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for text in (b"first", b"second"):
        ask("save", file="table.csv", content=base64.b64encode(text).decode())
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "table.csv": "first",
        "table-2.csv": "second",
    }


def test_each_audit_that_asks_gets_one_notes_file_of_its_own(audit, ask, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    other = fw.Audit(score=[0.2, 0.8], group=["a", "b"])
    assert respond(other._coordinator, {"type": "keep_notes"})["reply"] == {"file": "notes.json"}
    for _ in range(2):  # A page may ask twice.
        assert ask("keep_notes")["reply"] == {"file": "notes-2.json"}
    audit.annotate("Mine.")
    assert len(other.notes) == 0
    assert "Mine." in (tmp_path / "notes-2.json").read_text()
