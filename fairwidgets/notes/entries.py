"""What a note records besides its text: the state, the figures and the place it points at."""

import json
import math
import uuid
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import numpy as np

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.amount import FEWEST_SHOWN
from fairwidgets.core.counts.cells import UNKNOWN
from fairwidgets.core.counts.factor import WITHHELD
from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import InputError, one_of
from fairwidgets.core.formula import CELLS
from fairwidgets.core.results.amounts.gaps import amount_gaps
from fairwidgets.core.results.findings.shown import UNCHOSEN, as_shown
from fairwidgets.core.results.gaps.impact import deltas
from fairwidgets.core.schema import Json
from fairwidgets.core.state import portable
from fairwidgets.core.state.fields import State
from fairwidgets.core.tables import count_column
from fairwidgets.text import amount_words, setting

# Two values of Δ count as the same if they differ by no more than this, which is rounding.
RELATIVE_ROUNDING = 1e-6
ABSOLUTE_ROUNDING = 1e-9
POOL_LEFT_OUT = (
    "This note was written on a copy with small strata pooled, and its filter kept that pool. "
    "There is no such pool here, so the figures may differ from the note's."
)


def new_note(
    comparison: Comparison, text: str, author: str | None, anchor: Json | None, choices: Json
) -> Json:
    """A note on a comparison as it is shown, as a file stores it.

    Its state has the focus and the metric that its author saw, and no direction but a stated one.
    """
    if author is not None and not isinstance(author, str):
        raise InputError(f"author must be text, not {author!r}.")
    state = portable.encode(comparison.study, comparison.state)
    if "favorable" in comparison.filled_in:
        state["favorable"] = None
    return {
        "id": uuid.uuid4().hex,
        "text": checked_text(text),
        "author": author,
        "time": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "state": state,
        "unchosen": [name for name in comparison.filled_in if name in UNCHOSEN],
        "anchor": anchor,
        "figures": figures_of(comparison),
        **comparison.study.fingerprints,
        "inclusive": comparison.study.inclusive,
        "choices": json.loads(json.dumps(choices)),  # A copy, as a file would give it back.
    }


def has_same_rule(study: Study, note: Json) -> bool:
    """Whether a score at the cutoff is treated as it was when the note was written."""
    stated = note.get("inclusive")
    if stated is None:  # An older note says so only in the words of its rule.
        other_sign = ">" if study.inclusive else "≥"
        return f"when {note['state'].get('model')} {other_sign} " not in note["figures"]["rule"]
    return study.decided or bool(stated == study.inclusive)


def fingerprint_of(note: Json) -> str:
    """The one that covers the most people. An older note's covers those with a known outcome."""
    return str(note.get("full_fingerprint", note["fingerprint"]))


def is_current(study: Study, note: Json) -> bool:
    """Whether the note's state still gives the figures that it was written on."""
    return fingerprint_of(note) in study.fingerprints.values() and has_same_rule(study, note)


def state_to_restore(study: Study, note: Json) -> Json:
    """The note's state, open at the view that it is pinned to."""
    where = []
    for name, labels in note["state"]["where"]:
        left = [label for label in labels if not _is_absent_pool(study, name, label)]
        if left:
            where.append([name, left])
    state: Json = note["state"] | {"where": where}
    return state | {"tab": note["anchor"]["view"]} if note["anchor"] else state


def following_again(as_written: Comparison, unchosen: Sequence[str]) -> State:
    """A note's state, with what its author had not chosen left open again.

    If the findings now lead elsewhere it stays chosen, so that the note shows what its author saw.
    """
    study, written = as_written.study, as_written.state
    state = written
    for name, change in UNCHOSEN.items():
        if name in unchosen:
            state = portable.with_patch(study, state, change, functions={})
    if state is written:
        return written
    shown = as_shown(Comparison(study, state, rows=as_written.rows)).state
    return state if (shown.focus, shown.metric) == (written.focus, written.metric) else written


def filters_on_absent_pool(study: Study, note: Json) -> bool:
    """Whether it was written on a shared copy, under a filter that kept the pooled strata."""
    where = note["state"]["where"]
    return any(_is_absent_pool(study, name, label) for name, labels in where for label in labels)


def _is_absent_pool(study: Study, covariate: str, label: str) -> bool:
    return label == WITHHELD and not any(
        factor.name == covariate and label in factor.labels for factor in study.covariates
    )


def checked_text(text: object) -> str:
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"A note needs some text, not {text!r}.")
    return text


