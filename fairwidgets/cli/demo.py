"""`fairwidgets demo`: the example notebooks, in a folder of the user's own, and one for a file."""

import argparse
import itertools
import json
import os
import shutil
from pathlib import Path
from typing import Any
from urllib.parse import quote

from fairwidgets.core.errors import InputError
from fairwidgets.ingest.suggestions.call import literal
from fairwidgets.widgets.form.dropped_file import ENDINGS
from fairwidgets.widgets.form.interview import interview_about
from fairwidgets.widgets.form.sources import file_source

_PACKAGE = Path(__file__).resolve().parents[1]
# In a wheel, and in a checkout.
_HOMES = (_PACKAGE / "notebooks", _PACKAGE.parent / "notebooks")
_FIRST = "quickstart.ipynb"
_USUAL_FOLDER = "fairwidgets-demo"


def add_to(commands: Any) -> None:
    about = "Open JupyterLab on a file of yours, or on a copy of the example notebooks."
    parser = commands.add_parser("demo", help=about, description=about)
    add = parser.add_argument
    add(
        "path",
        metavar="FILE_OR_FOLDER",
        nargs="?",
        type=Path,
        default=_USUAL_FOLDER,
        help="a table to audit, or where to copy the notebooks; default: %(default)s",
    )
    add("--no-open", action="store_true", help="only write the notebooks")
    parser.set_defaults(run=run)


def notebooks() -> Path:
    source = next((home for home in _HOMES if (home / _FIRST).is_file()), None)
    if source is None:
        raise InputError("This installation has no example notebooks. Install fairwidgets again.")
    return source


def run(args: argparse.Namespace) -> int:
    path = args.path.expanduser().resolve()
    file = path if _stands_for_data(path) else None
    if file:
        interview_about(file_source(str(file)))  # A file that cannot be read is refused here.
    folder = Path(_USUAL_FOLDER).resolve() if file else path
    copied, kept = _copy(notebooks(), folder)
    print(f"Files copied to {folder}: {copied}. Already there, and left alone: {kept}.", flush=True)
    first = _notebook_for(file, folder) if file else folder / _FIRST
    if file:
        print(f"To audit {file.name}, run the first cell of {first}.", flush=True)
    if not args.no_open:
        _open(first)
    return 0


def _stands_for_data(path: Path) -> bool:
    """A mistyped hires.csv must not become a folder of that name."""
    return path.is_file() or (path.suffix.lower() in ENDINGS and not path.is_dir())


def _notebook_for(file: Path, folder: Path) -> Path:
    """The notebook that explores this file. One from an earlier run is kept, with its work."""
    for number in itertools.count(1):
        path = folder / (f"{file.stem}.ipynb" if number == 1 else f"{file.stem}-{number}.ipynb")
        if not path.exists():
            path.write_text(json.dumps(_exploring(file), indent=1), encoding="utf-8")
        if literal(str(file)) in _code_of(path):
            break
    return path


def _exploring(file: Path) -> dict[str, Any]:
    lines = [
        "# Click here and press Shift+Enter. A form then asks which column is which.",
        "import fairwidgets as fw",
        "",
        f"fw.explore({literal(str(file))})",
    ]
    cell: dict[str, Any] = {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {},
        "outputs": [],
    }
    return {
        "cells": [{**cell, "id": "explore", "source": "\n".join(lines)}],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def _code_of(notebook: Path) -> str:
    try:
        cells = json.loads(notebook.read_bytes())["cells"]
    except (ValueError, KeyError):  # It is somebody's, but it is no notebook.
        return ""
    return "".join("".join(cell["source"]) for cell in cells)


def _copy(source: Path, folder: Path) -> tuple[int, int]:
    paths = [path.relative_to(source) for path in source.rglob("*") if path.is_file()]
    names = [p for p in paths if not any(part.startswith((".", "__pycache__")) for part in p.parts)]
    absent = [name for name in names if not os.path.lexists(folder / name)]
    for name in absent:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        # Without the permissions, which in an installed package may be read-only.
        shutil.copyfile(source / name, folder / name)
    return len(absent), len(names) - len(absent)


def _open(notebook: Path) -> None:
    try:
        from jupyterlab.labapp import LabApp
    except ImportError:
        raise InputError(
            "The notebooks are copied, but JupyterLab is not installed. Run "
            f"'pip install jupyterlab' and try again, or open {notebook} in your editor."
        ) from None
    # The default URL serves those who open the printed address themselves.
    places = [
        f"--ServerApp.root_dir={notebook.parent}",
        f"--LabApp.default_url=/lab/tree/{quote(notebook.name)}",
    ]
    launch: Any = LabApp.launch_instance
    launch(["--ip=127.0.0.1", *places])
