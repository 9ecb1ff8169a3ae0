"""Write what Python defines as TypeScript, so that the front end never says it a second time.

A module's public constants go to a file of the same path: `@python/core/formula.ts`. The shapes of
messages go to `types.ts`, the views' declarations to `views.ts`, and the charts to `charts.ts`.
"""

import ast
import inspect
import json
import shutil
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

import fairwidgets
from fairwidgets.core.schema import Json, record
from fairwidgets.sharing.document import DOCUMENT
from fairwidgets.widgets.form.requests import FORM_REQUESTS
from fairwidgets.widgets.requests import REQUESTS
from fairwidgets.wire import catalogue, messages

_HEADING = "// Written by the build, from {source}. Edit that, and run `make bundle`.\n\n"
_PRIMITIVES = {"string": "string", "number": "number", "integer": "number"} | {
    "boolean": "boolean",
    "null": "null",
    "object": "Record<string, unknown>",
}


def write(folder: Path, charts: Json) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    files = {
        "types.ts": ("fairwidgets/wire and the table of requests", _types()),
        "views.ts": ("fairwidgets/widgets", _views()),
        "view_modules.ts": ("fairwidgets/widgets", _view_modules()),
        "charts.ts": ("fairwidgets/charts/families.py", _charts(charts)),
    }
    for name, module in list(sys.modules.items()):
        if name.startswith("fairwidgets.") and (constants := _constants(module)):
            path = name.removeprefix("fairwidgets.").replace(".", "/")
            files[f"{path}.ts"] = f"fairwidgets/{path}.py", constants
    for name, (source, text) in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(_HEADING.format(source=source) + text, encoding="utf-8")


def _constants(module: ModuleType) -> str:
    """The names in capitals that the module itself assigns, where JSON can hold their value."""
    assignments = [
        statement
        for statement in ast.parse(inspect.getsource(module)).body
        if isinstance(statement, ast.Assign | ast.AnnAssign)
    ]
    names = [
        node.id
        for statement in assignments
        for node in ast.walk(statement)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    ]
    lines = []
    for name in filter(lambda name: name.isupper() and not name.startswith("_"), names):
        try:
            value = json.dumps(getattr(module, name), ensure_ascii=False, allow_nan=False)
        except (TypeError, ValueError):
            continue
        # Text keeps its exact type, from which the page's type checker learns its blanks.
        exact = " as const" if value[0] in '"[{' else ""
        lines.append(f"export const {name} = {value}{exact};\n")
    return "".join(lines)


class _TypeWriter:
    """Writes JSON Schemas as TypeScript types, and collects those that have a name."""

    def __init__(self) -> None:
        self.named: dict[str, str] = {}

    def type_of(self, shape: Json) -> str:
        if "title" not in shape:
            return self._spelled_out(shape)
        self.named[shape["title"]] = self._spelled_out(shape)
        return str(shape["title"])

    def _spelled_out(self, shape: Json) -> str:
        if "enum" in shape:
            return " | ".join(map(json.dumps, shape["enum"]))
        if "anyOf" in shape:
            return " | ".join(map(self.type_of, shape["anyOf"]))
        if "prefixItems" in shape:
            return f"[{', '.join(map(self.type_of, shape['prefixItems']))}]"
        if "items" in shape:
            return f"Array<{self.type_of(shape['items'])}>"
        if "properties" in shape:
            fields = [
                f"{name}{'' if name in shape['required'] else '?'}: {self.type_of(field)};"
                for name, field in shape["properties"].items()
            ]
            return f"{{ {' '.join(fields)} }}"
        return _PRIMITIVES.get(shape.get("type", ""), "unknown")


def _view_classes() -> dict[str, Any]:
    return {name: getattr(fairwidgets, name) for name in catalogue.LISTINGS}


def _types() -> str:
    writer = _TypeWriter()
    requests = {
        name: record({"arguments": record(request.arguments), "reply": request.reply})
        for name, request in (REQUESTS | FORM_REQUESTS).items()
    }
    options = {
        name: record({key: option.shape for key, option in view.class_traits(option=True).items()})
        for name, view in _view_classes().items()
    }
    writer.type_of(messages.STORED_AUDIT)
    writer.type_of(messages.TASK)
    writer.type_of(DOCUMENT)
    writer.type_of(record(requests) | {"title": "Requests"})
    writer.type_of(record(options) | {"title": "ViewOptions"})
    return "".join(f"export type {name} = {text};\n" for name, text in writer.named.items())


def _views() -> str:
    views, declared = _view_classes(), {}
    for name in [*catalogue.results(), *sorted(views.keys() - catalogue.results().keys())]:
        listing, options = catalogue.LISTINGS[name], views[name].class_traits(option=True)
        declared[name] = {
            "title": listing.title,
            "kind": listing.kind,
            "tab": listing.tab,
            "opensWithoutOutcome": listing.opens_without_outcome,
            "defaults": {key: option.default_value for key, option in options.items()},
        }
    tabs = f"export const TABS = {json.dumps(list(catalogue.Tab))};\n"
    return f"{tabs}export const VIEWS = {json.dumps(declared, indent=2)};\n"


def _view_modules() -> str:
    """Each view's file on the page, by the view's name."""
    files = {name: view.__module__.rpartition(".")[2] for name, view in _view_classes().items()}
    imports = [
        f'import * as {name} from "../widgets/{file}.tsx";\n' for name, file in files.items()
    ]
    return f"{''.join(imports)}\nexport const VIEW_MODULES = {{ {', '.join(files)} }};\n"


def _charts(charts: Json) -> str:
    family = " | ".join(map(json.dumps, charts))
    specs = json.dumps(charts, ensure_ascii=False, separators=(",", ":"))
    return (
        f"export type Family = {family};\nexport const CHARTS: Record<Family, unknown> = {specs};\n"
    )
