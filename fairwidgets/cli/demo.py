"""`fairwidgets demo`: the example notebooks, in a folder of the user's own."""

import argparse
import os
import shutil
from pathlib import Path
from typing import Any

from fairwidgets.core.errors import InputError

_PACKAGE = Path(__file__).resolve().parents[1]
# In a wheel, and in a checkout.
_HOMES = (_PACKAGE / "notebooks", _PACKAGE.parent / "notebooks")
_FIRST = "quickstart.ipynb"


def add_to(commands: Any) -> None:
    about = "Copy the example notebooks to a folder, and open them in JupyterLab."
    parser = commands.add_parser("demo", help=about, description=about)
    add = parser.add_argument
    add("folder", nargs="?", type=Path, default="fairwidgets-demo", help="default: %(default)s")
    add("--no-open", action="store_true", help="only copy them")
    parser.set_defaults(run=run)


def notebooks() -> Path:
    source = next((home for home in _HOMES if (home / _FIRST).is_file()), None)
    if source is None:
        raise InputError("This installation has no example notebooks. Install fairwidgets again.")
    return source


def run(args: argparse.Namespace) -> int:
    folder = args.folder.expanduser().resolve()
    copied, kept = _copy(notebooks(), folder)
    print(f"Files copied to {folder}: {copied}. Already there, and left alone: {kept}.", flush=True)
    if not args.no_open:
        _open(folder)
    return 0


def _copy(source: Path, folder: Path) -> tuple[int, int]:
    paths = [path.relative_to(source) for path in source.rglob("*") if path.is_file()]
    names = [p for p in paths if not any(part.startswith((".", "__pycache__")) for part in p.parts)]
    absent = [name for name in names if not os.path.lexists(folder / name)]
    for name in absent:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        # Without the permissions, which in an installed package may be read-only.
        shutil.copyfile(source / name, folder / name)
    return len(absent), len(names) - len(absent)


def _open(folder: Path) -> None:
    try:
        from jupyterlab.labapp import LabApp
    except ImportError:
        raise InputError(
            "The notebooks are copied, but JupyterLab is not installed. Run "
            f"'pip install jupyterlab' and try again, or open {folder / _FIRST} in your editor."
        ) from None
    # The default URL serves those who open the printed address themselves.
    places = [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{_FIRST}"]
    launch: Any = LabApp.launch_instance
    launch(["--ip=127.0.0.1", *places])
