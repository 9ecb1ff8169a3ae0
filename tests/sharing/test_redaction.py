"""No field of the state can carry a withheld name out, even one that does not exist yet."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fairwidgets as fw
from fairwidgets.core import schema
from fairwidgets.core.counts.withholding import withheld_labels, withhold
from fairwidgets.core.formula import CELLS
from fairwidgets.core.state import portable
from fairwidgets.core.state.changes import initial_state
from fairwidgets.core.state.group_kinds import LABELS, _OneGroup
from fairwidgets.core.state.kinds import Kept, Kind, Text
from fairwidgets.notes.redaction import redacted_state
from tests.samples.later_release import add_field


class AnyValue(Kind):
    shape = schema.nullable(schema.TEXT)

    def from_user(self, context, given):
        return given


class Group(_OneGroup):
    """A group, by default the largest. Its author forgot about redaction."""

    shape = LABELS

    def default(self, context):
        return context.grouping.by_size[0]

    def from_user(self, context, given):
        return context.grouping.find(given)


class GroupThatMayStay(Group):
    def redacted(self, remaining, portable):
        return Kept(portable) if remaining.has_group(portable) else None


@pytest.mark.parametrize(
    ("kind", "default"), [(AnyValue(), None), (Text(), ""), (Group(), ["north"])]
)
def test_a_new_field_that_says_nothing_is_reset(build, monkeypatch, tmp_path, kind, default):
    add_field(monkeypatch, "rival", kind)
    audit = build(group=["team", "shift"], group_by="team")
    audit.update(rival="Zanzibar")
    audit.annotate("A note keeps the state too.")
    assert audit.save(tmp_path / "whole.json").read_text().count('"rival"') >= 2

    with pytest.warns(fw.DataWarning, match="withholds what the rival named"):
        text = audit.save(tmp_path / "shared.json", min_group_size=20).read_text()
    assert "Zanzibar" not in text
    shared = json.loads(text)
    (note,) = shared["notes"]
    assert shared["state"]["rival"] == note["state"]["rival"] == default
    # The note was written under another setting, so no figures are put under its words.
    assert note["figures"]["groups"] == []


@pytest.mark.parametrize(("kind", "group"), [(Group(), "north"), (GroupThatMayStay(), "south")])
def test_a_new_field_stays_if_it_is_the_default_or_says_that_it_may(
    build, monkeypatch, tmp_path, kind, group
):
    add_field(monkeypatch, "rival", kind)
    audit = build()
    audit.update(rival=group)
    audit.annotate("Nothing to hide.")
    shared = json.loads(audit.save(tmp_path / "shared.json", min_group_size=20).read_text())
    assert shared["state"]["rival"] == [group]
    assert len(shared["notes"][0]["figures"]["groups"]) == 3


@pytest.fixture(scope="module")
def whole(people):
    columns = {"score": "points", "outcome": "event", "covariates": "site"}
    return fw.Audit(people, group=["team", "shift"], **columns)._comparison.study


@st.composite
def states(draw, study):
    """A portable state that names groups and strata, large and small, wherever one can."""

    def some(values, least=0):
        return draw(st.lists(st.sampled_from(values), min_size=least, unique_by=str))

    group_by = some(["team", "shift"], least=1)
    grouping = study.grouping(tuple(group_by))
    groups = [grouping.labels(codes) for codes in grouping.by_size]
    chosen = some(groups) or None
    reference = draw(st.sampled_from(chosen or groups))
    others = [group for group in chosen or groups if group != reference]
    cells = [[group, cell] for group in chosen or groups for cell in CELLS]
    sites = study.covariate("site").labels
    kept_sites = some(sites)

    defaults = portable.encode(study, initial_state(study))
    by_site = {"by": "site", "ranges": [[site, 0, 9] for site in sites]}
    return defaults | {
        "group_by": group_by,
        "groups": chosen,
        "reference": reference,
        "focus": draw(st.sampled_from([None, *others])),
        "group_cutoffs": [["points", group, 3] for group in some(groups)],
        "where": [["site", kept_sites]] if kept_sites else [],
        "policy": defaults["policy"] | draw(st.sampled_from([{}, by_site])),
        "selection": draw(st.sampled_from([None, *cells])),
        "tolerance": draw(st.sampled_from([0.8, 0.9])),
        "tab": draw(st.sampled_from(["", "Strata"])),
    }


@settings(max_examples=150)
@given(data=st.data(), least=st.sampled_from([1, 5, 20, 100, 160]))
def test_any_state_is_left_usable_and_with_no_withheld_name(whole, data, least):
    state = data.draw(states(whole))
    study, _ = withhold(whole, least)
    redacted, replaced = redacted_state(study, state)

    text = json.dumps(redacted)
    assert [label for label in withheld_labels(study) if f'"{label}"' in text] == []
    portable.decode(study, redacted, {})  # Raises if a field names a group that has gone.
    assert redacted_state(study, redacted) == (redacted, [])
    assert ("reference" in replaced) == (redacted["reference"] != state["reference"])
    assert ("filter" in replaced) == (len(redacted["where"]) < len(state["where"]))
    for name in ("model", "cutoffs", "group_by", "metric", "tolerance", "confidence", "tab"):
        assert redacted[name] == state[name]
    if least == 1:
        assert redacted == state


def test_a_state_on_another_group_column_is_reset_whole(whole):
    defaults = portable.encode(whole, initial_state(whole))
    state = defaults | {"group_by": ["religion"], "reference": ["Jain"], "tolerance": 0.9}
    assert redacted_state(whole, state) == (defaults, ["grouping"])
