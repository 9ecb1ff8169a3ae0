"""The pages that the command line writes."""

import json
import re

import pandas as pd

from fairwidgets.cli import main
from tests.samples.cases import HOSTILE, with_hostile_names
from tests.widgets.views import VIEWS


def payload(path):
    text = path.read_text(encoding="utf-8")
    return json.loads(re.search(r'id="fairwidgets-page">(.*?)</script>', text)[1])


def test_the_gallery_links_a_live_page_for_each_view(tmp_path):
    assert main(["gallery", str(tmp_path)]) == 0
    links = re.findall(r'href="(.*?)"', (tmp_path / "index.html").read_text(encoding="utf-8"))
    assert {*links, "index.html", "fairwidgets.js"} == {path.name for path in tmp_path.iterdir()}
    pages = {page["view"]: page for page in (payload(tmp_path / link) for link in links)}
    for link in links:
        text = (tmp_path / link).read_text(encoding="utf-8")
        assert '<script type="module">' not in text
        assert "index.html" in text
        assert set(re.findall(r'<a href="(.*?)"', text)) <= {*links, "index.html"}
    parts_of_report = {"Explorer", "CutoffSlider", "GroupPicker", "Notes"}
    assert set(pages) == {*VIEWS, "Report", "Exercise", "Simulator", "Lesson"} - parts_of_report
    for view in ("ModelComparison", "DecisionCurve", "Funnel", "Trend", "Amounts"):
        assert view not in dict(pages[view]["audit"]["about"]["unsupported"])


def test_a_report_keeps_hostile_names_as_data(tmp_path):
    source, page = tmp_path / "people.csv", tmp_path / "report.html"
    with_hostile_names().to_csv(source, index=False)
    columns = ["--score", "__proto__", "--outcome", "y", "--group", "a.b[0]", "--cutoff", "3"]
    assert main(["report", str(source), *columns, "-o", str(page)]) == 0
    audit = payload(page)["audit"]
    [column] = audit["layout"]["groups"]
    assert [level["name"] for level in column.pop("names")] == sorted(HOSTILE)
    assert column == {"name": "a.b[0]", "labels": sorted(HOSTILE), "unknown": []}
    assert audit["current"]["state"]["cutoffs"] == [["__proto__", 3]]
    assert HOSTILE[0] not in page.read_text(encoding="utf-8")


def test_the_command_takes_a_title_an_author_and_sections_and_writes_a_workbook(tmp_path, compas):
    source, page = tmp_path / "people.csv", tmp_path / "report.html"
    compas.to_csv(source, index=False)
    command = ["report", str(source), "--score", "decile_score", "--group", "race", "--unfavorable"]
    front = ["--title", "T", "--author", "A", "--sections", "Criteria", "AdverseImpact"]
    assert main([*command, *front, "-o", str(page)]) == 0
    document = payload(page)["document"]
    assert (document["title"], document["author"]) == ("T", "A")
    assert [section["view"] for section in document["appendix"]["sections"]] == front[-2:]
    assert main([*command, *front]) == 2
    assert main([*command, "-o", str(tmp_path / "audit.xlsx")]) == 0
    assert pd.read_excel(tmp_path / "audit.xlsx", "Metrics")["n"].sum() == len(compas)
