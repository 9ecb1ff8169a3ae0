"""The tables of state fields and of arguments are the one source of each."""

import inspect
import json
from dataclasses import fields

import pytest

import fairwidgets as fw
from fairwidgets.core.state.fields import FIELDS, TRAITS
from fairwidgets.ingest.arguments import Arguments
from tests.samples.cases import CROSSED, audit_of

OPTIONAL = [name for name in FIELDS if name != "cutoffs"]


def test_the_signature_is_the_table_of_arguments():
    parameters = inspect.signature(fw.Audit.__init__).parameters.values()
    keywords = {each.name: each.default for each in parameters if each.kind == each.KEYWORD_ONLY}
    assert keywords == {each.name: each.default for each in fields(Arguments)}


def test_the_hints_for_editors_name_real_traits():
    assert fw.Audit.__annotations__.keys() <= TRAITS.keys()


@pytest.mark.parametrize("name", OPTIONAL)
def test_a_file_that_lacks_a_field_gets_the_default(tmp_path, name):
    audit = audit_of("decile", **CROSSED, cutoff=3)
    audit.annotate("Old.")
    path = audit.save(tmp_path / "audit.json")
    whole, document = json.loads(path.read_text()), json.loads(path.read_text())
    del document["state"][name]
    if name != "focus":  # A note has the focus that was shown, which is not the default.
        del document["notes"][0]["state"][name]
    path.write_text(json.dumps(document))

    loaded = fw.load(path)
    loaded.restore(0)
    assert loaded.notes.to_markdown() == audit.notes.to_markdown()
    assert json.loads(loaded.save(path).read_text()) == whole


def test_the_default_reference_is_of_the_files_own_grouping(tmp_path):
    audit = audit_of("decile", **CROSSED, group_by="g", groups=["b", "c"], reference="c")
    audit.annotate("Old.")
    path = audit.save(tmp_path / "audit.json")
    document = json.loads(path.read_text())
    del document["state"]["reference"], document["notes"][0]["state"]["reference"]
    path.write_text(json.dumps(document))
    loaded = fw.load(path)
    assert loaded.reference == "b"
    assert "Reference: b." in loaded.notes.to_markdown()


def test_no_error_shows_an_internal_name(audit):
    methods = [name for name, member in vars(fw.Audit).items() if inspect.isfunction(member)]
    public = [name for name in methods if not name.startswith("_")]
    assert {"to_html", "metrics", "rows", "update"} < set(public)
    for name in public:
        with pytest.raises(TypeError, match=rf"^Audit\.{name}\(\)"):
            getattr(audit, name)(*range(9))
