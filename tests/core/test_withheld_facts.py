"""No fact of a study can carry the name of a withheld group into what is shared."""

import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw
from fairwidgets.core import schema
from fairwidgets.core.counts import facts


def audit_with_refusals(refusals):
    race = np.repeat(["A", "B", "Would not say"], [100, 100, refusals])
    rows = pd.DataFrame({"race": race, "s": np.arange(len(race)) % 10})
    columns = {"score": "s", "group": "race", "missing": {"race": ["Would not say"]}}
    return fw.Audit(rows, **columns, cutoff=4, min_group_size=20), rows


def test_the_names_of_an_unknown_group_go_when_it_is_withheld(tmp_path):
    audit, _ = audit_with_refusals(3)
    assert "Would not say" not in audit.save(tmp_path / "audit.json").read_text()


def test_they_stay_with_a_group_that_is_shown_so_that_it_keeps_its_cutoff(tmp_path):
    audit, rows = audit_with_refusals(30)
    audit.group_cutoffs = {"(missing)": 8}
    decisions = fw.load(audit.save(tmp_path / "audit.json")).decide(rows)
    assert decisions[rows.race == "Would not say"].sum() == 3


def test_a_fact_cannot_be_declared_without_its_redaction():
    with pytest.raises(TypeError, match="redacted"):
        facts._fact(schema.TEXT, default="")
