"""A drag in JupyterLab, and what closed audits leave behind."""

import statistics
from collections.abc import Iterator

from playwright.sync_api import expect

from benchmarks.browser import lab, move_to_paint
from benchmarks.measure import Row, case, within
from tests.browser.hosts import PATIENCE_MS, Notebook
from tests.browser.pages import TABS, open_view
from tests.browser.steps import slider

_NEED_OTHER_COLUMNS = {"Amounts", "Funnel", "Trend"}
# Every move changes these figures, on every tab.
_FIGURES = ".fw-rule"
# The least that a page can do: a range input, beside the Explorer, that updates one number.
_BARE = """() => {
    const holder = document.querySelector(".fw").parentElement.parentElement;
    const bare = `<p id="bare"><input type="range" max="1" step="any"><b>0</b></p>`;
    holder.insertAdjacentHTML("afterbegin", bare);
    const [input, number] = holder.firstElementChild.children;
    input.oninput = () => number.textContent = input.value;
}"""

_SHAPES = {
    "1e4 rows": "people(10**4)",
    "1e7 rows": "people(10**7)",
    "500 groups": "frame, group='branch'",
    "3 covariates and 3 models": (
        "frame, score=['score', 'second', 'third'], covariates=['age', 'sex', 'region'], "
        "bins={'age': 5}"
    ),
}

_TEN_AUDITS = """
audits = [audit_of(frame) for _ in range(10)]
for audit in audits:
    display(audit, fw.Disparities(audit))
"""


def _moves(notebook: Notebook) -> tuple[float, float]:
    """Ours and the bare input's, by turns, so that a busy spell falls on both."""
    page = notebook.page
    if not page.locator("#bare").count():
        page.evaluate(_BARE)
    sliders = [(slider(page), _FIGURES), (page.locator("#bare input"), "#bare b")]
    rounds = [[move_to_paint(*each, moves=20) for each in sliders] for _ in range(3)]
    ours, bare = (statistics.median(times) for times in zip(*rounds, strict=True))
    return ours, bare


@case()
def drag() -> Iterator[Row]:
    what, peer = "Slider move to paint in JupyterLab", "a bare range input"
    with lab() as notebook:
        notebook.python("from benchmarks.data import wide_people; frame = wide_people(10**6)")
        for name, arguments in _SHAPES.items():
            notebook.show(f"audit = audit_of({arguments}); audit")
            ours, bare = _moves(notebook)
            yield within(f"{what}, {name}", ours, peer, bare, 4)
        times = {}
        for name in TABS:
            if name in _NEED_OTHER_COLUMNS:
                continue
            open_view(notebook.page, name)
            times[name] = _moves(notebook)
        slowest = max(times, key=lambda name: times[name][0] / times[name][1])
        yield within(f"Its slowest tab, {slowest}", times[slowest][0], peer, times[slowest][1], 7)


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
