"""A notebook of ours as a live page, so that its text exists once."""

import ast
import contextlib
import io
import json
import tempfile
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from fairwidgets.audit import Audit
from fairwidgets.coordinator import Coordinator
from fairwidgets.core.schema import Json
from fairwidgets.widgets.explorer import Explorer
from fairwidgets.widgets.view import BundledWidget, View
from fairwidgets.wire import messages

# A code cell's tag, or a comment in a paragraph, for what makes sense only with Python running.
_TAG, _COMMENT = "notebook-only", "<!-- notebook-only -->"


class Cell(NamedTuple):
    source: str
    is_code: bool
    # Both are HTML: what the code printed and returned, and the holder of a view that it shows.
    result: str = ""
    view: str = ""


class Lesson(NamedTuple):
    title: str
    body: str
    payload: Json


def lesson(path: Path) -> Lesson:
    """For a class with no Python: code is shown only where its result is no view."""
    (first, *others), payload = run_notebook(path)
    heading, _, opening = first.source.partition("\n")
    parts = [_prose(opening)]
    for cell in others:
        if not cell.is_code:
            parts.append(_prose(cell.source))
        elif cell.view:
            parts.append(cell.view)
        elif cell.result:
            parts.append(_code_and_result(cell))
    return Lesson(heading.removeprefix("# ").strip(), "".join(parts), payload)


def run_notebook(path: Path) -> tuple[list[Cell], Json]:
    """Its cells, and what draws their views. This runs its code, so it is for our own alone."""
    names: dict[str, Any] = {}
    cells, views = [], list[BundledWidget]()
    notebook = json.loads(path.read_bytes())
    # Elsewhere, a lesson would find a student's answers file, and publish it.
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for cell in notebook["cells"]:
            source = "".join(cell["source"])
            if cell["cell_type"] == "markdown":
                kept = [
                    paragraph for paragraph in source.split("\n\n") if _COMMENT not in paragraph
                ]
                cells.append(Cell("\n\n".join(kept), is_code=False))
            elif _TAG not in cell["metadata"].get("tags", ()):
                printed, value = run_cell(source, names)
                if isinstance(value, BundledWidget):
                    views.append(value)
                    cells.append(Cell(source, is_code=True, result=printed, view=holder(value)))
                else:
                    cells.append(Cell(source, is_code=True, result=printed + _as_html(value)))
        payload = payload_for(views)
    for view in views:
        view.audit.close() if isinstance(view, View) else view.close()
    return cells, payload


def run_cell(source: str, names: dict[str, Any]) -> tuple[str, Any]:
    """What the code prints, as HTML, and the value of its last line. An audit's is its Explorer."""
    module = ast.parse(source)
    last = module.body.pop() if isinstance(module.body[-1], ast.Expr) else None
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile(module, "<lesson>", "exec"), names)
        value = last and eval(ast.unparse(last), names)
    if isinstance(value, Audit):
        value = Explorer(value)
    return _as_html(printed.getvalue() or None), value


def holder(view: BundledWidget) -> str:
    """The page draws the views of its payload, in order, in place of these snapshots."""
    return f'<div class="view">{view._snapshot()}</div>'


def payload_for(views: list[BundledWidget]) -> Json:
    """Views of one audit share it on the page, as they do in the notebook."""
    choices: dict[Coordinator, list[Json]] = {}
    slots = []
    for view in views:
        options, audit = view._option_values() if view._options else {}, None
        if isinstance(view, View):
            choices.setdefault(view._coordinator, []).append(options)
            audit = list(choices).index(view._coordinator)
        slots.append({"view": view._declared_as, "options": options, "audit": audit})
    audits = [messages.stored_audit(*each) for each in choices.items()]
    return {"view": "Lesson", "lesson": {"audits": audits, "slots": slots}}


def _as_html(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, pd.DataFrame):
        return value.to_html(border=0, na_rep="–")
    if hasattr(value, "_repr_html_"):
        return str(value._repr_html_())
    return f"<pre>{escape(str(value))}</pre>"


def _prose(source: str) -> str:
    from markdown_it import MarkdownIt

    return str(MarkdownIt("js-default").render(source.replace(".ipynb)", ".html)")))


def _code_and_result(cell: Cell) -> str:
    return (
        f'<pre tabindex="0"><code>{escape(cell.source)}</code></pre>'
        f"<p><small>Python gave this, with the lesson's starting settings:</small></p>"
        f'<div class="result" tabindex="0">{cell.result}</div>'
    )