def figures_of(comparison: Comparison) -> Json:
    """What a note keeps of the results: the rule in words, and each group's cells, Δ and means."""
    study = comparison.study
    cells_by_group = count_column(_cells(comparison), comparison.has_fractions).T.tolist()
    deltas_by_group = np.full((len(comparison.groups), 2), np.nan)
    if study.knows_errors and not comparison.is_estimated:
        deltas_by_group = deltas(comparison)

    groups = []
    for position, codes in enumerate(comparison.groups):
        by_outcome = deltas_by_group[position].tolist()
        group: Json = {
            "group": comparison.grouping.labels(codes),
            "counts": cells_by_group[position],
            "delta": [delta if math.isfinite(delta) else None for delta in by_outcome],
        }
        if study.outcomes_unknown:
            held = comparison.counts.weight[position].held
            unknown = floats([held[name] for name in UNKNOWN])
            group["unknown"] = count_column(unknown, comparison.has_fractions).tolist()
        if comparison.is_withheld(position):
            group["withheld"] = True
        groups.append(group)
    figures: Json = {"rule": setting.rule(comparison), "groups": groups}
    return _with_means(comparison, figures) if study.amounts else figures


def _cells(comparison: Comparison) -> Floats:
    """With no decision, everyone is counted as not flagged."""
    if comparison.study.has_decision:
        return comparison.counts.weight.as_array()
    cells = np.zeros((len(CELLS), len(comparison.groups)))
    cells[CELLS.index("tn")] = comparison.totals.weight
    return cells


def _with_means(comparison: Comparison, figures: Json) -> Json:
    """Notes are shared, so they hold no more of an amount than a saved audit does."""
    by_name = {
        name: amount_gaps(comparison, name, least=FEWEST_SHOWN) for name in comparison.study.amounts
    }
    amounts = [
        {"name": name, "decimals": amount_words.digits_of(gaps).decimals}
        for name, gaps in by_name.items()
    ]
    by_group = floats([gaps.mean.value for gaps in by_name.values()]).T.tolist()
    groups = [
        group | {"means": [mean if math.isfinite(mean) else None for mean in means]}
        for group, means in zip(figures["groups"], by_group, strict=True)
    ]
    return figures | {"groups": groups, "amounts": amounts}


def lacks_means(study: Study, note: Json) -> bool:
    """Whether it was written on these amounts by a page, which does not hold them."""
    return bool(study.amounts) and "amounts" not in note["figures"] and is_current(study, note)


def means_kept(figures: Json, group: Json) -> dict[str, float]:
    """One group's mean of each amount, by name, as a note kept them."""
    names = [amount["name"] for amount in figures.get("amounts", ())]
    means = dict(zip(names, group.get("means", ()), strict=False))
    return {name: math.nan if means.get(name) is None else means[name] for name in names}


def anchor_of(
    comparison: Comparison, views: Sequence[str], view: Any, group: Any, cell: Any, metric: Any
) -> Json | None:
    """The place that a note points at. `views` are those that can show a marker."""
    if all(part is None for part in (view, group, cell, metric)):
        return None
    item = _anchor_item(comparison.study, group, cell, metric)
    labels = None if group is None else _anchor_group(comparison, group)
    if view is None and (not comparison.study.has_decision or _is_amount(comparison.study, metric)):
        view = "Amounts"
    elif view is None:
        view = "ConfusionTables" if metric is None else "Disparities"
    return {
        "view": one_of("view to pin a note to named", name_of_view(view), views),
        "group": labels,
        "item": item,
    }


def _anchor_item(study: Study, group: object, cell: object, metric: object) -> str | None:
    """The name of the cell or the metric that a note points at, if it points at either."""
    if cell is None and metric is None:
        return None
    if cell is None and _is_amount(study, metric):
        return str(metric)
    if cell is None:
        study.need_decision(f"The metric {metric!r}")
        return study.metric(metric).name
    if metric is not None:
        raise InputError("A note points at one thing. Give cell= or metric=, not both.")
    if group is None:
        raise InputError("Say whose cell the note points at, with group=.")
    name = one_of("cell", cell, CELLS)
    study.need_outcome(f"The cell {cell!r}")
    return name


def _is_amount(study: Study, name: object) -> bool:
    return name in list(study.amounts) and name not in study.metrics


def _anchor_group(comparison: Comparison, group: object) -> list[str]:
    codes = comparison.grouping.find(group)
    if codes not in comparison.groups:
        raise InputError(f"{group!r} is not among the groups compared. Add it to groups first.")
    return comparison.grouping.labels(codes)


def name_of_view(view: object) -> str:
    """From a view, its class or its name."""
    if isinstance(view, str):
        return view
    return str(getattr(view, "_declared_as", type(view).__name__))


def same_deltas(written: Json, now: Json) -> bool:
    """Whether two sets of figures, taken at one state, agree on every Δ that both have."""
    deltas_now = {tuple(entry["group"]): entry["delta"] for entry in now["groups"]}
    for entry in written["groups"]:
        group = tuple(entry["group"])
        if group in deltas_now and any(map(_disagree, entry["delta"], deltas_now[group])):
            return False
    return True


def _disagree(old: float | None, new: float | None) -> bool:
    if old is None or new is None:
        return False
    return not math.isclose(old, new, rel_tol=RELATIVE_ROUNDING, abs_tol=ABSOLUTE_ROUNDING)
