"""The time to import the package, beside that of the two libraries that it cannot do without."""

import compileall
import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.measure import ROOT, Row, case, fastest, within


@case()
def imports() -> Iterator[Row]:
    # As pip does for the peers. Otherwise ours could be compiled anew in every run.
    compileall.compile_dir(ROOT / "fairwidgets", quiet=1)
    start = partial(subprocess.run, cwd=ROOT, check=True)
    ours, theirs = fastest(
        lambda: start([sys.executable, "-c", "import fairwidgets"]),
        lambda: start([sys.executable, "-c", "import pandas, anywidget"]),
    )
    yield within("`import fairwidgets`", ours, "pandas and anywidget", theirs, 1.3)
