"""The manual matches the product."""

import inspect
import re
from pathlib import Path

import pytest

import fairwidgets as fw
from scripts import write_api_reference

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md"), *(ROOT / "notebooks").rglob("*.md")]
REFERENCE = write_api_reference.page()


def test_the_api_reference_is_current():
    assert write_api_reference.PAGE.read_text("utf-8") == REFERENCE, "make api"


def test_the_reference_describes_every_argument():
    entries = re.findall(r"### `([\w.]+)\((.*?)\)`\n(.*?)(?=\n##|\Z)", REFERENCE, re.DOTALL)
    assert len(entries) > 70
    for name, signature, text in entries:
        arguments = set(re.findall(r"(?:^|, )\**(\w+)", signature)) - {"audit", "options"}
        if "**options" in signature:
            options = getattr(fw, name.removeprefix("fw.")).class_trait_names(option=True)
            arguments |= {option for option in options if not option.startswith("_")}
        if name.startswith("audit."):
            arguments -= write_api_reference.SHARED.keys()
        quoted = set(re.findall(r"\w+", " ".join(re.findall("`(.*?)`", text))))
        assert arguments <= quoted, name


def test_the_reference_has_every_member_of_what_is_returned(audit):
    parity = fw.parity.fpr_parity(
        fw.datasets.compas(), "two_year_recid", "sex", "decile_score", cutoff=4
    )
    attempt = fw.Exercise(audit, "Close the gap.").check()
    for result in (audit.check(), audit.equalize("fpr"), audit.annotate("A."), attempt, parity):
        kind = type(result).__name__
        section = re.search(rf"### {kind}\n.*?(?=\n##+ \w)", REFERENCE, re.DOTALL)[0]
        members = [name for name, _ in inspect.getmembers_static(result) if name[0] != "_"]
        assert [name for name in members if not re.search(rf"\b{name}[`,(]", section)] == []


def test_every_view_is_explained():
    views = [name for name in fw.__all__ if hasattr(getattr(fw, name), "_listing")]
    text = (ROOT / "docs" / "views.md").read_text("utf-8")
    assert [name for name in views if not re.search(rf"`{name}`|### {name}\n", text)] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), (file, anchor)


def test_the_contributors_guide_names_real_files_and_every_target():
    guide = (ROOT / "CONTRIBUTING.md").read_text("utf-8")
    paths = set(re.findall(r"`([\w/-]+/[\w-]+\.\w+)`", guide))
    assert paths
    of_the_example = {"widgets/flagged.py", "js/src/widgets/flagged.tsx"}
    missing = {
        p for p in paths if not (ROOT / p).exists() and not (ROOT / "fairwidgets" / p).exists()
    }
    assert missing <= of_the_example

    targets = re.findall(r"^(\w+):", (ROOT / "Makefile").read_text("utf-8"), re.MULTILINE)
    assert set(re.findall(r"^\| `make (\w+)`", guide, re.MULTILINE)) == set(targets)


@pytest.fixture
def run_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}

    def run(page):
        for code in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
            exec(code, names)
        return names["audit"]

    yield run
    names["audit"].close()


def test_the_readme_examples_run(run_examples, tmp_path):
    audit = run_examples(ROOT / "README.md")
    assert audit.confusion().loc["African-American", "fp"] == 284
    assert (audit.reference, audit.rule) == ("Caucasian", "Rated high risk when decile_score > 7")
    assert (tmp_path / "report.html").exists()


def test_the_guide_runs_and_quotes_its_results(run_examples, tmp_path):
    guide = ROOT / "docs" / "guide.md"
    audit = run_examples(guide)
    cells, rates = audit.confusion().loc["young"], audit.metrics()
    gap = audit.disparities("fpr").loc[("young", "fpr")]
    quoted = [
        f"*{audit.rule}*",
        f"{rates.selection_rate['young']:.0%} of young applicants were refused, "
        f"against {rates.selection_rate['older']:.0%}",
        f"{cells.tp} *true positives* | {cells.fn} *false negatives*",
        f"{cells.fp} *false positives* | {cells.tn} *true negatives*",
        f"{gap.value:.0%} are refused ({cells.fp} of {cells.fp + cells.tn})",
        f"older ones, {rates.fpr['older']:.0%} are",
        f"rates is {gap.ratio:.2f}",
        f"{gap.ratio_low:.2f} to {gap.ratio_high:.2f}",
        f"Ours is {gap.verdict}",
        f"{100 * gap.difference:.0f} points more likely",
        f"{audit.impact().loc[('young', 0), 'delta']:.2f} euros",
    ]
    text = " ".join(guide.read_text("utf-8").split())
    assert [each for each in quoted if each not in text] == []
    assert audit.findings()["kind"].tolist() == ["adverse_impact", "set_aside"]
    assert "Refusals by age" in (tmp_path / "report.html").read_text("utf-8")
