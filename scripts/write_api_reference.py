"""Write docs/api.md from the docstrings. A test checks that the page is current."""

import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import fairwidgets as fw
from fairwidgets.audit.equalization import Equalization
from fairwidgets.audit.gate.check import Check
from fairwidgets.notes.note import Note
from fairwidgets.sharing.note_list import NoteList
from fairwidgets.widgets.exercise import Attempt

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
INTRO = """# API reference

Written from the docstrings by `make api`. `help()` on any name adds an example that runs. Only the
names on this page, and the results that they return, are public. The [guide](guide.md) explains
the words.
"""
# Described here, and not again under each method that takes them.
SHARED = {
    "by": "Repeat the result within each level of this column: a covariate, a group column, the "
    "period or, while the audit holds its rows, any column.",
    "metrics": "One [name](methods.md#decisions-and-rates), or a list of them.",
    "cost_ratio": "The cost of a false positive, where a false negative costs 1.",
    "min_group_size": "As for `Audit`, but for this file alone.",
    "note": "A note, or its position in `audit.notes`.",
}
RETURNED = {
    Check: "audit.check()",
    Equalization: "audit.equalize()",
    Note: "audit.annotate()",
    Attempt: "Exercise.check()",
    fw.parity.ParityResult: "fw.parity",
}


def entry(name: str, thing: Any) -> str:
    heading = f"### `{name}{arguments(thing)}`"
    return f"{heading}\n\n{described(thing, shares=name.startswith('audit.'))}\n"


def described(thing: Any, shares: bool = False) -> str:
    text = (inspect.getdoc(thing) or "").split("Examples\n---")[0].strip()
    summary, *sections = re.split(r"\n+\w+\n-{3,}\n", text)
    items = re.findall(r"^(\S.*)\n((?: {4}.*\n?)+)", "\n".join(sections), re.MULTILINE)
    listed = "\n".join(
        f"- `{term}`: {' '.join(meaning.split())}"
        for term, meaning in items
        if not (shares and term in SHARED)
    )
    return "\n\n".join(filter(None, [summary, listed]))


def arguments(thing: Any) -> str:
    is_property = isinstance(thing, property | cached_property)
    if is_property or (inspect.isclass(thing) and issubclass(thing, Exception)):
        return ""
    given = inspect.signature(thing.__init__ if inspect.isclass(thing) else thing).parameters
    bare = [p.replace(annotation=p.empty) for name, p in given.items() if name != "self"]
    return str(inspect.Signature(bare))


def members(prefix: str, cls: type, own_only: bool = False) -> Iterator[str]:
    ours = [base for base in cls.__mro__ if base.__module__.startswith("fairwidgets")]
    for base in [cls] if own_only else reversed(ours):
        for name, member in vars(base).items():
            is_ours = inspect.isfunction(member) or isinstance(member, property | cached_property)
            if is_ours and member.__doc__ and not name.startswith("_"):
                yield entry(f"{prefix}.{name}", member)


def sections() -> Iterator[str]:
    yield INTRO
    yield "## The audit\n"
    yield entry("fw.Audit", fw.Audit)
    yield (
        "### State\n\nEach is a validated trait, to assign, `observe` or `ipywidgets.link`. "
        "`selection` is read-only.\n"
    )
    traits = fw.Audit.class_traits().items()
    yield "| Trait | Meaning |\n|---|---|\n" + "".join(f"| `{n}` | {t.help} |\n" for n, t in traits)
    yield "### Arguments that several methods take\n"
    yield "".join(f"- `{name}`: {meaning}\n" for name, meaning in SHARED.items())
    yield from members("audit", fw.Audit)
    yield "## The notes\n"
    yield from members("audit.notes", NoteList)
    yield "## Returned objects\n\nAny other result is a pandas table or a plain value.\n"
    for cls, source in RETURNED.items():
        yield f"### {cls.__name__}\n\nFrom `{source}`. {described(cls)}\n"
        if cls is not fw.parity.ParityResult:  # Its docstring lists them all.
            yield from members(cls.__name__, cls)

    public = {name: getattr(fw, name) for name in fw.__all__ if callable(getattr(fw, name))}
    views = {name: cls for name, cls in public.items() if hasattr(cls, "_listing")}
    yield "## Other functions and classes\n"
    for name, thing in public.items():
        if name not in (*views, "Audit"):
            yield entry(f"fw.{name}", thing)
    yield from members("Assignment", fw.Assignment)
    yield "## Views\n"
    yield "Options are keywords and traits. Every view also takes `layout=` and has `close()`.\n"
    yield entry("view.chart", fw.Disparities.chart)
    for name, cls in views.items():
        yield entry(f"fw.{name}", cls)
        yield from members(name, cls, own_only=True)
    yield "## Data sets\n"
    yield from (entry(f"fw.datasets.{n}", getattr(fw.datasets, n)) for n in fw.datasets.__all__)
    yield "## The R package's functions\n"
    names = ", ".join(f"`{name}`" for name in fw.parity.__all__ if name.islower())
    yield f"`fw.parity` has {names}. [Other tools](other-tools.md) says what each compares.\n"
    yield "They take the arguments of this one. `roc_parity` has no `preds`, and another order.\n"
    yield entry("fw.parity.fpr_parity", fw.parity.fpr_parity)


def page() -> str:
    return "\n".join(sections())


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
