"""What pip installs from git holds all that a user needs, and works away from the checkout.

`make newest` does the like for the wheel: it installs it, and runs every notebook.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
USE = """
import fairwidgets as fw, fairwidgets.cli, nbclient, nbformat, sys
assert fw.__file__.startswith(sys.argv[1]), fw.__file__
audit = fw.Audit(fw.datasets.compas(), score="decile_score", outcome="two_year_recid", group="race")
audit.to_html("report.html")
assert fairwidgets.cli.main(["demo", "demo", "--no-open"]) == 0

quickstart = nbformat.read("demo/quickstart.ipynb", as_version=4)
quickstart.cells.append(nbformat.v4.new_code_cell(f"assert fw.__file__ == {fw.__file__!r}"))
nbclient.execute(quickstart)
"""


def commit_a_copy(repository):
    """The sources as they are now, without what git ignores, such as the built front end."""
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, encoding="utf-8").splitlines():
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    settings = ["-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "--message", "The sources"]):
        subprocess.run(["git", *settings, *step], cwd=repository, check=True, capture_output=True)


@pytest.mark.slow
def test_an_install_from_git_runs_the_quickstart(tmp_path):
    repository, site = tmp_path / "repository", tmp_path / "site"
    commit_a_copy(repository)
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", site, f"git+{repository.as_uri()}"], check=True)

    environment = os.environ | {"PYTHONPATH": str(site)}
    subprocess.run([sys.executable, "-c", USE, site], cwd=tmp_path, env=environment, check=True)
    assert (site / "fairwidgets" / "py.typed").exists()
    assert "preact 11" in (site / "fairwidgets" / "static" / "NOTICES.txt").read_text("utf-8")
    assert (tmp_path / "demo" / "quickstart.ipynb").exists()
    assert len(list((tmp_path / "demo" / "course").glob("*.ipynb"))) == 6
    assert (tmp_path / "report.html").stat().st_size > 500_000
