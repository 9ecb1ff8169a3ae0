"""Windows refuses to replace a file that another program holds open."""

import os
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pandas as pd
import pytest

from fairwidgets.storage import disk


@pytest.fixture
def held_open(monkeypatch):
    """On Windows the file is really held. Elsewhere that stops nothing, so it is imitated."""
    monkeypatch.setattr(disk, "_PAUSES_IN_SECONDS", (0, 0))

    @contextmanager
    def hold(path):
        replace = os.replace

        def replace_once_closed(draft, target):
            if not file.closed:
                raise PermissionError(13, "Access is denied", str(draft))
            replace(draft, target)

        with path.open("rb") as file, monkeypatch.context() as patch:
            if sys.platform != "win32":
                patch.setattr(os, "replace", replace_once_closed)
            yield file

    return hold


@pytest.fixture
def held_briefly(held_open, monkeypatch):
    """Holds a file until the first pause, which comes only after a write has been refused."""

    @contextmanager
    def hold(path):
        with held_open(path) as file:
            monkeypatch.setattr(disk, "time", SimpleNamespace(sleep=lambda _: file.close()))
            yield
            assert file.closed

    return hold


@pytest.mark.parametrize(
    ("method", "name"), [("to_excel", "a.xlsx"), ("to_html", "a.html"), ("save", "a.json")]
)
def test_an_export_says_which_file_to_close(audit, tmp_path, held_open, method, name):
    path = tmp_path / name
    getattr(audit, method)(path)
    before = path.read_bytes()
    with held_open(path), pytest.raises(PermissionError, match=f"{name}.*close it") as caught:
        getattr(audit, method)(path)
    assert ".tmp" not in str(caught.value)
    assert path.read_bytes() == before
    assert not list(tmp_path.glob("*.tmp"))


def test_a_note_says_so_too_and_hands_its_text_back(build, path, held_open):
    audit = build(notes=path)
    audit.annotate("First")
    with held_open(path), pytest.raises(OSError, match=r"close it.*not saved: Second"):
        audit.annotate("Second")


def test_a_workbook_that_is_let_go_soon_is_written(audit, tmp_path, held_briefly):
    path = audit.to_excel(tmp_path / "a.xlsx")
    before = pd.read_excel(path, "Metrics", engine="openpyxl")
    audit.cutoff = 7
    with held_briefly(path):
        audit.to_excel(path)
    assert not pd.read_excel(path, "Metrics", engine="openpyxl").equals(before)


def test_a_note_is_saved_once_its_file_is_let_go(build, path, held_briefly):
    audit = build(notes=path)
    audit.annotate("First")
    with held_briefly(path):
        audit.annotate("Second")
    assert [note.text for note in build(notes=path).notes] == ["First", "Second"]
