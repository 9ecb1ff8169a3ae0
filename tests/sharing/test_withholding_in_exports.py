"""A minimum size holds in everything that leaves Python."""

import json

import pandas as pd
import pytest

import fairwidgets as fw
from fairwidgets.widgets.requests import respond
from fairwidgets.wire import catalogue
from tests.samples.planted import SECRETS, planted_audit, secrets_in

EXPORTS = {"save": "audit.json", "to_html": "report.html", "to_excel": "audit.xlsx"}


@pytest.fixture
def telling(path):
    """An audit whose state, views and notes name what is to be withheld."""
    audit = planted_audit(notes=path, focus="Zanzibar", where={"site": ["Quarry", "town"]})
    explorer = fw.Explorer(audit)
    explorer._choices = {
        "open_regression": True,
        "supposition": [[["Zanzibar"], ["north"]], None, 0.4, None],
    }
    audit.annotate("A note.", view=fw.LabelBias(audit, hidden={"Zanzibar": 0.3, "north": 0.2}))
    yield audit
    audit.close()


@pytest.mark.parametrize("export", EXPORTS)
def test_a_minimum_given_to_an_export(telling, export, tmp_path):
    write = getattr(telling, export)
    assert secrets_in(write(tmp_path / f"all-{EXPORTS[export]}").read_bytes()) == sorted(SECRETS)
    assert secrets_in(write(tmp_path / EXPORTS[export], min_group_size=30).read_bytes()) == []


def test_a_minimum_given_to_the_report_button(telling):
    asked = {"type": "report", "title": "", "author": "", "choices": telling._coordinator.choices()}
    for least, found in ((0, sorted(SECRETS)), (30, [])):
        reply = respond(telling._coordinator, asked | {"min_group_size": least})["reply"]
        assert secrets_in(reply["html"].encode()) == found


def test_a_minimum_given_to_the_audit(telling, path, tmp_path):
    audit = planted_audit(notes=path, min_group_size=30)
    audit.restore(0)
    views = [getattr(fw, name)(audit) for name in [*catalogue.results(), "Explorer", "Notes"]]
    texts = [
        json.dumps([widget.get_state() for widget in (*views, views[0]._link)], default=str),
        *(view._snapshot() for view in views),
        fw.Strata(audit).chart().to_json(),
        audit.adjusted("fpr", "site").to_csv(),
        audit.scan().to_csv(),
        audit.table().to_latex(),
        audit.notes.to_markdown(),
    ]
    files = [
        getattr(audit, export)(tmp_path / name).read_bytes() for export, name in EXPORTS.items()
    ]
    audit.close()
    assert [
        secrets_in(each) for each in (*map(str.encode, texts), *files) if secrets_in(each)
    ] == []


def test_the_regression_sees_the_pooled_strata(compas):
    columns = {"score": "decile_score", "outcome": "two_year_recid", "group": "sex", "cutoff": 4}
    audit = fw.Audit(compas, covariates="race", min_group_size=30, **columns)
    shown = audit.metrics(by="race")["n"]
    is_shown = [
        shown.get((race, sex), 0) > 0 for race, sex in zip(compas.race, compas.sex, strict=True)
    ]
    pooled = compas.assign(race=compas.race.astype(str).where(is_shown, "(withheld)"))
    expected = fw.Audit(pooled, **columns).adjusted("fpr", "race")
    fit = audit.adjusted("fpr", "race")
    assert fit.loc["Female", ["estimate", "se"]].tolist() == pytest.approx(
        expected.loc["Female", ["estimate", "se"]].tolist()
    )
    assert len(fit) == len(expected)
    assert not any("Native American" in term for term in fit.index)


def test_a_pooled_group_reads_withheld_and_not_zero(compas, tmp_path):
    audit = fw.Audit(
        compas,
        score="decile_score",
        outcome="two_year_recid",
        group="race",
        covariates="sex",
        min_group_size=70,
        where={"sex": ["Female"]},
        favorable=False,
    )
    assert set(audit.table().loc["Other"]) == {"withheld"}
    audit.annotate("Women.")
    assert "| Other | withheld |" in audit.notes.to_markdown()
    sheet = pd.read_excel(audit.to_excel(tmp_path / "audit.xlsx"), "Metrics", index_col=0)
    assert set(sheet.loc["Other"]) == {"withheld"}
