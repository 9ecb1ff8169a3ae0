"""What a report's first page says, and the words that it says it in."""

import json
import re

import pandas as pd
import pytest

import fairwidgets as fw
from fairwidgets.core import schema
from fairwidgets.sharing.document import DOCUMENT
from tests.samples.cases import CASES
from tests.samples.reports import REPORTED, written

JARGON = r"Δ|[Pp]olicy|FPR|FNR|PPV|[Tt]olerance|[Ii]nterval|positive rate|[Cc]alibration|\bnan\b"
UNTOLD = {
    "compas": ["Too few defendants to tell: Asian", "nor ruled out: Hispanic"],
    "crossed": ["Nobody said whether being flagged", "is a default"],
    "approved": ["How often the decision was wrong cannot be told"],
    "hiring": ["no outcome was given", "race or sex is not known"],
    "many": ["the outcome is not known", "office is not known"],
}


def as_sent(audit):
    return json.loads(json.dumps(written(audit), allow_nan=False))


@pytest.mark.parametrize("name", REPORTED)
def test_the_first_page_has_the_first_finding_and_what_is_untold_in_plain_words(name):
    audit = REPORTED[name]()
    whole = as_sent(audit)
    schema.check(whole, DOCUMENT)
    brief = whole["brief"]
    if name == "none":
        assert brief["verdict"] == "No gap between the groups stands out from chance."
    else:
        assert audit.findings().loc[0, "sentence"].startswith(brief["headline"])
        assert brief["claim"] == whole["evidence"]["findings"][0]["claim"]
    for words in UNTOLD.get(name, []):
        assert words in " ".join(brief["untold"])
    assert not re.findall(JARGON, str(brief | {"claim": None}))
    assert "none set" not in str(whole)


@pytest.mark.parametrize("case", CASES)
def test_every_audit_has_a_conclusion(case):
    brief = as_sent(CASES[case]())["brief"]
    assert brief["verdict"]
    assert not re.search(r"\bnan\b|–%", " ".join([brief["headline"], brief["detail"]]))


def test_a_finding_that_points_the_other_way_is_on_the_first_page_with_its_evidence():
    whole = as_sent(REPORTED["fico"]())
    headline = "At the same score, White borrowers repaid 1.20 times as often as Black borrowers."
    assert headline in " ".join(whole["brief"]["others"])
    assert headline in [finding["headline"] for finding in whole["evidence"]["findings"]]


def test_only_the_terms_that_were_used_are_printed():
    terms = dict(as_sent(REPORTED["hiring"]())["terms"])
    assert set(terms) == {"Interval", "Points", "Tolerance"}


def test_a_hundred_people_keep_the_gap_of_the_conclusion():
    audit = REPORTED["fico"]()
    lead = fw.People(audit)._lead(audit._coordinator.shown)
    assert lead == (
        "Of 100 Black borrowers, 34 repaid, and 15 of those were not approved: 44.0%. "
        "For White borrowers it is 14 of 76: 18.2%."
    )


@pytest.mark.parametrize(
    ("column", "values", "positive", "those"),
    [
        ("two_year_recid", [0, 1], None, "those with “two_year_recid = no”"),
        ("Defaulted?", ["No", "Yes"], None, "those who had not defaulted"),
        ("Defaulted?", ["Yes", "No"], "No", "those with “Defaulted? other than No”"),
        ("y", [2, 1], 1, "those with “y other than 1”"),
        ("status", ["paid", "late"], ["late"], "those with “status other than late”"),
    ],
)
def test_an_outcome_with_no_label_is_named_by_its_column(tmp_path, column, values, positive, those):
    people = pd.DataFrame({"s": [1, 2] * 100, column: values * 100, "g": list("aabb") * 50})
    audit = fw.Audit(people, score="s", outcome=column, positive=positive, group="g", cutoff=1)
    for each in (audit, fw.load(audit.save(tmp_path / "audit.json"))):
        assert as_sent(each)["brief"]["headline"].startswith(f"Of {those}, ")
