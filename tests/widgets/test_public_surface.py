"""The public surface is a promise. public_surface.txt holds it; change that file on purpose."""

import inspect
import re
from pathlib import Path

import fairwidgets as fw

PINNED = Path(__file__).with_name("public_surface.txt")


def is_ours(thing):
    thing = getattr(thing, "fget", None) or getattr(thing, "func", thing)
    return str(getattr(thing, "__module__", "")).startswith("fairwidgets")


def public_things():
    """Each public name, and the members that we define on each public class."""
    for prefix, module in (("fw", fw), ("fw.parity", fw.parity), ("fw.datasets", fw.datasets)):
        for name in sorted(module.__all__):
            thing = getattr(module, name)
            yield f"{prefix}.{name}", thing
            members = inspect.getmembers_static(thing) if inspect.isclass(thing) else ()
            for member, value in members:
                if not member.startswith("_") and is_ours(value):
                    yield f"{prefix}.{name}.{member}", value


def line(name, thing):
    if inspect.isfunction(thing) or (inspect.isclass(thing) and is_ours(thing.__init__)):
        own = inspect.signature(thing.__init__ if inspect.isclass(thing) else thing)
        given = [p.replace(annotation=p.empty) for n, p in own.parameters.items() if n != "self"]
        return f"{name}{inspect.Signature(given)}"
    is_option = getattr(thing, "metadata", {}).get("option")
    return f"{name} = {thing.default_value!r}" if is_option else name


def surface():
    return [line(name, thing) for name, thing in public_things()]


def test_the_surface_is_the_one_pinned():
    assert surface() == PINNED.read_text(encoding="utf-8").splitlines()


def test_every_public_name_has_a_docstring_with_an_example():
    documented = [
        (name, inspect.getdoc(thing) or "")
        for name, thing in public_things()
        if inspect.isclass(thing) or inspect.isfunction(thing) or isinstance(thing, property)
    ]
    assert len(documented) > 50
    assert [name for name, doc in documented if not re.search(r"\w.*>>> ", doc, re.DOTALL)] == []
