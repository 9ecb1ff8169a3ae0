"""A note keeps all that was on screen, and says so wherever it goes."""

import json

import pytest

import fairwidgets as fw


def test_choices_come_back_to_open_views_and_to_those_made_later(build, path):
    audit = build(notes=path, covariates=["site", "shift"])
    fw.LabelBias(audit, hidden={"north": 0.3})
    audit.annotate("By shift.", view=fw.Strata(audit, by="shift"))
    audit.close()

    later = build(notes=path, covariates=["site", "shift"])
    bias = fw.LabelBias(later)
    later.restore(0)
    assert (dict(bias.hidden), fw.Strata(later).by) == ({"north": 0.3}, "shift")
    assert fw.Strata(later, by="site").by == "site"
    later.close()


def test_a_choice_that_no_longer_fits_is_left_out(build, path):
    audit = build(notes=path, covariates=["site", "shift"])
    audit.annotate("By shift.", view=fw.Strata(audit, by="shift", delta=True))
    later = build(notes=path)
    strata = fw.Strata(later)
    later.restore(0)
    assert (strata.by, strata.delta) == (None, True)
    audit.close()
    later.close()


@pytest.mark.parametrize("is_older", [False, True])
def test_another_inclusive_is_a_change(build, path, is_older):
    build(notes=path, score="points", cutoff=5).annotate("Above five.")
    if is_older:
        document = json.loads(path.read_text())
        del document["notes"][0]["inclusive"]
        path.write_text(json.dumps(document))
    same, other = (build(notes=path, score="points", inclusive=each) for each in (False, True))
    assert [same.notes[0].data_changed, other.notes[0].data_changed] == [False, True]
    assert "has changed sides" in other.notes.to_markdown()


def test_markdown_states_the_filter_reference_and_policy(build):
    audit = build(where={"site": ["farm"]}, cutoff=0.5, policy=fw.MinMax(0, 24, unit="months"))
    audit.annotate("Farms.")
    assert (
        "Flagged when risk > 0.5. Only where site is farm. Reference: north. "
        "Policy: all or nothing (MinMax), 0 to 24 months."
    ) in audit.notes.to_markdown()


def test_saving_over_a_saved_audit_keeps_the_notes_that_only_it_has(build, tmp_path):
    first, second, saved = build(), build(), tmp_path / "audit.json"
    for text in ("Kept.", "Deleted."):
        first.annotate(text)
    first.save(saved)
    first.notes.delete(1)
    first.save(saved)
    second.annotate("New.")
    assert [note.text for note in fw.load(second.save(saved)).notes] == ["New.", "Kept."]


def test_a_reports_arguments_are_checked_before_anything_is_written(build, tmp_path):
    audit, page = build(outcome=None), tmp_path / "report.html"
    refused = {
        "Did you mean 'Strata'": {"sections": ["strata"]},
        "needs to know what happened": {"sections": "LabelBias"},
        "title must be text": {"title": 3},
    }
    for message, options in refused.items():
        with pytest.raises(fw.InputError, match=message):
            audit.to_html(page, **options)
    assert not page.exists()
