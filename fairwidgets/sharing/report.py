"""One self-contained HTML page with live views."""

import base64
import gzip
import hashlib
import json
from collections.abc import Sequence
from html import escape
from pathlib import Path

from fairwidgets.coordinator import Coordinator
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import InputError
from fairwidgets.core.schema import Json
from fairwidgets.sharing.document import Outline, document
from fairwidgets.sharing.export import destination, for_readers
from fairwidgets.storage import disk
from fairwidgets.text import sentences, setting, snapshot
from fairwidgets.text.named_table import with_names
from fairwidgets.wire import amounts, bundle, messages

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<style>
body {{ max-width: 1060px; margin: 0 auto; padding: 24px 6px; background: Canvas;
  font: 15px/1.45 system-ui, sans-serif; }}
h1 {{ font: 700 30px/1.2 Charter, Georgia, serif; margin: 12px 12px 0; overflow-wrap: anywhere; }}
.Report h1 {{ max-width: 696px; margin-inline: auto; padding: 0 12px; }}
nav {{ display: flex; flex-wrap: wrap; gap: 4px 20px; margin: 0 12px; }}
.Lesson, .Assignment {{ max-width: 860px; margin: auto; }}
.Lesson > div > :where(:not(.view)) {{ max-width: 46em; margin-inline: 12px; font-size: 16px; }}
.Lesson > div > :where(pre, .result, table) {{ display: block; overflow-x: auto; font-size: 14px; }}
.Lesson > div > pre {{ max-width: none; font-size: 13px; padding: 8px;
  background: #8882; border-radius: 6px; }}
.Lesson > div > :is(.result, table) :is(td, th) {{ padding: 3px 10px; text-align: left; }}
.Lesson .view {{ margin: 16px 0; border: 1px solid #8885; border-radius: 8px; }}
@page {{ margin: 14mm 9mm 16mm; @bottom-center {{ content: counter(page); font: 9pt system-ui; }} }}
@media print {{ :root {{ color-scheme: light; }} body {{ padding: 0; }} }}
</style>
</head>
<body>
<main class="{view}">{navigation}
<h1>{title}</h1>
<div id="fairwidgets-root">{fallback}</div>
</main>
<script type="application/json" id="fairwidgets-page">{payload}</script>
{front_end}
</body>
</html>
"""
SHARED_SCRIPT = "fairwidgets.js"
# Each is an address and its text.
Links = Sequence[tuple[str, str]]
_NEEDS_SCRIPTS = "<p>This is a preview. Open the file in a web browser for the whole report.</p>"


def write_report(
    coordinator: Coordinator, given: object, outline: Outline, least: int | None
) -> Path:
    return write_page(destination(coordinator, given), report(coordinator, outline, least))


def report(
    coordinator: Coordinator, outline: Outline, least: int | None = None, site: Links = ()
) -> str:
    shared = for_readers(coordinator, least)
    comparison, written = shared.shown, document(coordinator, shared, outline)
    sections = written["appendix"]["sections"]
    choices = [written["choices"], *(section["choices"] for section in sections)]
    payload = {
        "view": "Report",
        "options": written["choices"],
        "audit": messages.stored_audit(shared, choices),
        "document": written,
    }
    fallback = _preview(comparison, written["brief"])
    return standalone(written["title"], payload, fallback + _NEEDS_SCRIPTS, site)


def _preview(comparison: Comparison, brief: Json) -> str:
    """The first page, for where no script runs."""
    finding = sentences.joined(brief["headline"], brief["detail"])
    paragraphs = [finding, *brief["others"], *brief["untold"], brief["caveat"]]
    return snapshot.html(
        lead=brief["verdict"],
        table=with_names(comparison, snapshot.main_table(comparison)),
        context=" ".join(f"{heading}: {text}" for heading, text in brief["audited"]),
        more=[paragraph for paragraph in paragraphs if paragraph],
    )


class Pages:
    """A page for each view of one audit. What they carry is worked out once."""

    def __init__(self, coordinator: Coordinator) -> None:
        comparison = coordinator.shown
        self._audit = messages.stored_audit(coordinator, [{}])
        context = setting.context(comparison, setting.stated_rule(comparison))
        if comparison.study.has_decision:
            lead = sentences.metric_lead(comparison, comparison.state.metric)
            table = with_names(comparison, snapshot.main_table(comparison))
        else:
            drawn = amounts.drawn(coordinator, comparison, amounts.usual_amount(comparison), "mean")
            lead, table = drawn.lead, drawn.table.for_snapshot(comparison)
        self._snapshot = snapshot.html(lead, table, context)

    def view(self, name: str, title: str, site: Links, options: Json | None = None) -> str:
        payload = {"view": name, "options": options or {}, "audit": self._audit}
        return standalone(title, payload, self._snapshot, site)


def standalone(title: str, payload: Json, fallback: str, site: Links = ()) -> str:
    """A page with links is part of a site, and runs the `shared_script` that lies beside it."""
    script, notices = _front_end()
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    data = json.dumps(
        payload | {"is_for_class": bool(site)}, allow_nan=False, separators=(",", ":")
    )
    sources = f"'sha256-{digest}'" + " 'self' file:" * bool(site)
    links = "".join(f'<a href="{escape(address)}">{escape(text)}</a>' for address, text in site)
    inline = f'<script type="module">{script}</script>\n<!-- Bundled libraries\n{notices}\n-->'
    return _PAGE.format(
        # The page may run its own script and nothing else, and may load nothing.
        policy=f"default-src 'none'; script-src {sources}; style-src 'unsafe-inline'; "
        "img-src data: blob:",
        title=escape(title),
        view=payload["view"],
        navigation=links and f"<nav>{links}</nav>",
        fallback=fallback,
        payload=data.replace("<", "\\u003c"),
        front_end=f'<script src="{SHARED_SCRIPT}"></script>' if site else inline,
    )


def shared_script() -> str:
    """A browser loads no module from disk, so a plain script hands the page its text."""
    script, notices = _front_end()
    module = json.dumps({"type": "module", "textContent": script})
    return (
        f'document.head.append(Object.assign(document.createElement("script"), {module}));\n'
        f"/* Bundled libraries\n{notices.replace('*/', '* /')}\n*/\n"
    )


def _front_end() -> tuple[str, str]:
    notices = bundle.built("NOTICES.txt").decode().replace("--", "- -")
    return gzip.decompress(bundle.built("bundle.js.gz")).decode(), notices


def write_page(given: object, html: str) -> Path:
    path = disk.as_path(given)
    if path.suffix.lower() == ".pdf":
        raise InputError("A report is a web page. Save it as .html, then print it to PDF.")
    start = disk.contents(path)[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1]
    is_page = start == b"<" or (path.suffix.lower() in (".html", ".htm") and start != b"{")
    if disk.contents(path) and not is_page:
        raise InputError(f"{path} is not a web page, and was left as it is. Choose another path.")
    disk.write_atomically(path, html)
    return path
