"""Build the manual as a site that works offline: `make site`. A broken link fails the build."""

import re
import shutil
import sys
import tempfile
from pathlib import Path

from sphinx.cmd.build import build_main

from fairwidgets.sharing.report import SHARED_SCRIPT, shared_script
from scripts.manual import pages
from scripts.manual.pictured import ROOT

NOTEBOOKS = {
    "Example notebooks": ["notebooks/quickstart", "notebooks/*"],
    "The course": ["notebooks/course/*"],
}


def navigation() -> str:
    """The sidebar follows the README's tables of pages. A page in none of them fails the build."""
    _, _, tables = (ROOT / "README.md").read_text("utf-8").partition("\n## Documentation\n")
    parts = {}
    for table in tables.split("\n### ")[1:]:
        caption = table.splitlines()[0]
        parts[caption] = re.findall(r"\]\(([\w/-]+)\.md\)", table)
    lists = []
    for caption, names in (parts | NOTEBOOKS).items():
        lines = ["```{toctree}", f":caption: {caption}", ":hidden:", ":glob:", *names, "```"]
        lists.append("\n".join(lines))
    return "\n".join(lists)


def write_sources(folder: Path) -> None:
    """Each page lies where it does in the repository, so that the same links serve both."""
    written = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("notebooks/course/*.md")]
    notebooks = [*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("notebooks/course/*.ipynb")]
    texts = {path: pages.of_markdown(path) for path in written}
    texts |= {path.with_suffix(".md"): pages.of_notebook(path) for path in notebooks}
    texts[ROOT / "index.md"] = f"{texts.pop(ROOT / 'README.md')}\n\n{navigation()}"
    for path, text in texts.items():
        source = folder / path.relative_to(ROOT)
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_text(text.replace(".ipynb)", ".md)"), "utf-8")
    shutil.copy(ROOT / "LICENSE", folder / "LICENSE")


def run_sphinx(sources: Path, site: Path) -> None:
    options = ["--quiet", "--fail-on-warning", "--conf-dir", str(Path(__file__).parent)]
    if build_main([*options, "--doctree-dir", str(sources / ".cache"), str(sources), str(site)]):
        sys.exit("The site has the faults above.")


def build(site: Path) -> None:
    with tempfile.TemporaryDirectory() as sources:
        write_sources(Path(sources))
        run_sphinx(Path(sources), site)
    (site / "_static" / SHARED_SCRIPT).write_text(shared_script(), "utf-8")
    print(f"Open {site / 'index.html'}")


if __name__ == "__main__":
    build(Path(sys.argv[1]).resolve())
