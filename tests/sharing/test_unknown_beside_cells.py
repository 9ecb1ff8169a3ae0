"""Wherever people read a confusion table, they also read how many are in none of its cells."""

import pandas as pd
import pytest

import fairwidgets as fw
from tests.samples.simple import quiet_audit


@pytest.fixture
def lender():
    """In each group 60 are approved, and the 40 or 90 who are refused have no outcome."""
    loans = pd.DataFrame(
        {
            "group": ["a"] * 3 + ["b"] * 3,
            "approved": [1, 1, 0] * 2,
            "repaid": [1, 0, None] * 2,
            "count": [50, 10, 40, 45, 15, 90],
        }
    )
    return quiet_audit(loans, prediction="approved", outcome="repaid", group="group", count="count")


def test_in_the_markdown_of_a_note(lender):
    lender.annotate("Few are refused in a.")
    header, _, first, second = lender.notes.to_markdown().splitlines()[-4:]
    assert header.endswith("| outcome not known |")
    assert first.endswith("| 40 |")
    assert second.endswith("| 90 |")


def test_in_the_workbook(lender, tmp_path):
    sheet = pd.read_excel(lender.to_excel(tmp_path / "audit.xlsx"), "Confusion", engine="calamine")
    assert sheet["outcome_unknown"].tolist() == [40, 90]


def test_in_the_snapshot(lender):
    data, _ = fw.ConfusionTables(lender)._repr_mimebundle_()
    assert "outcome_unknown" in data["text/html"]
    assert ">90<" in data["text/html"]
