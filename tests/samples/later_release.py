"""Give the package a state field or a fact for a while, as a later release would."""

from dataclasses import fields, make_dataclass

from fairwidgets.core.counts import facts, study, withholding
from fairwidgets.core.state import changes
from fairwidgets.core.state import fields as table
from fairwidgets.sharing import saved


def add_field(monkeypatch, name, kind, **details):
    """As a new last row of `State` would. It is assigned with `audit.update`."""
    row = table._row(kind, "A later field.", **details)
    later = make_dataclass("State", [(name, object, row)], bases=(changes.State,), frozen=True)
    monkeypatch.setattr(changes, "State", later)
    monkeypatch.setitem(table.FIELDS, name, row.metadata["row"])
    monkeypatch.setitem(table.SETTINGS, name, name)


def add_fact(monkeypatch, name, shape, *, default, **details):
    """As a new `_fact` of `Facts` would. Returns the class of studies that can hold it."""
    fact = facts._fact(shape, facts.names_nobody, default=default, **details)
    later = make_dataclass(
        "Study",
        [(name, object, fact)],
        bases=(withholding.SharedStudy,),
        frozen=True,
        eq=False,
        kw_only=True,
    )
    monkeypatch.setattr(saved, "SharedStudy", later)
    monkeypatch.setattr(study.Study, name, default, raising=False)
    monkeypatch.setitem(facts.FACTS, name, fields(later)[-1])
    monkeypatch.setitem(facts.FACT_SHAPES, name, shape)
    return later
