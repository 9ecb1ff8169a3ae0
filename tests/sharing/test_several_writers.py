"""Notes that come from another process, or from a reader of a shared copy."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

import fairwidgets as fw


def annotate_and_save(path, writer):
    audit = fw.Audit(score=[0.2, 0.7] * 20, group=["a"] * 20 + ["b"] * 20)
    for number in range(20):
        audit.annotate(f"{writer} {number}")
        audit.save(path)


def test_two_processes_that_save_to_one_file_lose_no_note(tmp_path):
    path = tmp_path / "audit.json"
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as pool:
        list(pool.map(annotate_and_save, [path, path], "AB"))
    assert len(fw.load(path).notes) == 40


@pytest.mark.parametrize(
    ("kept", "restored"), [(["town", "(withheld)"], {"site": ["town"]}), (["(withheld)"], {})]
)
def test_a_readers_filter_on_the_pool_is_restored(build, path, tmp_path, kept, restored):
    audit = build()
    reader = fw.load(audit.save(tmp_path / "audit.json", min_group_size=20), notes=path)
    reader.update(where={"site": kept}, cutoff=0.4)
    written = reader.annotate("Filtered.")
    audit.notes.merge(path)
    with pytest.warns(fw.DataWarning, match="no such pool"):
        audit.restore(0)
    assert (audit.where, audit.cutoff) == (restored, 0.4)
    assert audit.notes[0].data_changed

    # In the next shared copy, the note is as the reader wrote it.
    again = fw.load(audit.save(tmp_path / "again.json", min_group_size=20))
    again.restore(0)
    assert again.where == reader.where
    assert again.notes[0].figures.equals(written.figures)


def test_a_rewording_does_not_stand_under_the_authors_name(build, path, tmp_path):
    audit = build()
    audit.annotate("Large.", author="Ana")
    fw.load(audit.save(tmp_path / "audit.json"), notes=path).notes.edit(0, "Small.")
    audit.notes.merge(path)
    assert [note.author for note in audit.notes] == ["Ana", "Another wording of a note by Ana"]
