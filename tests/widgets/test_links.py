"""When views share a link, and when it closes."""

import ipywidgets
import pytest
from IPython.core.formatters import DisplayFormatter

import fairwidgets as fw

VIEW_TYPE = "application/vnd.jupyter.widget-view+json"


@pytest.fixture
def made_in_cell(audit):
    """A host that notes each widget as it is made, as marimo and Shiny do."""
    made = []
    ipywidgets.Widget.on_widget_constructed(made.append)
    yield made
    audit.close()
    ipywidgets.Widget.on_widget_constructed(None)


def test_in_jupyter_views_share_a_link_that_closes_with_the_last(audit, newly_open):
    first, second = fw.People(audit), fw.Strata(audit)
    assert first._link is second._link
    first.close()
    assert second._link in newly_open()
    second.close()
    assert newly_open() == []
    audit.cutoff = 7
    assert fw.People(audit)._link.current["state"]["cutoffs"] == [["decile_score", 7]]


def test_a_simulator_leaves_nothing_open(newly_open):
    fw.Simulator().close()
    assert newly_open() == []


@pytest.mark.skipif(ipywidgets.__version__ < "8", reason="with no kernel, its comms never open")
@pytest.mark.parametrize(
    "end", [lambda widget: widget.close(), lambda widget: widget.comm and widget.comm.close()]
)
def test_a_host_that_ends_one_cells_widgets_ends_no_others(audit, made_in_cell, newly_open, end):
    gone = fw.LabelBias(audit, hidden=0.3)
    of_first_cell = list(made_in_cell)
    kept = fw.People(audit)
    assert kept._link.audit_id == gone._link.audit_id
    for widget in of_first_cell:
        end(widget)
    audit.cutoff = 7
    assert kept._link.current["state"]["cutoffs"] == [["decile_score", 7]]
    assert set(newly_open()) == {kept, kept._link, kept.layout}


def test_a_bare_audit_is_one_view_unless_cells_own_their_widgets(audit, request):
    def displayed():
        return DisplayFormatter().format(audit)[0][VIEW_TYPE]["model_id"]

    assert displayed() == displayed()
    request.getfixturevalue("made_in_cell")
    assert displayed() != displayed()


def test_a_displayed_view_has_its_snapshot(audit):
    formats, _ = DisplayFormatter().format(fw.People(audit))
    assert {VIEW_TYPE, "text/html"} <= formats.keys()
