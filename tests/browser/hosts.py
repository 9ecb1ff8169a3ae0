"""Real notebook servers on loopback, and a notebook open in one."""

import contextlib
import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request

import psutil
from playwright.sync_api import expect

PATIENCE_MS = 60_000
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def launch_chromium(playwright):
    names = ("chromium", "chromium-browser", "google-chrome")
    found = next(filter(None, map(shutil.which, names)), None)
    return playwright.chromium.launch(executable_path=found, args=QUIET)


@contextlib.contextmanager
def local_page(browser):
    """A page that may ask for nothing beyond this machine."""
    context = browser.new_context(viewport={"width": 1280, "height": 1400})
    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    # A pattern is matched in the browser's driver; a function would stall every request here.
    context.route(re.compile(r"^https?://(?!127\.0\.0\.1[:/])"), refuse)
    try:
        yield context.new_page()
    finally:
        context.close()
    assert not outside, outside


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def serve(folder, port, *arguments):
    """Run `python -m ARGUMENTS` in `folder`, with settings of its own, until the block ends."""
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    private = {name: str(folder / ".home" / name) for name in (*names, "XDG_CONFIG_HOME")}
    log = folder / ".server.log"
    with log.open("w") as output:
        server = psutil.Popen(
            [sys.executable, "-m", *arguments],
            cwd=folder,
            env=os.environ | private | {"MARIMO_SKIP_UPDATE_CHECK": "1"},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not _listens(port):
            assert server.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        with contextlib.suppress(psutil.NoSuchProcess):
            for process in [*server.children(recursive=True), server]:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
        server.wait()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def notebook_of(sources):
    import nbformat  # It takes over a second, and every run of pytest imports this file.

    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    return nbformat.v4.new_notebook(cells=cells, metadata=kernel)


@contextlib.contextmanager
def jupyter_server(folder, app="jupyterlab", saves_widgets=False):
    """JupyterLab or Notebook 7. Yields its address and its token."""
    port, token = free_port(), secrets.token_hex(16)
    flags = [
        f"--port={port}",
        "--ip=127.0.0.1",
        "--no-browser",
        f"--IdentityProvider.token={token}",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--allow-root")
    if app == "jupyterlab":
        flags += ["--expose-app-in-browser", "--LabApp.news_url=None"]
        flags.append("--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")
        flags.append("--LabApp.extension_manager=readonly")
    else:
        flags.append("--JupyterNotebookApp.expose_app_in_browser=True")
    settings = folder / ".home/JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    if saves_widgets:
        manager = settings.parents[1] / "@jupyter-widgets/jupyterlab-manager"
        manager.mkdir(parents=True)
        (manager / "plugin.jupyterlab-settings").write_text('{"saveState": true}')
    with serve(folder, port, app, *flags) as address:
        yield address, token


@contextlib.contextmanager
def jupyter(folder, app="jupyterlab", saves_widgets=False):
    """Yields a function that opens a notebook in a page."""
    with jupyter_server(folder, app, saves_widgets) as (address, token):

        def open_notebook(page, cells):
            name = f"{secrets.token_hex(4)}.ipynb"
            if isinstance(cells, list):
                (folder / name).write_text(json.dumps(notebook_of(cells)), encoding="utf-8")
            else:
                shutil.copy(cells, folder / name)
            route = f"lab/workspaces/{name[:8]}/tree" if app == "jupyterlab" else "notebooks"
            page.goto(f"{address}/{route}/{name}?token={token}")
            return Notebook(page, folder, address, token)

        yield open_notebook


class Notebook:
    def __init__(self, page, folder, address, token):
        self.page, self.folder, self._address, self._token = page, folder, address, token
        self.wait_for_kernel()

    def wait_for_kernel(self):
        self.page.wait_for_function(
            """() => {
                const context = window.jupyterapp?.shell.currentWidget?.sessionContext;
                const kernel = context?.session?.kernel;
                return kernel?.connectionStatus === "connected" && kernel.status === "idle";
            }""",
            timeout=PATIENCE_MS,
        )

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }",
            [name, arguments],
        )

    def run_all(self):
        # A windowed notebook takes cells that are out of sight off the page.
        self.page.evaluate(
            """() => {
                const { content } = jupyterapp.shell.currentWidget;
                content.notebookConfig = { ...content.notebookConfig, windowingMode: "none" };
            }"""
        )
        self.command("notebook:run-all-cells")
        failures = self.page.evaluate(
            """() => jupyterapp.shell.currentWidget.model.toJSON().cells
                .flatMap((cell) => cell.outputs ?? [])
                .filter((output) => output.output_type === "error")
                .map((error) => `${error.ename}: ${error.evalue}`)"""
        )
        assert not failures, failures
        expect(self.page.locator(".fw").first).to_be_attached(timeout=PATIENCE_MS)
        return self

    def show(self, *sources):
        """Replace the notebook's cells, and run the new ones in the same kernel."""
        return self.replace_cells(*sources).run_all()

    def replace_cells(self, *sources):
        self.page.evaluate(
            """(sources) => {
                const cells = jupyterapp.shell.currentWidget.model.sharedModel;
                const old = cells.cells.length;
                cells.insertCells(old, sources.map((source) => ({ cell_type: "code", source })));
                cells.deleteCellRange(0, old);
            }""",
            list(sources),
        )
        return self

    def cell(self, index):
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index)

    def python(self, code):
        """Run code in the kernel, and return what it prints."""
        return self.page.evaluate(
            """async (code) => {
                const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
                const future = kernel.requestExecute({ code });
                let printed = "";
                future.onIOPub = ({ content }) => printed += content.text ?? "";
                const { content } = await future.done;
                if (content.status !== "ok") throw new Error(`${content.ename}: ${content.evalue}`);
                return printed.trim();
            }""",
            code,
        )

    def expect_python(self, expression):
        """Wait until an expression is true in the kernel: a view's message takes its own route."""
        deadline = time.monotonic() + 15
        while self.python(f"print(bool({expression}))") != "True":
            assert time.monotonic() < deadline, f"never true: {expression}"
            time.sleep(0.1)

    @contextlib.contextmanager
    def busy(self):
        """Keep the kernel running a cell, and `audit` from answering, until the block ends.

        A kernel with subshells serves widgets even while a cell runs; the lock stops that too.
        """
        gate = self.folder / secrets.token_hex(4)
        self.page.evaluate(
            """(code) => new Promise((started) => {
                const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
                const future = kernel.requestExecute({ code });
                future.onIOPub = ({ content }) => content.text && started();
            })""",
            "import os, time\n"
            "with audit._coordinator.lock:\n"
            "    print('busy', flush=True)\n"
            f"    while not os.path.exists({str(gate)!r}): time.sleep(0.02)",
        )
        try:
            yield
        finally:
            gate.touch()

    def save(self):
        self.command("docmanager:save")
        return self.folder / self.page.evaluate("jupyterapp.shell.currentWidget.context.path")

    def restart(self):
        self.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        self.wait_for_kernel()

    def close(self):
        session = self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.session.id")
        url = f"{self._address}/api/sessions/{session}?token={self._token}"
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        direct.open(urllib.request.Request(url, method="DELETE")).close()
