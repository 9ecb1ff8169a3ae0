"""A view that is made after a rebuild carries the new front end, with no restart of the kernel."""

import base64
import gzip
import shutil

import pytest

import fairwidgets as fw
from fairwidgets.storage.disk import write_atomically
from fairwidgets.widgets.explorer import default_display
from fairwidgets.wire import bundle

NEW_SCRIPT = b"console.log('rebuilt')"


@pytest.fixture
def rebuild(tmp_path, monkeypatch):
    """Rebuilds a copy of the front end, which the package reads as a checkout does its own."""
    static = shutil.copytree(bundle._STATIC, tmp_path / "static")
    monkeypatch.setattr(bundle, "_STATIC", static)
    monkeypatch.setattr(bundle, "_IS_CHECKOUT", True)
    return lambda: write_atomically(static / "bundle.js.gz", gzip.compress(NEW_SCRIPT))


def script_of(view):
    return gzip.decompress(base64.b64decode(view._link.bundle))


def test_new_views_share_the_new_bundle_and_old_ones_keep_theirs(audit, rebuild):
    old = fw.People(audit)
    rebuild()
    new = fw.People(audit)
    assert script_of(new) == NEW_SCRIPT != script_of(old)
    assert new._link.digest != old._link.digest
    assert fw.Strata(audit)._link is new._link


def test_old_and_new_views_follow_the_audit_and_close_with_it(audit, rebuild, newly_open):
    old = fw.People(audit)
    rebuild()
    new = fw.People(audit)
    audit.cutoff = 7
    for view in (old, new):
        assert view._link.current["state"]["cutoffs"] == [["decile_score", 7]]
    audit.close()
    assert newly_open() == []


def test_a_bare_audit_is_displayed_with_the_new_bundle(audit, rebuild):
    default_display(audit)
    rebuild()
    assert script_of(default_display(audit)) == NEW_SCRIPT


def test_an_installed_package_keeps_the_bundle_that_matches_its_python(audit, rebuild, monkeypatch):
    monkeypatch.setattr(bundle, "_IS_CHECKOUT", False)
    old = fw.People(audit)
    rebuild()
    assert fw.People(audit)._link is old._link
