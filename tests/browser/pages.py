"""Ways around the Explorer."""

from playwright.sync_api import expect

from fairwidgets.wire import catalogue

TABS = {name: listing for name, listing in catalogue.results().items() if listing.tab}
ON_COMPAS = [name for name in TABS if name not in ("DecisionCurve", "Amounts", "Funnel", "Trend")]


def open_view(page, name):
    listing = TABS[name]
    page.get_by_role("tab", name=listing.tab).click()
    if sum(other.tab == listing.tab for other in TABS.values()) > 1:
        page.get_by_role("button", name=listing.title, exact=True).click()
    view = page.locator(f"[data-view={name}]")
    expect(view).to_be_visible()
    return view


def open_overview(page):
    page.get_by_role("tab", name="Overview").click()
    return page.locator("[data-view=Overview]")


def _unfold(page, name):
    opener = page.get_by_role("button", name=name, exact=True)
    if opener.get_attribute("aria-expanded") == "false":
        opener.click()
    return page


def settings(page):
    """The page, with the Explorer's groups, model, filters and settings in sight."""
    return _unfold(page, "Groups and settings")


def cutoff_options(page):
    """The page, with "Top…" and "One per group" in sight."""
    return _unfold(page, "Cutoff options")


def every_view(page):
    """Open each view that the Explorer offers, with its folds open and its charts drawn."""
    for tab in page.get_by_role("tab").all():
        tab.click()
        for button in page.locator(".fw-subtabs button").all() or [None]:
            if button:
                button.click()
            for summary in page.locator("[role=tabpanel] summary").all():
                summary.click()
            for chart in page.locator(".fw-explorer .fw-chart").all():
                expect(chart.locator("svg .role-axis").first).to_be_attached()
            expect(page.get_by_role("alert")).to_have_count(0)
            yield page.locator(".fw-panel[data-view]").first.get_attribute("data-view")


def downloaded(scope, button):
    with getattr(scope, "page", scope).expect_download() as download:
        scope.get_by_role("button", name=button).click()
    return download.value.path()


def submit_note(scope, text):
    """Without waiting for the note to appear."""
    scope.get_by_label("New note").fill(text)
    scope.get_by_role("button", name="Add note").click()


def add_note(page, text):
    """In the Explorer, whose drawer is then open."""
    opener = page.locator(".fw-actions").get_by_role("button", name="Notes")
    if opener.get_attribute("aria-expanded") == "false":
        opener.click()
    submit_note(page, text)
    expect(page.locator(".fw-notes li").last).to_contain_text(text)


def set_cutoff(page, cutoff):
    box = page.get_by_label("Exact cutoff", exact=True)
    box.fill(str(cutoff))
    box.press("Enter")
