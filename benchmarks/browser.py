"""JupyterLab in Chromium, and the time from a slider's move or a cell's run to the paint."""

import contextlib
import statistics
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from playwright.sync_api import Locator, sync_playwright

from benchmarks.measure import ROOT
from tests.browser import hosts

# A move starts with a frame, as a pointer's does. It ends once the figures have changed and that
# frame is painted: a task queued in an animation frame runs after that frame's paint.
_TIME_MOVES = """async (slider, [values, figures]) => {
    const frame = () => new Promise(requestAnimationFrame);
    const task = () => new Promise((resolve) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = resolve;
        port2.postMessage(null);
    });
    const read = () => document.querySelector(figures)?.textContent;
    const times = [];
    for (const value of values) {
        const before = read();
        await frame();
        const start = performance.now();
        slider.value = value;
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        await Promise.resolve();
        while ([undefined, "", before].includes(read())) {
            if (performance.now() - start > 30_000) throw new Error(`${figures} never changed`);
            await frame();
        }
        await task();
        times.push(performance.now() - start);
    }
    slider.dispatchEvent(new Event("change", { bubbles: true }));
    return times;
}"""
_TIME_RUN = """async (shown) => {
    const start = performance.now();
    jupyterapp.commands.execute("notebook:run-all-cells");
    do {
        if (performance.now() - start > 60_000) throw new Error(`${shown} never appeared`);
        await new Promise(requestAnimationFrame);
    } while (!document.querySelector(shown));
    await new Promise((painted) => setTimeout(painted));
    return performance.now() - start;
}"""


@contextlib.contextmanager
def new_notebooks() -> Iterator[Callable[[str], contextlib.AbstractContextManager[hosts.Notebook]]]:
    """Yields a way to open a notebook of one cell, with a page and a kernel of its own."""
    with (
        tempfile.TemporaryDirectory() as folder,
        sync_playwright() as playwright,
        hosts.jupyter(Path(folder)) as open_notebook,
    ):
        browser = hosts.launch_chromium(playwright)

        @contextlib.contextmanager
        def new_notebook(cell: str) -> Iterator[hosts.Notebook]:
            with hosts.local_page(browser) as page:
                notebook = open_notebook(page, [cell])
                yield notebook
                notebook.close()

        yield new_notebook


@contextlib.contextmanager
def lab() -> Iterator[hosts.Notebook]:
    """An open notebook whose kernel has `fw`, `people` and `audit_of`."""
    with new_notebooks() as new_notebook, new_notebook("") as notebook:
        notebook.python(
            f"import sys; sys.path.append({str(ROOT)!r})\n"
            "import fairwidgets as fw\n"
            "from benchmarks.data import people\n"
            "from benchmarks.subjects import audit_of"
        )
        yield notebook


def move_to_paint(slider: Locator, figures: str, moves: int = 40) -> float:
    """The median in seconds, over moves to cutoffs not seen before, after three to warm up."""
    slider.page.locator(figures).first.wait_for()
    values = [round(0.25 + step / 100, 2) for step in range(moves + 3)]
    times = slider.evaluate(_TIME_MOVES, [values, figures])
    return statistics.median(times[3:]) / 1000


def run_to_paint(notebook: hosts.Notebook, shown: str) -> float:
    """The seconds from running the notebook until what the selector `shown` names is painted."""
    notebook.page.wait_for_timeout(2000)  # JupyterLab goes on starting after its kernel is ready.
    milliseconds: float = notebook.page.evaluate(_TIME_RUN, shown)
    return milliseconds / 1000
