"""A view as a picture or a table, which must stand on its own in someone's paper."""

import csv
import re
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageChops

import fairwidgets as fw
from tests.browser.pages import ON_COMPAS, downloaded, open_view
from tests.samples.compas import compas_with_two_models

SETTING = (
    "Rated high risk when decile_score > 4. Only where c_charge_degree is F. "
    "Reference: Caucasian. Policy: all or nothing (MinMax), 0 to 24 months."
)


def words_of(path):
    """On one line. Depending on the fonts, a line may have ended at a hyphen."""
    words = " ".join(ElementTree.parse(path).getroot().itertext()).split()
    return re.sub(r"(?<=\w-) ", "", " ".join(words))


def test_every_view_downloads_on_white_with_its_key_and_setting(report, page):
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 390, "height": 800})
    report(compas_with_two_models(where={"c_charge_degree": ["F"]}))
    for name in ON_COMPAS:
        view = open_view(page, name)
        view.get_by_role("button", name="Download").click()
        words = words_of(downloaded(view, "Chart as SVG"))
        assert words.startswith(view.locator(".fw-lead").inner_text()), name
        assert words.endswith(SETTING), name
        drawn = words.removeprefix(view.locator(".fw-lead").inner_text()).removesuffix(SETTING)
        for key in view.locator(".role-legend-label text, .fw-name").all_text_contents():
            assert key in drawn, name
        picture = Image.open(downloaded(view, "Chart as PNG")).convert("RGB")
        left, top, right, bottom = ImageChops.invert(picture).getbbox()
        margins = [left, top, picture.width - right, picture.height - bottom]
        assert all(8 <= margin <= 32 for margin in margins), (name, margins)


def test_a_picture_is_of_the_choices_in_view(report, audit):
    view = open_view(report(audit), "RocCurves")
    view.get_by_role("button", name="Precision and recall").click()
    view.get_by_role("button", name="Download").click()
    words = words_of(downloaded(view, "Chart as SVG"))
    assert "precision is 63% and recall 72% for African-American defendants" in words
    assert "ROC" not in words
    assert "AUC" not in words


def test_a_table_has_every_digit_and_its_setting(report, audit):
    view = open_view(report(audit), "Disparities")
    view.get_by_role("button", name="Download").click()
    with downloaded(view, "Table as CSV").open(encoding="utf-8-sig") as file:
        first = next(csv.DictReader(file))
    assert float(first["False positive rate"]) == pytest.approx(805 / 1795, abs=1e-15)
    assert (first["Rule"], first["Reference group"]) == (audit.rule, "Caucasian")


def test_the_simulator_downloads(page, tmp_path):
    simulator = fw.Simulator()
    page.goto(simulator.to_html(tmp_path / "simulator.html").as_uri())
    simulator.close()
    page.get_by_role("button", name="Download").click()
    assert "Group A Cutoff 50 Prevalence 60%" in words_of(downloaded(page, "Chart as SVG"))
