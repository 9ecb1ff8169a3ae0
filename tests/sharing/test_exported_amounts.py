"""Amounts in notes, the report and the workbook."""

import json

import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw
from fairwidgets.widgets.requests import respond
from tests.samples.amounts import patients, priced_loans
from tests.samples.reports import written

pytestmark = pytest.mark.filterwarnings("ignore::fairwidgets.DataWarning")
LOANS = priced_loans()
MEANS = LOANS.groupby("race").rate.mean().tolist()


def lender(loans=LOANS, **settings):
    usual = {"amount": ["rate", "fees"], "group": "race", "covariates": "product"}
    return fw.Audit(loans, **usual | settings)


def sheets_of(audit, folder, **options):
    path = audit.to_excel(folder / "audit.xlsx", **options)
    return pd.read_excel(path, sheet_name=None, engine="openpyxl")


def test_a_note_keeps_the_means_and_is_restored_from_a_saved_audit(tmp_path):
    audit = lender()
    note = audit.annotate("Dearer.", group="B", metric="rate")
    audit.update(where={"product": ["bridge"]}, favorable=False)
    assert note.figures.columns.tolist() == ["n", "mean_rate", "mean_fees"]
    assert note.figures.mean_rate.tolist() == pytest.approx(MEANS)
    assert f"| B | 886 | {MEANS[1]:.2f} |" in audit.notes.to_markdown()

    loaded = fw.load(audit.save(tmp_path / "audit.json"))
    loaded.restore(0)
    assert not loaded.notes[0].data_changed
    assert (loaded.where, loaded.favorable) == ({}, None)
    assert loaded._coordinator.state.tab == "Amounts"


def test_a_note_knows_when_the_amounts_have_changed(path):
    lender(notes=path).annotate("Dearer.")
    [note] = lender(LOANS.assign(rate=LOANS.rate + 0.1), notes=path).notes
    assert note.data_changed
    assert note.figures.mean_rate.tolist() == pytest.approx(MEANS)


def test_a_note_from_a_page_gains_the_means():
    audit = lender()
    note = audit.copy().annotate("Dearer.")._entry
    del note["figures"]["amounts"]
    respond(audit._coordinator, {"type": "note", "change": {"op": "add", "note": note}})
    assert audit.notes[0].figures.mean_rate.tolist() == pytest.approx(MEANS)


def test_a_shared_note_loses_the_withheld_and_keeps_its_choice_of_amount(tmp_path):
    audit = lender(amount={"Rate, %": "rate", "Fees": "fees"})
    audit.annotate("Fees.", view=fw.Amounts(audit, amount="Fees"))
    [note] = fw.load(audit.save(tmp_path / "audit.json", min_group_size=400)).notes
    assert note.figures["mean_Rate, %"].to_dict() == pytest.approx({"A": MEANS[0], "B": MEANS[1]})
    assert note._entry["choices"]["amount"] == "Fees"
    audit.close()


def test_the_first_page_names_the_worse_off_only_if_the_direction_is_stated():
    stated, unstated = written(lender(favorable=False)), written(lender())
    assert stated["title"] == "A fairness audit of rate and fees"
    assert stated["brief"]["verdict"] == "There is a gap, to the disadvantage of the B group."
    assert unstated["brief"]["verdict"] == "There is a gap between the B group and the A group."
    assert "disadvantage" not in json.dumps(unstated)
    for words in ("within this", "within tol", "flagged", "selected", "outcome was"):
        assert words not in json.dumps([stated["brief"], stated["evidence"], stated["method"]])


def test_with_no_finding_the_first_page_shows_the_pair_and_calls_nothing_within():
    first_page = written(lender(amount="fees"))["brief"]
    assert first_page["verdict"] == "No gap between the groups stands out from chance."
    assert first_page["detail"].endswith("It may be chance.")


def test_the_method_counts_those_who_lack_an_amount_that_has_no_finding():
    audit = lender(LOANS.assign(fees=LOANS.fees.where(LOANS.index >= 21)))
    assert (
        "“fees” is missing for 21 of these 3,000 people" in dict(written(audit)["method"])["Groups"]
    )


def test_the_workbook_has_the_tables(tmp_path):
    sheets = sheets_of(lender(), tmp_path)
    assert list(sheets) == ["About", "Findings", "Amounts", "Amount distances", "Amount strata"]
    assert sheets["Amounts"].query("amount == 'rate'").value.tolist() == pytest.approx(MEANS)
    strata = sheets["Amount strata"].query("amount == 'fees'").set_index(["level", "group"])
    expected = LOANS.groupby(["product", "race"]).fees.mean()
    assert strata.value.to_dict() == pytest.approx(expected.to_dict())

    audit = fw.Audit(patients(), score="score", amount="illnesses", group="group")
    gap = sheets_of(audit, tmp_path)["Amounts at the same score"].difference
    assert gap.tolist() == pytest.approx(audit.amounts("same_score").difference.tolist())


@pytest.mark.parametrize("score", [None, "credit"])
def test_no_export_gives_away_a_person_who_is_alone_in_a_group_or_a_stratum(tmp_path, score):
    def exports(first, second):
        """The first has a group of their own. The second is the only B with that product."""
        loans = LOANS.copy()
        of_b = loans.index[loans.race == "B"]
        loans.loc[0, ["race", "fees"]] = "Lone", first
        loans.loc[of_b[1], ["product", "fees"]] = "special", second
        # Others in B's smallest stratum make up the difference, so that B's own mean stays.
        bridge = of_b[loans["product"][of_b] == "bridge"]
        loans.loc[bridge, "fees"] -= second / len(bridge)
        audit = lender(loans, amount="fees", score=score)
        for kept in (["special"], ["fixed", "variable", "bridge"]):
            audit.where = {"product": kept}
            audit.annotate("Seen.")
        audit.where = {}
        sheets = sheets_of(audit, tmp_path)
        notes = [note.figures.mean_fees.to_numpy() for note in audit.notes]
        return np.concatenate([sheets["Amounts"].value, sheets["Amount strata"].value, *notes])

    assert exports(2000, 2100) == pytest.approx(exports(2900, 2800), nan_ok=True)
