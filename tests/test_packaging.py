"""A wheel holds all that a user needs, and works away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
USE = """
import fairwidgets as fw, fairwidgets.cli, sys
assert fw.__file__.startswith(sys.argv[1]), fw.__file__
audit = fw.Audit(fw.datasets.compas(), score="decile_score", outcome="two_year_recid", group="race")
audit.to_html("report.html")
sys.exit(fairwidgets.cli.main(["demo", "demo", "--no-open"]))
"""


@pytest.mark.slow
def test_a_wheel_built_from_the_sources_works_on_its_own(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    # The build rewrites the bundle, so it gets a copy, and one that has no bundle yet.
    left_out = shutil.ignore_patterns(".*", "static", "gallery", "site", "docs")
    shutil.copytree(ROOT, source, ignore=left_out)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", source]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next((source / "dist").glob("*.whl"))) as wheel:
        wheel.extractall(site)

    environment = os.environ | {"PYTHONPATH": str(site)}
    subprocess.run([sys.executable, "-c", USE, site], cwd=tmp_path, env=environment, check=True)
    assert (site / "fairwidgets" / "py.typed").exists()
    assert "preact 11" in (site / "fairwidgets" / "static" / "NOTICES.txt").read_text("utf-8")
    assert (tmp_path / "demo" / "quickstart.ipynb").exists()
    assert len(list((tmp_path / "demo" / "course").glob("*.ipynb"))) == 6
    assert (tmp_path / "report.html").stat().st_size > 500_000
