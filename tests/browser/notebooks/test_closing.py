"""A closed audit leaves nothing behind, in the kernel or on the page."""

import gc
import weakref

import numpy as np
import pytest
from playwright.sync_api import expect

import fairwidgets as fw
from fairwidgets.wire import bundle
from tests.browser.steps import COMPAS, drag_to, slider
from tests.widgets.views import open_widgets


def test_closed_audits_are_collected_and_leave_no_widget_open(compas):
    before, remains = set(open_widgets()), []
    for _ in range(3):
        audit = fw.Audit(compas, score="decile_score", outcome="two_year_recid", group="race")
        audit._repr_mimebundle_()
        view = fw.Disparities(audit)
        remains += map(weakref.ref, (audit, view, view._link))
        assert set(open_widgets()) - before
        audit.close()
    del audit, view
    gc.collect()
    assert not set(open_widgets()) - before
    assert not [kept() for kept in remains if kept() is not None]


@pytest.mark.xdist_group("lab")
def test_the_page_lets_go_of_closed_audits(notebook):
    page = notebook.page
    remains = page.evaluate_handle("[]")
    devtools, held = page.context.new_cdp_session(page), []
    for _ in range(6):
        notebook.show(COMPAS + "display(audit, fw.Disparities(audit))")
        drag_to(slider(page), 7)
        page.locator(".fw-chart svg").evaluate(
            "(chart, remains) => { remains.push(new WeakRef(chart)); }", remains
        )
        notebook.python("audit.close()")
        expect(page.locator(".fw")).to_have_count(0)
        page.request_gc()
        usage = devtools.send("Runtime.getHeapUsage")
        held.append(usage["usedSize"] + usage["backingStorageSize"])
    # The browser and the host may each hold on to the latest.
    kept = remains.evaluate("(remains) => remains.map((chart) => !!chart.deref())")
    assert kept[:2] == [False, False]
    assert min(np.diff(held[1:])) < len(bundle.packed().base64)
