"""The manual matches the product."""

import re
from pathlib import Path

import pytest

from scripts import write_api_reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md"), *(ROOT / "notebooks").rglob("*.md")]


def test_the_api_reference_is_current():
    assert write_api_reference.PAGE.read_text("utf-8") == write_api_reference.page(), "make docs"


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for code in re.findall(r"```python\n(.*?)```", PAGES[0].read_text("utf-8"), re.DOTALL):
        exec(code, names)
    assert names["audit"].confusion().loc["African-American", "fp"] == 284
    assert (tmp_path / "report.html").exists()
    names["audit"].close()
