"""A file says what a reader needs, and a release that lacks it refuses the file."""

import json
from dataclasses import fields

import pytest

import fairwidgets as fw
from fairwidgets.coordinator import Coordinator
from fairwidgets.core import schema
from fairwidgets.core.counts.study import Study
from fairwidgets.core.state.kinds import Number
from fairwidgets.sharing.saved import save
from fairwidgets.storage import abilities
from tests.samples.later_release import add_fact, add_field

HORIZON = Number(12, least=1, most=60)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "audit.json"


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def heading(path):
    return read(path)["version"], read(path)["requires"]


def opens_in_0_2_0(path):
    """That release's rule. It looks at the version and the clusters, and never at `requires`."""
    document = read(path)
    if document["format"] == "fairwidgets-notes":
        return document["version"] == 1
    return document["version"] == (1 if document.get("cluster") is None else 2)


def save_with_facts(audit, later_study, file, **facts):
    study, state = audit._comparison.study, audit._comparison.state
    same = {each.name: getattr(study, each.name) for each in fields(Study) if each.init}
    save(Coordinator(later_study(**same, **facts), state), file, None)


def test_files_that_need_nothing_new_open_in_0_2_0(build, path, file):
    audit = build(notes=path, weight="w", favorable=True, tolerance=0.9, where={"site": ["town"]})
    audit.annotate("Plain.")
    audit.save(file, min_group_size=20)
    assert heading(file) == heading(path) == (1, [])
    assert opens_in_0_2_0(file)
    assert opens_in_0_2_0(path)


def test_clusters_are_required_and_still_version_2(build, people, path, file):
    large = people[people.team.isin(["north", "south"])].assign(home=lambda rows: rows.index // 2)
    audit = build(large, cluster="home", notes=path)
    audit.annotate("A note holds no clusters.")
    audit.save(file)
    assert heading(file) == (2, ["clusters"])
    assert opens_in_0_2_0(file)
    assert heading(path) == (1, [])


def test_another_ability_is_one_line(build, people, monkeypatch, file):
    data = people[people.team.isin(["north", "south"])].assign(home=lambda rows: rows.index // 2)
    with monkeypatch.context() as later:
        later.setitem(abilities.OTHER_ABILITIES, "weights", lambda study: study.weighted)
        assert heading(build(data).save(file)) == (1, [])
        audit = build(data, weight="w", cluster="home")
        assert heading(audit.save(file)) == (3, ["clusters", "weights"])
        assert fw.load(file).metrics()["fpr"].tolist() == pytest.approx(audit.metrics()["fpr"])
    assert not opens_in_0_2_0(file)
    with pytest.raises(fw.InputError, match="requires 'weights', which this fairwidgets lacks"):
        fw.load(file)


def test_a_new_fact_requires_itself_unless_it_is_the_default(build, monkeypatch, file):
    audit = build()
    with monkeypatch.context() as later:
        later_study = add_fact(later, "rounds", schema.many(schema.TEXT), default=())
        audit.save(file)
        fw.load(file).save(file)  # The default has now been through JSON, and is a list.
        assert heading(file) == (1, [])

        save_with_facts(audit, later_study, file, rounds=["screen", "offer"])
        assert heading(file) == (3, ["rounds"])
        assert fw.load(file)._comparison.study.rounds == ["screen", "offer"]
    assert not opens_in_0_2_0(file)

    before = file.read_bytes()
    for attempt in (fw.load, audit.save):
        with pytest.raises(fw.InputError, match=r"requires 'rounds'.*left as it is"):
            attempt(file)
    assert file.read_bytes() == before


def test_what_is_declared_ignorable_is_not_required(build, monkeypatch, path, file):
    with monkeypatch.context() as later:
        later_study = add_fact(later, "caption", schema.TEXT, default="", ignorable=True)
        add_field(later, "zoom", HORIZON, ignorable=True)
        audit = build(notes=path)
        audit.update(zoom=2)
        audit.annotate("Closer.")
        save_with_facts(audit, later_study, file, caption="Loans")
    assert (read(file)["caption"], read(file)["state"]["zoom"]) == ("Loans", 2)
    assert heading(file) == heading(path) == (1, [])
    assert len(fw.load(file, notes=path).notes) == 1


def test_a_new_field_is_required_while_the_state_or_a_note_uses_it(build, monkeypatch, path, file):
    add_field(monkeypatch, "horizon", HORIZON)
    audit = build(notes=path)
    audit.annotate("At the default.")
    assert heading(audit.save(file)) == heading(path) == (1, [])

    audit.update(horizon=24)
    assert heading(audit.save(file)) == (3, ["horizon"])
    assert heading(path) == (1, [])

    note = audit.annotate("Two years on.")
    audit.update(horizon=12)
    assert heading(audit.save(file)) == (3, ["horizon"])
    assert heading(path) == (2, ["horizon"])
    assert not opens_in_0_2_0(file)
    assert not opens_in_0_2_0(path)
    assert len(fw.load(file).notes) == len(build(notes=path).notes) == 2

    audit.notes.delete(note)
    assert heading(audit.save(file)) == heading(path) == (1, [])


def test_notes_that_need_more_are_refused_and_left_alone(build, monkeypatch, path):
    already_open = build(notes=path)
    with monkeypatch.context() as later:
        add_field(later, "horizon", HORIZON)
        audit = build(notes=path)
        audit.update(horizon=24)
        audit.annotate("Two years on.")
    before = path.read_bytes()
    for attempt in (
        lambda: build(notes=path),
        lambda: build().notes.merge(path),
        lambda: already_open.annotate("Mine."),
    ):
        with pytest.raises(fw.InputError, match=r"requires 'horizon'.*left as it is"):
            attempt()
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"requires": ["tides", "clusters", "weather"]}, "requires 'tides', 'weather', which"),
        ({"requires": "clusters"}, "must be a list of names"),
        ({"requires": [["clusters"]]}, "must be a list of names"),
        ({"requires": None}, "must be a list of names"),
        ({"version": 3}, "does not say what it requires"),
        ({"version": 4}, "newer than this fairwidgets reads"),
    ],
)
def test_a_heading_that_cannot_be_met_is_refused(build, file, fault, message):
    build().save(file)
    file.write_text(json.dumps(read(file) | fault))
    with pytest.raises(fw.InputError, match=message):
        fw.load(file)
