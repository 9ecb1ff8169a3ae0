"""The front end's files import each other in one direction, as import-linter holds Python's to."""

import graphlib
import json
import subprocess

import pytest

from tests.fixtures.deno import DENO, ENVIRONMENT, JS


def imports_by_file():
    """Each file that the bundle is made from, and all that it imports, types included."""
    command = [DENO, "info", "--json", "--frozen-lockfile", "src/hosts/main.ts"]
    graph = json.loads(subprocess.check_output(command, cwd=JS, env=ENVIRONMENT))

    def name_of(entry):
        return entry["specifier"].removeprefix(f"{JS.as_uri()}/")

    return {
        name_of(module): {
            name_of(dependency.get("code") or dependency["type"])
            for dependency in module.get("dependencies", [])
        }
        for module in graph["modules"]
    }


def test_no_import_leads_back_to_its_own_file():
    imports = imports_by_file()
    assert "src/components/frame/panel.tsx" in imports["src/widgets/roc_curves.tsx"]
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as error:
        _, circle = error.args
        pytest.fail("A circle of imports: " + " imports ".join(reversed(circle)))
