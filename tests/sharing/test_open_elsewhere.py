"""Windows refuses to replace a file that another program holds open."""

import os
import sys
from contextlib import contextmanager

import pytest

from fairwidgets.storage import disk


@pytest.fixture
def held_open(monkeypatch):
    """On Windows the file is really held. Elsewhere that stops nothing, so it is imitated."""
    monkeypatch.setattr(disk, "_PAUSES_IN_SECONDS", (0, 0))

    @contextmanager
    def hold(path):
        def refuse(draft, _):
            raise PermissionError(13, "Access is denied", str(draft))

        with path.open("rb"), monkeypatch.context() as patch:
            if sys.platform != "win32":
                patch.setattr(os, "replace", refuse)
            yield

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


def test_a_note_says_so_too_and_hands_its_text_back(build, tmp_path, held_open):
    path = tmp_path / "notes.json"
    audit = build(notes=path)
    audit.annotate("First")
    with held_open(path), pytest.raises(OSError, match=r"close it.*not saved: Second"):
        audit.annotate("Second")


def test_a_file_that_is_let_go_soon_is_written(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(13, "Access is denied")], os.replace

    def refuse_once(draft, path):
        if refusals:
            raise refusals.pop()
        replace(draft, path)

    monkeypatch.setattr(os, "replace", refuse_once)
    disk.write_atomically(tmp_path / "a.txt", "new")
    assert (tmp_path / "a.txt").read_text() == "new"
