"""The site's pages, as Markdown in which each view is live."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

import fairwidgets as fw
from fairwidgets.core.schema import Json
from fairwidgets.teaching.lessons import holder, payload_for, run_cell, run_notebook
from scripts.manual import pictured

PICTURE = re.compile(r"!\[.*?\]\(\S*?pictures/(?:compas/)?(\w+)\.\w+\)")
HAS_BEEN_RUN = """\
```{note}
This notebook has been run for you. Its views are live, but its tables keep their first values.
To run it yourself, use `fairwidgets demo`.
```"""


def of_markdown(path: Path) -> str:
    """Each picture gives way to the view that it shows."""
    views = []

    def live(picture: re.Match[str]) -> str:
        view = _pictured_view(picture[1])
        if not _needs_slider(view):
            views.append(view)
            return _html(holder(view))
        slider = fw.CutoffSlider(view.audit)
        views.extend([slider, view])
        fold = f"<details><summary>Move the cutoff</summary>{holder(slider)}</details>"
        return _html(f'<div class="with-slider">{fold}{holder(view)}</div>')

    text = PICTURE.sub(live, path.read_text("utf-8"))
    if not views:
        return text
    payload = payload_for(views)
    _give_each_its_own_audit(payload["lesson"])
    return f"{text}\n{_drawing(payload)}"


def of_notebook(path: Path) -> str:
    (first, *others), payload = run_notebook(path)
    heading, _, opening = first.source.partition("\n")
    parts = [heading, HAS_BEEN_RUN, opening]
    for cell in others:
        parts.append(f"```python\n{cell.source}\n```" if cell.is_code else cell.source)
        if cell.result:
            parts.append(_html(f'<div class="result" tabindex="0">{cell.result}</div>'))
        if cell.view:
            parts.append(_html(cell.view))
    return "\n\n".join([*parts, _drawing(payload)])


def _pictured_view(name: str) -> Any:
    if name == "explorer":
        return _shown_by(pictured.readme_example())
    if name in pictured.OTHERS:
        return _shown_by(pictured.OTHERS[name])
    return getattr(fw, name)(_shown_by(pictured.COMPAS).audit)


@cache
def _shown_by(code: str) -> Any:
    _, view = run_cell(code, {"fw": fw})
    return view


def _give_each_its_own_audit(lesson: Json) -> None:
    """So that a change in one view leaves the text about the others true."""
    shared, lesson["audits"] = lesson["audits"], []
    for slot in lesson["slots"]:
        if slot["audit"] is not None:
            audit = shared[slot["audit"]]
            slot["audit"] = len(lesson["audits"])
            if slot["view"] != "CutoffSlider":  # A slider belongs to the view that follows it.
                lesson["audits"].append(audit)


def _needs_slider(view: Any) -> bool:
    """Leave it out where the view has one, or where a page with no Python cannot follow it."""
    return not isinstance(view, fw.Explorer | fw.Simulator | fw.Amounts | fw.Drivers | fw.Trend)


def _drawing(payload: Json) -> str:
    """What the views are drawn from. page.html loads the script that reads it."""
    data = json.dumps(payload, separators=(",", ":")).replace("<", "\\u003c")
    return _html(f'<script type="application/json" id="fairwidgets-page">{data}</script>')


def _html(markup: str) -> str:
    return f"```{{raw}} html\n{markup}\n```"
