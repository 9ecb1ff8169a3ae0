"""A drag in JupyterLab, and what closed audits leave behind."""

from collections.abc import Iterator

from playwright.sync_api import expect

from benchmarks.browser import lab, move_to_paint
from benchmarks.measure import Row, case, duration, faster, within
from tests.browser.hosts import PATIENCE_MS, Notebook
from tests.browser.steps import slider

_TABLES = ".fw-cards"

# The usual way: count again in the kernel, and draw a new chart with Lab's own Vega.
_INTERACT = """
import altair as alt
from IPython.display import display
from ipywidgets import interact

@interact(cutoff=(0.0, 1.0, 0.01))
def redraw(cutoff=0.5):
    negatives = frame[frame["outcome"] == 0]
    rates = (negatives["score"] > cutoff).groupby(negatives["group"]).mean().reset_index(name="fpr")
    chart = alt.Chart(rates).mark_bar().encode(x="fpr", y="group")
    kind, as_svg = "application/vnd.vegalite.v5+json", {"embed_options": {"renderer": "svg"}}
    display({kind: chart.to_dict()}, metadata={kind: as_svg}, raw=True)
"""

_WIDE = """
import numpy as np
rng, frame = np.random.default_rng(1), people(10**6)
frame["branch"] = np.char.add("branch ", rng.integers(0, 500, 10**6).astype(str))
frame["age"], frame["sex"] = rng.integers(18, 80, 10**6), rng.choice(["F", "M"], 10**6)
frame["region"] = rng.choice(["north", "east", "south", "west"], 10**6)
for model in ("second", "third"):
    frame[model] = (frame["score"] + rng.random(10**6)) / 2
"""
_SHAPES = {
    "500 groups": "group='branch'",
    "3 covariates and 3 models": (
        "score=['score', 'second', 'third'], covariates=['age', 'sex', 'region'], bins={'age': 5}"
    ),
}

_TEN_AUDITS = """
audits = [audit_of(frame) for _ in range(10)]
for audit in audits:
    display(audit, fw.Disparities(audit))
"""


def _explorer(notebook: Notebook, arguments: str = "") -> float:
    notebook.show(f"audit = audit_of(frame, {arguments}); audit")
    seconds = move_to_paint(slider(notebook.page), _TABLES)
    notebook.python("audit.close()")
    return seconds


def _interact(notebook: Notebook) -> float:
    notebook.replace_cells(_INTERACT).command("notebook:run-all-cells")
    handle = notebook.page.locator(".widget-slider .noUi-target")
    return move_to_paint(handle, ".jp-OutputArea svg.marks .role-mark", moves=10)


@case()
def drag() -> Iterator[Row]:
    ours = []
    with lab() as notebook:
        for power in (4, 7):
            notebook.python(f"frame = people(10**{power})")
            ours.append(_explorer(notebook))
            what = f"Slider move to paint, Explorer in JupyterLab, 1e{power} rows"
            yield faster(what, ours[-1], "`interact` with Altair", _interact(notebook), 25)
        yield within("That move, 1e7 rows", ours[1], "1e4 rows", ours[0], 1.25)
        notebook.python(_WIDE)
        for name, arguments in _SHAPES.items():
            yield Row(f"{name}: slider move to paint", duration(_explorer(notebook, arguments)))


@case()
def closing_in_lab() -> Iterator[Row]:
    with lab() as notebook:
        page = notebook.page
        devtools = page.context.new_cdp_session(page)
        notebook.python("import gc, psutil; frame = people(10**4)")

        def held_after(audits: int) -> tuple[int, int, int]:
            for _ in range(audits // 10):
                notebook.show(_TEN_AUDITS)
                expect(page.locator(".fw-chart svg")).to_have_count(10, timeout=PATIENCE_MS)
                notebook.python("while audits: audits.pop().close()")
                expect(page.locator(".fw")).to_have_count(0)
            kernel = notebook.python("gc.collect(); print(psutil.Process().memory_info().rss)")
            devtools.send("HeapProfiler.collectGarbage")
            heap = devtools.send("Runtime.getHeapUsage")
            nodes = devtools.send("Memory.getDOMCounters")["nodes"]
            return int(kernel), heap["usedSize"] + heap["backingStorageSize"], nodes

        before = held_after(20)
        kernel, heap, nodes = (
            now - then for now, then in zip(held_after(200), before, strict=True)
        )
    what = "after showing and closing 200 audits in JupyterLab"
    yield Row(f"Kernel memory {what}", f"{kernel / 1e6:+.1f} MB")
    yield Row(f"Page memory {what}", f"{heap / 1e6:+.1f} MB, {nodes:+,} nodes")
