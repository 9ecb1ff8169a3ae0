import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from fairwidgets.cli import demo


@pytest.fixture(autouse=True)
def _notebooks(tmp_path, monkeypatch):
    for name in ("quickstart.ipynb", "course/one.ipynb", ".ipynb_checkpoints/old.ipynb"):
        path = tmp_path / "shipped" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("shipped")
    monkeypatch.setattr(demo, "_HOMES", (tmp_path / "absent", tmp_path / "shipped"))


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_text() for p in Path(folder).rglob("*.ipynb")}


def test_it_copies_the_tree_and_overwrites_nothing(run):
    Path("mine").mkdir()
    Path("mine/quickstart.ipynb").write_text("edited")
    assert run("demo mine --no-open").status == 0
    assert contents("mine") == {"quickstart.ipynb": "edited", "course/one.ipynb": "shipped"}


def test_it_opens_the_quickstart_on_loopback(run, monkeypatch):
    flags = []
    lab = SimpleNamespace(LabApp=SimpleNamespace(launch_instance=flags.extend))
    monkeypatch.setitem(sys.modules, "jupyterlab.labapp", lab)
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
