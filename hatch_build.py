"""Build the front end with Deno, so that installing needs no Node. Also runs as a script."""

import gzip
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).parent
STATIC = ROOT / "fairwidgets" / "static"


class FrontEndHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build()
        if version != "editable":  # `fairwidgets demo` copies them out of the installed package.
            for file in (ROOT / "notebooks").rglob("*"):
                name = file.relative_to(ROOT).as_posix()
                if file.suffix in (".ipynb", ".md") and "/." not in name:
                    build_data["force_include"][str(file)] = f"fairwidgets/{name}"


def build() -> None:
    """Always from the sources, so that a stale bundle can never ship."""
    sys.path.insert(0, str(ROOT))  # The steps import the package, which may not be installed yet.
    _write_python_sources()
    script = _bundle("src/hosts/main.ts")
    if b"</script" in script.lower() or b"<!--" in script:
        raise RuntimeError("The bundle holds markup that would end a report's script element.")
    files = {
        "bundle.js.gz": gzip.compress(script, mtime=0),
        "loader.js": _bundle("src/hosts/loader.ts"),
        "NOTICES.txt": _notices().encode(),
    }
    _write_static(files)


def _write_static(files: dict[str, bytes]) -> None:
    """Each file is replaced whole, since a running kernel may read it at any moment."""
    from fairwidgets.storage.disk import write_atomically

    STATIC.mkdir(exist_ok=True)
    for name, content in files.items():
        write_atomically(STATIC / name, content)


def _write_python_sources() -> None:
    """What Python defines and the front end uses, as TypeScript in js/src/python."""
    from fairwidgets.charts.with_parameters import vega_lite_specs
    from scripts import page_sources

    specs = json.dumps(vega_lite_specs()).encode()
    charts = _deno("run", "--quiet", "--frozen-lockfile", "build/compile_charts.ts", given=specs)
    page_sources.write(ROOT / "js" / "src" / "python", json.loads(charts))


def _deno(*arguments: str, given: bytes | None = None) -> bytes:
    path = os.pathsep.join([os.environ.get("PATH", ""), str(Path(sys.executable).parent)])
    deno = shutil.which("deno", path=path)
    if deno is None:
        raise RuntimeError("Deno was not found. Install it with `pip install deno`.")
    environment = {"DENO_NO_UPDATE_CHECK": "1", "DENO_TLS_CA_STORE": "mozilla,system", **os.environ}
    return subprocess.check_output(
        [deno, *arguments], cwd=ROOT / "js", env=environment, input=given
    )


def _bundle(entry: str) -> bytes:
    return _deno("bundle", "--quiet", "--frozen-lockfile", "--platform=browser", "--minify", entry)


def _notices() -> str:
    """The licence of every package that the bundle may draw on; equal texts stand once."""
    graph = json.loads(_deno("info", "--json", "src/hosts/main.ts"))
    packages = graph["npmPackages"]
    queue = [module["npmPackage"] for module in graph["modules"] if "npmPackage" in module]
    by_text: dict[str, set[str]] = {}
    for key in queue:
        package = packages[key]
        queue.extend(name for name in package["dependencies"] if name not in queue)
        folder = Path(package["localPath"])
        licence = min(folder.glob("[Ll][Ii][Cc][Ee][Nn]*"), default=None)
        manifest = json.loads((folder / "package.json").read_text("utf-8"))
        text = licence.read_text("utf-8") if licence else f"Licence: {manifest.get('license')}"
        by_text.setdefault(text.strip(), set()).add(f"{package['name']} {package['version']}")
    return "\n\n\n".join(f"{', '.join(sorted(names))}\n\n{text}" for text, names in by_text.items())


def main() -> None:
    """For `make bundle` and `make watch`: one line says how the build ended."""
    from filelock import FileLock  # Not among the few packages that pip's own build has.

    started = time.monotonic()
    try:
        # Another target may build while `make watch` does, and each rewrites js/src/python.
        with FileLock(ROOT / "build" / "front-end.lock"):
            build()
    except subprocess.CalledProcessError:  # Deno has printed the file, the line and the cause.
        sys.exit("The build failed, so the front end is as it was.")
    except KeyboardInterrupt:  # As when a second save makes `make watch` start again.
        sys.exit("The build was stopped.")
    print(f"Built the front end in {time.monotonic() - started:.1f} s.")


if __name__ == "__main__":
    main()
