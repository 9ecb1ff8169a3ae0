"""One self-contained HTML page with live views."""

import base64
import gzip
import hashlib
import html
import json
from typing import TYPE_CHECKING

from fairwidgets.charts.templates import KIT
from fairwidgets.core.state.portable import Json
from fairwidgets.text import sentences, snapshot
from fairwidgets.wire import bundle, counts, messages, questions

if TYPE_CHECKING:
    from fairwidgets.audit import Audit

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<style>
body {{ max-width: 1060px; margin: 0 auto; padding: 24px 16px; background: Canvas;
  font: 15px/1.45 system-ui, sans-serif; }}
@page {{ margin: 14mm; }}
h1 {{ font: 700 28px/1.2 Charter, Georgia, serif; overflow-wrap: anywhere; }}
</style>
</head>
<body>
<main>
<h1>{title}</h1>
<div id="fairwidgets-root">{fallback}</div>
</main>
<script type="application/json" id="fairwidgets-page">{payload}</script>
<script type="module">{script}</script>
<!-- Bundled libraries
{notices}
-->
</body>
</html>
"""


def page(audit: "Audit", view: str = "Report", options: Json | None = None, title: str = "") -> str:
    """A page with one of the audit's views; by default the Explorer, its notes and its method."""
    comparison = audit._now
    packed = counts.pack(comparison.study)
    payload = {
        "view": view,
        "options": options or {},
        "audit": {
            "about": messages.description(audit),
            "layout": packed.layout,
            "counts": base64.b64encode(packed.data).decode(),
            "moment": messages.moment(audit, with_notes=True),
            "notes": {"file": None, "entries": audit._notebook.entries(), "error": ""},
            "answers": questions.usual_answers(audit),
        },
    }
    title = (
        title
        or f"An audit of {comparison.state.model} by {' and '.join(comparison.state.group_by)}"
    )
    lead = sentences.metric_lead(comparison, comparison.state.metric)
    return standalone(
        title, payload, snapshot.of_audit(comparison, lead, snapshot.main_table(audit))
    )


def standalone(title: str, payload: Json, fallback: str) -> str:
    script = gzip.decompress(bundle.built("bundle.js.gz")).decode()
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    data = json.dumps(payload | {"kit": KIT}, allow_nan=False, separators=(",", ":"))
    return _PAGE.format(
        # The page may run its own script and nothing else, and may load nothing.
        policy=f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        "img-src data: blob:",
        title=html.escape(title),
        fallback=fallback,
        payload=data.replace("<", "\\u003c"),
        script=script,
        notices=bundle.built("NOTICES.txt").decode().replace("--", "- -"),
    )
