import json
import sys
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest

from fairwidgets.cli import demo
from tests.samples.files_to_explore import hires_file


@pytest.fixture(autouse=True)
def _notebooks(tmp_path, monkeypatch):
    for name in ("quickstart.ipynb", "course/one.ipynb", ".ipynb_checkpoints/old.ipynb"):
        path = tmp_path / "shipped" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("shipped")
    monkeypatch.setattr(demo, "_HOMES", (tmp_path / "absent", tmp_path / "shipped"))


@pytest.fixture
def flags(monkeypatch):
    """What a stand-in for JupyterLab is launched with."""
    given = []
    lab = SimpleNamespace(LabApp=SimpleNamespace(launch_instance=given.extend))
    monkeypatch.setitem(sys.modules, "jupyterlab.labapp", lab)
    return given


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_text() for p in Path(folder).rglob("*.ipynb")}


def test_it_copies_the_tree_and_overwrites_nothing(run):
    Path("mine").mkdir()
    Path("mine/quickstart.ipynb").write_text("edited")
    assert run("demo mine --no-open").status == 0
    assert contents("mine") == {"quickstart.ipynb": "edited", "course/one.ipynb": "shipped"}


def test_it_opens_the_quickstart_on_loopback(run, flags):
    assert run("demo").status == 0
    assert "--ip=127.0.0.1" in flags
    assert f"--ServerApp.root_dir={Path('fairwidgets-demo').resolve()}" in flags
    assert any(flag.endswith("/quickstart.ipynb") for flag in flags)


def test_without_jupyterlab_it_copies_and_says_what_to_install(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "jupyterlab.labapp", None)
    status, _, err = run("demo mine")
    assert status == 2
    assert "pip install jupyterlab" in err
    assert len(contents("mine")) == 2


def test_a_file_in_place_of_the_folder_is_bad_input(run):
    Path("mine").write_text("a file")
    assert run("demo mine --no-open").status == 2
    assert Path("mine").read_text() == "a file"


def test_it_opens_on_a_notebook_that_explores_a_file(run, flags):
    file = hires_file(Path()).rename("hires#1.csv").resolve()
    assert run("demo hires#1.csv").status == 0
    assert "--LabApp.default_url=/lab/tree/hires%231.ipynb" in flags
    notebook = nbformat.read("fairwidgets-demo/hires#1.ipynb", as_version=4)
    nbformat.validate(notebook)
    assert notebook.cells[0].source.endswith(f"fw.explore({json.dumps(str(file))})")


def test_a_file_keeps_its_notebook_and_a_namesake_gets_another(run):
    Path("other").mkdir()
    hires_file(Path())
    hires_file(Path("other"))
    run("demo hires.csv --no-open")
    notebook = Path("fairwidgets-demo/hires.ipynb")
    notebook.write_text(edited := notebook.read_text().replace("Click here", "My work"))
    assert "hires.ipynb" in run("demo hires.csv --no-open").out
    assert "hires-2.ipynb" in run("demo other/hires.csv --no-open").out
    assert notebook.read_text() == edited


def test_a_mistyped_file_is_bad_input_and_not_a_new_folder(run):
    assert run("demo hirse.csv --no-open").status == 2
    assert not Path("hirse.csv").exists()
