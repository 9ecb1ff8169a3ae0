"""The time to import the package, and to show a first view, beside the least that either takes."""

import compileall
import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.browser import new_notebooks, run_to_paint
from benchmarks.measure import ROOT, Row, case, fastest, within
from tests.browser.steps import COMPAS

_BARE_SLIDER = "import pandas, ipywidgets\nipywidgets.IntSlider()"


def _compile() -> None:
    """As pip does for the peers. Otherwise ours could be compiled anew in every run."""
    compileall.compile_dir(ROOT / "fairwidgets", quiet=1)


@case()
def imports() -> Iterator[Row]:
    _compile()
    start = partial(subprocess.run, cwd=ROOT, check=True)
    ours, theirs = fastest(
        lambda: start([sys.executable, "-c", "import fairwidgets"]),
        lambda: start([sys.executable, "-c", "import pandas, anywidget"]),
    )
    yield within("`import fairwidgets`", ours, "pandas and anywidget", theirs, 1.3, ceiling=2)


@case()
def first_screen() -> Iterator[Row]:
    _compile()
    ours, theirs = [], []
    with new_notebooks() as new_notebook:
        for _ in range(7):
            with new_notebook(COMPAS + "audit") as notebook:
                ours.append(run_to_paint(notebook, "[data-view=Overview] [data-cell=fp]"))
            with new_notebook(_BARE_SLIDER) as notebook:
                theirs.append(run_to_paint(notebook, ".widget-slider .noUi-handle"))
    what = "First cell to first screen in JupyterLab, COMPAS"
    peer = "a bare ipywidgets slider, with pandas imported"
    yield within(what, min(ours), peer, min(theirs), 1.3, ceiling=3)
