from datetime import UTC, datetime
from html.parser import HTMLParser
from types import SimpleNamespace

import pandas as pd
import pytest
from markdown_it import MarkdownIt
from sklearn.metrics import confusion_matrix

import fairwidgets as fw
from fairwidgets.notes import entries
from fairwidgets.wire import catalogue


def texts(audit):
    return [note.text for note in audit.notes]


def test_a_note_keeps_the_figures_as_they_stood(build, people):
    audit = build(cutoff=0.4, reference="south", policy=fw.MinMax(0, 10))
    before = datetime.now(UTC).replace(microsecond=0)
    audit.annotate("Look.", author="QA")
    audit.cutoff = 0.9
    (note,) = audit.notes
    north, south = (people[people.team == team] for team in ("north", "south"))
    tn, fp, fn, tp = confusion_matrix(north.event, north.risk > 0.4).ravel()
    delta = 10 * (fp / (fp + tn) - (south.risk[~south.event] > 0.4).mean())
    assert note.figures.loc["north"].tolist()[:5] == pytest.approx([tp, fp, fn, tn, delta])
    assert (note.author, note.rule) == ("QA", "Flagged when risk > 0.4")
    assert before <= note.time <= datetime.now(UTC)


def test_figures_without_an_outcome_are_selections(build, people):
    figures = build(outcome=None).annotate("Look.").figures
    flagged = (people.risk[people.team == "east"] > 0.5).sum()
    assert figures.loc["east"].to_dict() == {"n": 120, "flagged": flagged}


def test_figures_of_crossed_groups_are_keyed_like_the_confusion_table(build):
    audit = build(group=["team", "shift"])
    key = ("north", "day")
    assert audit.annotate("Look.").figures.loc[key, "fp"] == audit.confusion().loc[key, "fp"]


def test_restore_brings_back_every_setting_in_a_new_session(build, path):
    def session():
        return build(score=["risk", "points"], group=["team", "shift"], notes=path)

    settings = {
        "model": "points",
        "cutoff": 6.0,
        "group_by": "team",
        "groups": ["south", "north", "east"],
        "reference": "east",
        "focus": "south",
        "group_cutoffs": {"north": 3.0},
        "where": {"site": ["farm"]},
        "metric": "ppv",
        "policy": fw.Interpolation(1, 9, unit="days"),
        "tolerance": 0.9,
        "confidence": 0.99,
    }
    first = session()
    first.update(**settings)
    first.annotate("Here.")
    second = session()
    second.restore(second.notes[0])
    assert {name: getattr(second, name) for name in settings} == settings


def test_restore_refuses_another_function_of_the_same_name(build):
    audit = build(policy=lambda score: score)
    note = audit.annotate("Linear.")
    audit.update(policy=lambda score: 50 * score**2, cutoff=0.7)
    with pytest.raises(fw.InputError, match="another function"):
        audit.restore(note)
    assert audit.cutoff == 0.7
    audit.policy = lambda score: score
    audit.restore(note)
    assert audit.cutoff == 0.5


def test_edit_move_delete_and_undo_reach_the_file_and_the_listeners(build, path):
    audit, calls = build(notes=path), []
    audit._coordinator.listen("notes", lambda: calls.append(texts(build(notes=path))))
    a, b, c = (audit.annotate(text) for text in "abc")
    audit.notes.edit(b, "B")
    audit.notes.move(a, -1)
    entry = audit._coordinator.notes.entries()[1]
    audit.notes.delete(c)
    for _ in range(2):
        audit._coordinator.notes.apply({"op": "add", "note": entry, "index": 1})
    assert ["".join(call) for call in calls[2:]] == ["abc", "aBc", "Bca", "Ba", "Bca", "Bca"]


def test_only_other_data_counts_as_changed(build, people, path):
    build(notes=path).annotate("Look.")
    assert not build(people.sample(frac=1, random_state=1), notes=path).notes[0].data_changed
    assert not build(notes=path, min_group_size=20).notes[0].data_changed
    changed = build(people.iloc[1:], notes=path)
    assert changed.notes[0].data_changed
    assert "data has changed" in changed.notes.to_markdown()


@pytest.mark.parametrize(
    ("pin", "anchor"),
    [
        ({"group": "east", "cell": "fp"}, ("ConfusionTables", ["east"], "fp")),
        ({"metric": "ppv"}, ("Disparities", None, "ppv")),
        ({"view": "Calibration"}, ("Calibration", None, None)),
    ],
)
def test_anchors(build, pin, anchor):
    audit = build()
    audit.annotate("Look.", **pin)
    assert tuple(audit._coordinator.notes.entries()[0]["anchor"].values()) == anchor


@pytest.mark.parametrize("view", ["People", fw.People, *catalogue.results()])
def test_every_view_that_offers_a_pin_takes_one_from_python(build, view):
    audit = build()
    audit.annotate("Look.", view=view)
    assert audit._coordinator.notes.entries()[0]["anchor"]["view"] == getattr(
        view, "__name__", view
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"text": " "}, "needs some text"),
        ({"text": 3}, "needs some text"),
        ({"author": 3}, "author must be text"),
        ({"cell": "fp"}, "group="),
        ({"cell": "xx", "group": "east"}, "no cell"),
        ({"cell": "fp", "metric": "fpr"}, "not both"),
        ({"group": "eats"}, "Did you mean 'east'"),
        ({"view": "Calibraton"}, "Did you mean 'Calibration'"),
    ],
)
def test_a_bad_note_is_refused(build, arguments, message):
    audit = build()
    with pytest.raises(fw.InputError, match=message):
        audit.annotate(**({"text": "Look."} | arguments))
    assert audit.notes == []


@pytest.mark.parametrize(
    "op",
    [
        None,
        {"op": "burn"},
        {"op": "add", "note": {"id": "x", "text": "no state"}},
        {"op": "edit", "id": "absent", "text": "x"},
        {"op": "edit", "text": ""},
        {"op": "move", "index": "top"},
    ],
)
def test_a_bad_change_from_a_page_changes_nothing(build, op):
    audit = build()
    audit.annotate("Look.")
    before = audit._coordinator.notes.entries()
    with pytest.raises(fw.InputError):
        audit._coordinator.notes.apply(op and {"id": before[0]["id"]} | op)
    assert audit._coordinator.notes.entries() == before


class Page(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(MarkdownIt().enable(["table", "strikethrough"]).render(markdown))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "![x](y) [a](b) <b@c.d>",
        "# *a* _b_ `c` ~~d~~ | e &amp; \\",
        *("- item", "1. item", "> quote", "---", "===", "```", "[a]: b"),
    ],
)
def test_markdown_keeps_users_text_as_text(text, monkeypatch):
    moment = datetime.now(UTC)  # Both exports show the time, and the minute may turn between them.
    monkeypatch.setattr(entries, "datetime", SimpleNamespace(now=lambda _: moment))

    def exported(words):
        data = pd.DataFrame({words: [0.2, 0.8], "y": [0, 1], "g": [words, "other"]})
        audit = fw.Audit(data, score=words, outcome="y", group="g", reference=words)
        audit.annotate(f"{words}\n{words}\n\n    {words}", author=words, group=words)
        return Page(audit.notes.to_markdown())

    page, plain = exported(text), exported("AAA")
    assert page.tags == plain.tags
    assert page.text == plain.text.replace("AAA", text)
