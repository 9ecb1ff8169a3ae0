"""JupyterLab in Chromium, and a slider timed from its move to the paint of the new figures."""

import contextlib
import statistics
import tempfile
from collections.abc import Iterator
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


@contextlib.contextmanager
def lab() -> Iterator[hosts.Notebook]:
    """An open notebook whose kernel has `fw`, `people` and `audit_of`."""
    with (
        tempfile.TemporaryDirectory() as folder,
        sync_playwright() as playwright,
        hosts.jupyter(Path(folder)) as open_notebook,
        hosts.local_page(hosts.launch_chromium(playwright)) as page,
    ):
        notebook = open_notebook(page, [""])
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
