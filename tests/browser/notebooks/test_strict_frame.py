"""What is known of VS Code's and Colab's output frames, with the real loader and bundle."""

import html
import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

import fairwidgets as fw
from tests.browser.pages import add_note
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
  :is(input, select, textarea):focus {{ outline: 1px solid black; }}
</style>
<style id="host-tables">
  table, thead, tbody, tr, th, td {{ border: none; }}
  table, tr, th {{ text-align: right; vertical-align: middle; }}
  th, td {{ padding: 4px 8px; }}
  thead {{ background: #8282822a; font-weight: 700; }}
  tbody th {{ font-weight: 400; }}
  tr:nth-child(even) {{ background: #82828214; }}
</style>
<body class="vscode-dark" data-vscode-theme-kind="vscode-dark">
<div class="cell-output-ipywidget-background"></div>
<script nonce="host">{(Path(__file__).parents[1] / "webview.js").read_text()}</script>
"""


def on_the_wire(widget):
    return {"id": widget.model_id, "state": json.loads(json.dumps(widget.get_state()))}


@pytest.fixture
def widgets():
    """Python's side of the models in the frame, by id."""
    return {}


def show(frame, widgets, view):
    widgets.update({widget.model_id: widget for widget in (view, view._link)})
    frame.evaluate(
        "([id, widgets]) => showWidget(id, widgets)",
        [view.model_id, [on_the_wire(widget) for widget in widgets.values()]],
    )


@pytest.fixture
def frame(empty_frame, widgets, audit):
    """The frame, with the Explorer in it."""
    show(empty_frame, widgets, fw.Explorer(audit))
    return empty_frame


@pytest.fixture
def empty_frame(page, widgets, monkeypatch, tmp_path):
    """A frame with no eval, no network and no downloads."""
    monkeypatch.chdir(tmp_path)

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


def test_the_editor_gets_only_its_shortcuts(frame):
    slider(frame).press("ArrowDown")
    expect(frame.locator(".fw-rule").first).to_contain_text("> 3")
    frame.get_by_role("tab").first.press("ArrowRight")
    frame.get_by_role("button", name="Notes").click()
    frame.get_by_role("textbox").first.press_sequentially("dd")
    assert frame.evaluate("keysForEditor") == []
    for shortcut in ("Control+s", "F1", "Escape"):
        slider(frame).press(shortcut)
    assert frame.evaluate("keysForEditor") == ["s", "F1", "Escape"]


def test_a_text_field_keeps_its_editing_keys(frame):
    frame.get_by_role("button", name="Notes").click()
    box, keyboard = frame.get_by_label("New note"), frame.page.keyboard
    box.fill("middle")
    for key, typed in [("Control+Home", "start "), ("Control+End", " end")]:
        keyboard.press(key)
        keyboard.type(typed)
    expect(box).to_have_value("start middle end")
    for key in ("ArrowDown", "ArrowUp", "Shift+End", "Backspace", "a", "x"):
        keyboard.press(f"Control+{key}")
    expect(box).to_be_focused()
    keyboard.press("Control+z")
    keyboard.press("Control+z")
    expect(box).not_to_have_value("")
    keyboard.press("Control+Alt+q")  # AltGr, which types a character on many keyboards.
    assert frame.evaluate("keysForEditor") == []

    keyboard.press("Control+s")
    keyboard.press("Meta+v")  # On a Mac, only the editor can paste.
    assert frame.evaluate("keysForEditor") == ["s", "v"]


def test_control_enter_adds_a_note_and_saves_its_rewording(frame, audit):
    frame.get_by_role("button", name="Notes").click()
    box = frame.get_by_label("New note")
    box.press("Control+Enter")  # There is nothing to add yet.
    box.fill("First thought")
    box.press("Control+Enter")
    expect(box).to_have_value("")
    expect(box).to_be_focused()

    frame.get_by_role("button", name="Edit").click()
    expect(frame.get_by_label("Note text")).to_be_focused()
    frame.get_by_label("Note text").fill("Second thought")
    frame.page.keyboard.press("Control+Enter")
    expect(frame.get_by_role("button", name="Second thought")).to_be_visible()
    assert [note.text for note in audit.notes] == ["Second thought"]
    assert frame.evaluate("keysForEditor") == []


def expect_harmless_focus(frame, near):
    """The focus is on no control, and stray keys reach neither the editor nor the audit."""
    frame.evaluate("new Promise((resolve) => setTimeout(resolve, 50))")
    assert frame.evaluate("(near) => document.activeElement.closest(near) !== null", near)
    assert not frame.evaluate("document.activeElement.matches('button, input, select')")
    for key in ("d", "d", "ArrowDown"):
        frame.page.keyboard.press(key)
    assert frame.evaluate("keysForEditor") == []
    expect(frame.locator(".fw-rule, .fw-kicker").first).to_contain_text("> 4")


def test_the_focus_stays_near_a_control_that_goes_or_is_disabled(frame):
    for text in ("One", "Two", "Three"):
        add_note(frame, text)
    expect_harmless_focus(frame, near=".fw-composer")

    notes = frame.locator(".fw-notes li")
    for text, button, place in [("One", "Move down", 1), ("Three", "Move up", 1)]:
        pressed = notes.filter(has_text=text).get_by_role("button", name=button)
        pressed.press("Enter")
        expect(notes.nth(place)).to_contain_text(text)
        expect(pressed).to_be_focused()
    pressed.press("Enter")  # It is now the first, and can go no higher.
    expect(pressed).to_be_disabled()
    expect_harmless_focus(frame, near="li")
    expect(frame.locator(":focus")).to_have_css("outline-style", "solid")

    notes.first.get_by_role("button", name="Delete").click()
    expect(notes).to_have_count(2)
    expect_harmless_focus(frame, near=".fw-notes")

    frame.get_by_label("Exact cutoff", exact=True).click()
    frame.page.mouse.wheel(0, 10)
    expect(frame.get_by_label("Exact cutoff", exact=True)).not_to_be_focused()
    expect_harmless_focus(frame, near=".fw")


def test_a_click_on_a_views_words_focuses_no_control(empty_frame, widgets, audit):
    show(empty_frame, widgets, fw.Disparities(audit))
    empty_frame.locator(".fw-lead").click()
    expect_harmless_focus(empty_frame, near="[data-fw-holder]")


def test_a_slider_shows_its_focus_to_the_keyboard_alone(frame):
    drag_to(slider(frame), 7)
    expect(slider(frame)).to_have_css("outline-style", "none")
    after_drag = slider(frame).screenshot()
    frame.page.keyboard.press("Tab")
    frame.page.keyboard.press("Shift+Tab")
    assert slider(frame).screenshot() != after_drag


def test_one_click_keeps_the_notes_in_a_file_of_their_own(frame, tmp_path):
    (tmp_path / "notes.json").write_text("Another audit's.")
    add_note(frame, "Worth keeping")
    frame.get_by_role("button", name="Keep them in a file").click()
    expect(frame.locator(".fw-notes code")).to_have_text('notes="notes-2.json"')
    add_note(frame, "So is this")
    next_time = fw.Audit(score=[0.2, 0.8], group=["a", "b"], notes="notes-2.json")
    assert [note.text for note in next_time.notes] == ["Worth keeping", "So is this"]
    assert (tmp_path / "notes.json").read_text() == "Another audit's."


@pytest.mark.parametrize("is_hidden_first", [False, True])
def test_a_view_rests_while_it_is_off_the_page(frame, widgets, audit, is_hidden_first):
    show(frame, widgets, fw.Disparities(audit))
    chart = frame.locator("[data-view=Disparities]")
    expect(chart.locator(".fw-chart svg")).to_be_visible()
    chart.get_by_role("button", name="Difference").click()
    frame.evaluate("(hides) => { outputs[1].hidden = hides; }", is_hidden_first)
    frame.evaluate("new Promise(requestAnimationFrame).then(() => outputs[1].remove())")
    expect_soon(frame, "outputs[1].querySelector('.fw') === null")

    drag_to(slider(frame), 7)
    frame.evaluate("outputs[1].hidden = false; outputs[0].after(outputs[1])")
    expect(frame.locator(".fw-kicker")).to_contain_text("> 7")
    expect(chart.locator(".fw-chart svg")).to_be_visible()
    expect(chart.get_by_role("button", name="Difference", pressed=True)).to_be_visible()


def expect_soon(frame, expression):
    """Playwright's own way to wait for an expression needs eval."""
    for _ in range(150):
        if frame.evaluate(expression):
            return
        frame.wait_for_timeout(100)
    pytest.fail(f"never true: {expression}")


def test_the_only_view_comes_back_with_its_draft_and_its_undo(frame):
    drag_to(slider(frame), 7)
    frame.get_by_role("button", name="Notes").click()
    frame.get_by_role("textbox").first.fill("Half a thought")
    frame.evaluate("outputs[0].remove()")
    expect_soon(frame, "outputs[0].querySelector('.fw') === null")
    frame.evaluate("document.body.append(outputs[0])")
    expect_cutoff(frame, 7)
    expect(frame.get_by_role("textbox").first).to_have_value("Half a thought")
    frame.get_by_role("button", name="Undo").first.click()
    expect_cutoff(frame, 4)


def test_a_view_that_is_only_moved_is_not_drawn_again(frame):
    drawn = frame.locator(".fw").element_handle()
    frame.evaluate("document.body.append(outputs[0]); new Promise((on) => setTimeout(on, 50))")
    assert drawn.evaluate("(view) => view.isConnected")


def test_the_hosts_table_styles_change_nothing(frame, widgets, audit):
    show(frame, widgets, fw.Disparities(audit, overview=True))
    show(frame, widgets, fw.AdverseImpact(audit, ll144=True))
    expect(frame.locator("[data-view=AdverseImpact] table").first).to_be_visible()
    looks = """() => [...document.querySelectorAll(".fw table, .fw table *")].map((part) => {
        const { backgroundColor, textAlign, fontWeight, padding, borderBottomWidth } =
            getComputedStyle(part);
        return [part.tagName, backgroundColor, textAlign, fontWeight, padding, borderBottomWidth];
    })"""
    in_host = frame.evaluate(looks)
    frame.locator("#host-tables").evaluate("(sheet) => sheet.remove()")
    assert in_host == frame.evaluate(looks)


def test_a_send_that_fails_in_colab_is_reported_and_undone(empty_frame, widgets, audit):
    empty_frame.evaluate("window.google = { colab: {} }; window.isDisconnected = true")
    show(empty_frame, widgets, fw.Explorer(audit))
    drag_to(slider(empty_frame), 7)
    expect(empty_frame.get_by_role("alert")).to_contain_text("lost its kernel")
    expect_cutoff(empty_frame, 4)


def test_a_host_that_is_too_old_is_told_which_version_it_needs(empty_frame, widgets, audit):
    empty_frame.evaluate("window.isTooOld = true")
    show(empty_frame, widgets, fw.Explorer(audit))
    expect(empty_frame.get_by_role("alert")).to_contain_text("needs marimo 0.23.14 or later")
