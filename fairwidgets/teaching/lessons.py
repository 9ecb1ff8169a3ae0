"""A lesson's notebook as a live page, so that its text exists once."""

import ast
import contextlib
import json
import tempfile
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from fairwidgets.coordinator import Coordinator
from fairwidgets.core.schema import Json
from fairwidgets.widgets.view import BundledWidget, View
from fairwidgets.wire import messages

# A code cell's tag, or a comment in a paragraph, for what makes sense only with Python running.
_TAG, _COMMENT = "notebook-only", "<!-- notebook-only -->"


class Lesson(NamedTuple):
    title: str
    body: str
    payload: Json


def lesson(path: Path) -> Lesson:
    """This runs the notebook's code, so it is for our own notebooks alone."""
    names: dict[str, Any] = {}
    parts, views = [], list[BundledWidget]()
    first, *_ = cells = json.loads(path.read_bytes())["cells"]
    title = first["source"].pop(0).removeprefix("# ").strip()
    # Elsewhere, the lesson would find a student's answers file, and publish it.
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for cell in cells:
            source = "".join(cell["source"])
            if cell["cell_type"] == "markdown":
                parts.append(_prose(source))
            elif _TAG not in cell["metadata"].get("tags", ()):
                result = _run(source, names)
                if isinstance(result, BundledWidget):
                    parts.append(f'<div class="view">{result._snapshot()}</div>')
                    views.append(result)
                elif result is not None:
                    parts.append(_code_and_result(source, result))
        payload = _payload(views)
    for view in views:
        view.audit.close() if isinstance(view, View) else view.close()
    return Lesson(title, "".join(parts), payload)


def _prose(source: str) -> str:
    from markdown_it import MarkdownIt

    kept = "\n\n".join(paragraph for paragraph in source.split("\n\n") if _COMMENT not in paragraph)
    return str(MarkdownIt("js-default").render(kept.replace(".ipynb)", ".html)")))


def _run(source: str, names: dict[str, Any]) -> Any:
    """The value of the cell's last line, if it has one."""
    module = ast.parse(source)
    last = module.body.pop() if isinstance(module.body[-1], ast.Expr) else None
    exec(compile(module, "<lesson>", "exec"), names)
    return last and eval(ast.unparse(last), names)


def _code_and_result(source: str, result: Any) -> str:
    shown = (
        result.to_html(border=0, na_rep="–")
        if isinstance(result, pd.DataFrame)
        else f"<pre>{escape(str(result))}</pre>"
    )
    return (
        f'<pre tabindex="0"><code>{escape(source)}</code></pre>'
        f"<p><small>Python gave this, with the lesson's starting settings:</small></p>"
        f'<div class="result" tabindex="0">{shown}</div>'
    )


def _payload(views: list[BundledWidget]) -> Json:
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
