"""A copy, a deep copy and a pickle each give an audit that is on its own."""

import copy
import pickle

import pytest
from pandas.testing import assert_frame_equal

import fairwidgets as fw
from tests.samples.cases import CASES, audit_of, people
from tests.samples.sources import in_duckdb


def pickled(thing):
    return pickle.loads(pickle.dumps(thing))


WAYS = pytest.mark.parametrize("copied", [fw.Audit.copy, copy.copy, copy.deepcopy, pickled])


@WAYS
def test_a_copy_has_the_same_results_and_a_life_of_its_own(audit, copied, tmp_path):
    audit.notes.keep_in(tmp_path / "notes.json")
    audit.annotate("Before.")
    view, heard = fw.Explorer(audit), []
    audit.observe(heard.append)

    twin = copied(audit)
    assert_frame_equal(twin.disparities(), audit.disparities())
    assert_frame_equal(twin.rows(cell="fp"), audit.rows(cell="fp"))
    twin.cutoff = 7
    twin.annotate("After.")
    twin.close()
    assert (audit.cutoff, heard, view.comm is None) == (4, [], False)
    assert [note.text for note in twin.notes] == ["Before.", "After."]
    assert [note.text for note in audit.notes] == ["Before."]
    assert "After." not in (tmp_path / "notes.json").read_text()


@pytest.mark.parametrize("copied", [copy.deepcopy, pickled])
@pytest.mark.parametrize("case", ["two_models", "withheld", "loaded", "in_a_database", "weights"])
def test_awkward_audits(copied, case):
    audit = CASES[case]()
    assert_frame_equal(copied(audit).impact(), audit.impact())


@pytest.mark.parametrize("library", ["polars", "pyarrow"])
def test_a_pickle_keeps_the_rows_of_any_frame(library):
    import polars as pl

    frame = pl.from_pandas(people())
    audit = audit_of("risk", frame if library == "polars" else frame.to_arrow())
    assert_frame_equal(pickled(audit).rows("a", "fp"), audit.rows("a", "fp"))


def test_a_copy_can_count_its_engine_again_and_a_pickle_says_that_it_cannot():
    frame = people(5, 5001)
    audit, cutoff = audit_of("risk", in_duckdb(frame)), float(frame.risk[7])
    with pytest.raises(fw.InputError, match="holds only counts"):
        pickled(audit).cutoff = cutoff
    assert audit.copy(cutoff=cutoff).metrics().flagged.sum() == (frame.risk > cutoff).sum()


def test_a_lambda_is_pickled_as_its_results(audit):
    audit.policy = lambda score: 2 * score
    assert_frame_equal(pickled(audit).impact(), audit.impact())
    assert copy.deepcopy(audit).policy is audit.policy


def test_a_refused_setting_makes_no_copy(audit):
    with pytest.raises(fw.InputError, match="Did you mean 'cutoff'"):
        audit.copy(cutof=7)


@pytest.mark.parametrize("copied", [copy.deepcopy, pickled])
def test_results(audit, compas, copied):
    audit.groups = ["African-American", "Caucasian"]
    proposal, note = audit.equalize("error_rates"), audit.annotate("Look.")
    parity = fw.parity.fpr_parity(compas, "two_year_recid", "race", "decile_score", cutoff=4)
    attempt = fw.Exercise(audit, "").check()
    for result in (proposal, note, audit.notes, parity, attempt):
        assert repr(copied(result)) == repr(result)

    twin, its_proposal = copied((audit, proposal))
    its_proposal.apply()
    assert (twin.group_cutoffs, audit.group_cutoffs) == ({"African-American": 6}, {})
