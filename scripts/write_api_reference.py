"""Write docs/api.md from the docstrings. A test checks that the page is current."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import fairwidgets as fw
from fairwidgets.sharing.note_list import NoteList

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
INTRO = """# API reference

Written from the docstrings by `make docs`. `help()` on any name adds an example that runs. Only the
names on this page, and the results that they return, are public.
"""


def entry(name: str, thing: Any) -> str:
    text = (inspect.getdoc(thing) or "").split("Examples\n---")[0].strip()
    summary, *sections = re.split(r"\n+\w+\n-{3,}\n", text)
    items = re.findall(r"^(\S.*)\n((?: {4}.*\n?)+)", "\n".join(sections), re.MULTILINE)
    listed = "\n".join(f"- `{term}`: {' '.join(meaning.split())}" for term, meaning in items)
    return "\n\n".join(filter(None, [f"### `{name}{arguments(thing)}`", summary, listed])) + "\n"


def arguments(thing: Any) -> str:
    if isinstance(thing, property) or (inspect.isclass(thing) and issubclass(thing, Exception)):
        return ""
    given = inspect.signature(thing.__init__ if inspect.isclass(thing) else thing).parameters
    bare = [p.replace(annotation=p.empty) for name, p in given.items() if name != "self"]
    return str(inspect.Signature(bare))


def members(prefix: str, cls: type, own_only: bool = False) -> Iterator[str]:
    ours = [base for base in cls.__mro__ if base.__module__.startswith("fairwidgets")]
    for base in [cls] if own_only else reversed(ours):
        for name, member in vars(base).items():
            is_documented = inspect.isfunction(member) or isinstance(member, property)
            if is_documented and not name.startswith("_") and not (own_only and name == "close"):
                yield entry(f"{prefix}.{name}", member)


def sections() -> Iterator[str]:
    yield INTRO
    yield "## The audit\n"
    yield entry("fw.Audit", fw.Audit)
    yield "### State\n\nEach is a validated trait, to assign, `observe` or `ipywidgets.link`.\n"
    traits = fw.Audit.class_traits().items()
    yield "| Trait | Meaning |\n|---|---|\n" + "".join(f"| `{n}` | {t.help} |\n" for n, t in traits)
    yield from members("audit", fw.Audit)
    yield from members("audit.notes", NoteList)

    public = {name: getattr(fw, name) for name in fw.__all__ if callable(getattr(fw, name))}
    views = {name: cls for name, cls in public.items() if ".widgets." in cls.__module__}
    yield "## Policies, files and errors\n"
    yield from (entry(f"fw.{n}", t) for n, t in public.items() if n not in (*views, "Audit"))
    yield "## Views\n"
    yield "Options are keywords and traits. Every view also takes `layout=` and has `close()`.\n"
    yield entry("view.chart", fw.Disparities.chart)
    for name, cls in views.items():
        yield entry(f"fw.{name}", cls)
        yield from members(name, cls, own_only=True)
    yield "## Data sets\n"
    yield from (entry(f"fw.datasets.{n}", getattr(fw.datasets, n)) for n in fw.datasets.__all__)
    yield "## The R package's functions\n"
    names = ", ".join(f"`{name}`" for name in fw.parity.__all__)
    yield f"`fw.parity` has {names}. [Other tools](other-tools.md) describes them.\n"


def page() -> str:
    return "\n".join(sections())


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
