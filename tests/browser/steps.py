"""What a user does in any host, and the COMPAS figures that show it worked."""

from pathlib import Path

from playwright.sync_api import expect

COMPAS = """
import fairwidgets as fw
audit = fw.Audit(
    fw.datasets.compas(), score="decile_score", outcome="two_year_recid", group="race",
    covariates=["c_charge_degree"], cutoff=4, reference="Caucasian",
)
"""
# Where a host takes no code from outside, Python answers a drag by moving a second setting.
ANSWERING = COMPAS + 'audit.observe(lambda change: setattr(audit, "metric", "fnr"), "cutoff")\n'
# After this line, a notebook can import from tests.samples.
WITH_SAMPLES = f"import sys; sys.path.append({str(Path(__file__).parents[2])!r})\n"
# African-American false positives, by cutoff.
FALSE_POSITIVES = {4: "805", 7: "284"}


def slider(scope):
    return scope.get_by_role("slider", name="Cutoff on").first


def false_positives(scope, group="African-American"):
    table = scope.get_by_role("table", name=f"Confusion table for {group}").first
    return table.locator("[data-cell=fp] b")


def expect_cutoff(scope, cutoff):
    expect(false_positives(scope)).to_have_text(FALSE_POSITIVES[cutoff])


def hold_at(control, value):
    """Press a slider's thumb with the mouse and pull it to a value, without letting go."""
    control.hover(trial=True)
    low, high, now = control.evaluate("(input) => [+input.min, +input.max, +input.value]")
    box, mouse, thumb = control.bounding_box(), control.page.mouse, 18

    def place(at):
        along = (at - low) / (high - low) * (box["width"] - thumb)
        return box["x"] + thumb / 2 + along, box["y"] + box["height"] / 2

    mouse.move(*place(now))
    mouse.down()
    mouse.move(*place(value), steps=6)


def drag_to(control, value):
    hold_at(control, value)
    control.page.mouse.up()
