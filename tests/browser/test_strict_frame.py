"""What is known of VS Code's output frame, with the real loader and bundle. Not VS Code itself."""

import html
import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

import fairwidgets as fw
from tests.browser.steps import drag_to, expect_cutoff, slider

# anywidget itself imports every widget from a blob, so no host that runs it forbids blobs.
POLICY = (
    "default-src 'none'; script-src 'nonce-host' blob:; style-src 'unsafe-inline'; img-src data:"
)
FRAME = f"""<!doctype html>
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<style>
  :root {{ --vscode-editor-background: #1f1f1f; --vscode-editor-foreground: #ccc; }}
  body {{ background: var(--vscode-editor-background); color: var(--vscode-editor-foreground); }}
  .cell-output-ipywidget-background {{ background: white !important; }}
</style>
<body class="vscode-dark" data-vscode-theme-kind="vscode-dark">
<div class="cell-output-ipywidget-background"><div></div></div>
<script nonce="host">{Path(__file__).with_name("webview.js").read_text()}</script>
"""


def on_the_wire(widget):
    return {"id": widget.model_id, "state": json.loads(json.dumps(widget.get_state()))}


@pytest.fixture
def frame(page, audit, monkeypatch, tmp_path):
    """The Explorer in a frame with no eval, no network and no downloads."""
    monkeypatch.chdir(tmp_path)
    view = fw.Explorer(audit)
    widgets = {widget.model_id: widget for widget in (view, view._link)}

    def to_python(model_id, data):
        widget, sent = widgets[model_id], []
        monkeypatch.setattr(widget, "_send", lambda message, buffers=None: sent.append(message))
        widget._handle_msg({"content": {"data": data}, "buffers": []})
        return json.dumps(sent)

    page.expose_function("toPython", to_python)
    outer = tmp_path / "window.html"
    outer.write_text(
        '<meta charset="utf-8"><iframe sandbox="allow-scripts allow-same-origin" '
        f'width="900" height="1300" srcdoc="{html.escape(FRAME)}"></iframe>'
    )
    page.goto(outer.as_uri())
    inner = page.frames[1]
    assert inner.evaluate("canEval") is False
    inner.evaluate(
        "([id, widgets]) => showWidget(id, widgets)",
        [view.model_id, [on_the_wire(widget) for widget in widgets.values()]],
    )
    yield inner
    assert inner.evaluate("violations") == ["eval"]  # The stand-in's own proof of the policy.


def open_chart(frame):
    frame.get_by_role("tab", name="How big is the gap?").click()
    expect(frame.locator(".fw-chart svg .mark-symbol.role-mark path").first).to_be_visible()


def test_a_drag_reaches_python_and_a_chart_draws(frame, audit):
    drag_to(slider(frame), 7)
    expect_cutoff(frame, 7)
    open_chart(frame)
    assert audit.cutoff == 7
    expect(frame.get_by_role("alert")).to_have_count(0)


def test_a_dark_theme_with_white_outputs_is_drawn_light(frame):
    expect(frame.locator(".fw")).to_have_attribute("data-theme", "light")
    expect(frame.locator(".fw-lead").first).to_have_css("color", "rgb(28, 33, 40)")
    frame.locator(".cell-output-ipywidget-background").evaluate(
        "(output) => { output.className = ''; document.body.classList.add('changed'); }"
    )
    expect(frame.locator(".fw")).to_have_attribute("data-theme", "dark")


@pytest.mark.parametrize(
    ("button", "file", "mark"),
    [
        ("Table as CSV", "disparities.csv", b"African-American"),
        ("Chart as SVG", "disparities.svg", b"<svg"),
        ("Chart as PNG", "disparities.png", b"\x89PNG"),
    ],
)
def test_with_downloads_blocked_files_are_saved_by_python(frame, tmp_path, button, file, mark):
    downloads = []
    frame.page.on("download", lambda download: downloads.append(download))
    open_chart(frame)
    frame.get_by_role("button", name="Download", exact=True).click()
    frame.get_by_role("button", name=button).click()
    expect(frame.get_by_text("If no download began")).to_be_visible()

    frame.get_by_label("Save in Python's folder").check()
    frame.get_by_role("button", name=button).click()
    expect(frame.get_by_text("Saved as")).to_contain_text(file)
    assert mark in (tmp_path / file).read_bytes()
    assert not downloads
