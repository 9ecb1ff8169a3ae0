"""Fixtures shared by the tests and the docstring examples."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

import fairwidgets as fw

pytest_plugins = [
    "tests.fixtures.audits",
    "tests.fixtures.browser",
    "tests.fixtures.command",
    "tests.fixtures.deno",
    "tests.fixtures.engines",
    "tests.fixtures.sharing",
    "tests.fixtures.widgets",
]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def compas():
    return fw.datasets.compas()


@pytest.fixture
def audit(compas):
    """COMPAS as the paper has it."""
    audit = fw.Audit(
        compas,
        score="decile_score",
        outcome="two_year_recid",
        group="race",
        covariates=["priors_count", "c_charge_degree"],
        bins={"priors_count": [0, 3, 6, 10]},
        labels=("high risk", "rearrested", "defendants"),
        cutoff=4,
        favorable=False,
        reference="Caucasian",
    )
    yield audit
    audit.close()


@pytest.fixture(scope="session")
def reference_folder():
    """Reference files that are other people's work, and so are not in the repository."""
    folder = os.environ.get("FAIRWIDGETS_REFERENCE")
    if not folder:
        pytest.skip("set FAIRWIDGETS_REFERENCE to the folder with the R tutorial's data")
    return Path(folder)


@pytest.fixture(autouse=True)
def _docstring_examples(request):
    if isinstance(request.node, pytest.DoctestItem):
        names = request.getfixturevalue("doctest_namespace")
        names.update(fw=fw, audit=request.getfixturevalue("audit"))
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
