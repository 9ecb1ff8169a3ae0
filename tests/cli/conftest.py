import shlex
from typing import NamedTuple

import pytest

from fairwidgets.cli import main


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Run a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda line: Result(main(shlex.split(line)), *capsys.readouterr())


@pytest.fixture
def on_compas(run, compas):
    compas.to_csv("compas.csv", index=False)
    columns = "compas.csv --score decile_score --outcome two_year_recid --group race"
    return lambda command, flags="": run(f"{command} {columns} {flags}")
