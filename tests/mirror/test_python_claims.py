"""The page ranks Python's own claims with the rest, as Python does."""

import pytest

import fairwidgets as fw
from fairwidgets.text.findings import PYTHON_LEFT_OUT
from fairwidgets.wire import messages
from tests.samples.amounts import audit_with_amounts
from tests.samples.cases import sent_to_page

pytestmark = [
    pytest.mark.xdist_group("mirror"),
    pytest.mark.filterwarnings("ignore::fairwidgets.DataWarning"),
]


@pytest.mark.parametrize("seed", range(12))
def test_findings_notes_and_code_are_the_same(ask_deno, seed):
    audit = audit_with_amounts(seed)
    audit.annotate("Seen.")
    sent = sent_to_page(audit)
    page = ask_deno(audit=sent)
    assert page["findings"] == audit.findings()[["kind", "verdict", "sentence"]].to_dict("records")
    assert ask_deno(audit=sent, markdown=True) == audit.notes.to_markdown()
    for own, group in zip(
        page["note"]["groups"], sent["notes"]["entries"][0]["figures"]["groups"], strict=True
    ):
        assert own["counts"] == pytest.approx(group["counts"])
    copy = audit.copy(where={}, tolerance=0.5)
    exec(page["code"], {"fw": fw, "audit": copy})
    assert (copy.where, copy.tolerance) == (audit.where, audit.tolerance)


@pytest.mark.parametrize("seed", [0, 1])
def test_a_page_that_lacks_them_says_so_and_calls_nothing_clear(ask_deno, seed):
    sent = messages.stored_audit(audit_with_amounts(seed)._coordinator, with_answers=False)
    found = ask_deno(audit=sent)["findings"]
    assert found[-1]["sentence"].startswith(PYTHON_LEFT_OUT.format(reason=""))
    assert not any("No gap stands out" in row["sentence"] for row in found)
